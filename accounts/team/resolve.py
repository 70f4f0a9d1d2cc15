"""Which team a request is about: the user's own, a typed one, or another manager's."""

from accounts.team.state import ResolvedTeam, TeamState
from accounts.team.sync import client_for_user, fetch_public_team
from accounts.team.typed_squads import typed_corrections
from fpldata.errors import GameError
from fpldata.managers.squad import Team, carried_to, fetch_team
from fpldata.parsing.squads import ParsedSquad
from fpldata.snapshot import Snapshot


class NoSquadError(GameError):
    """We know none of the user's players."""

    def __init__(self, team: Team) -> None:
        self.is_linked = team.entry_id is not None
        super().__init__(describe_hidden(team) if self.is_linked else "No team is linked.")


async def resolve_team(
    state: TeamState,
    *,
    entry_id: int | None = None,
    typed: ParsedSquad | None = None,
    partial: bool = False,
) -> ResolvedTeam:
    """The user's own team, unless a typed squad or another's id is given.

    Raises GameError unless the whole squad is known or, with `partial`, some of it.
    """
    if typed and entry_id:
        raise GameError("Give a team id or a typed squad, not both.")
    if typed:
        resolved = ResolvedTeam(build_typed_team(state, typed), state.forecast, typed=typed)
    elif entry_id is None or entry_id == state.entry_id:
        resolved = await fetch_own_team(state)
    else:
        resolved = ResolvedTeam(await fetch_other_team(state, entry_id), state.forecast)
    require_players(state.snapshot, resolved.team, partial)
    return resolved


async def fetch_own_team(state: TeamState) -> ResolvedTeam:
    """For callers that can do without a squad: this one may be partial or empty."""
    return (
        state.own if state.is_current else state.apply_corrections(await fetch_public_team(state))
    )


async def fetch_other_team(state: TeamState, entry_id: int) -> Team:
    team = await fetch_team(client_for_user(state.user, state.snapshot, state.now), entry_id)
    if not team.squad.purchase_tenths:
        raise GameError(describe_hidden(team))
    return carried_to(state.snapshot, team, state.gameweek)


def build_typed_team(state: TeamState, typed: ParsedSquad) -> Team:
    """A typed squad by itself, which owes nothing to the user's own."""
    team = state.empty_team(state.gameweek)
    for statement in typed_corrections(state.snapshot, team, typed):
        team = statement.applied_to(team) or team
    return team


def require_players(snapshot: Snapshot, team: Team, partial: bool) -> None:
    size, whole = len(team.squad.purchase_tenths), snapshot.rules.squad_size
    if not size:
        raise NoSquadError(team)
    if size < whole and not partial:
        raise GameError(f"Only {size} of the squad's {whole} players are known. Type all {whole}.")


def describe_hidden(team: Team) -> str:
    return f"FPL hides this team's picks until the GW{team.squad.gameweek} deadline."
