"""Names as arguments of tools, and the short labels that results share."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Annotated

from pydantic import Field

from chat.tools.context import ToolContext
from chat.tools.registry import ToolError
from fpldata.game import Club, Fixture, Player, Position
from fpldata.names import NameMatch, find_club, find_player, is_club
from fpldata.snapshot import Snapshot

MAX_NAME_LENGTH = 80
MAX_TYPED_LENGTH = 300

Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]


def resolve_player(
    ctx: ToolContext,
    text: str,
    *,
    among: Collection[int] = (),
    positions: Collection[Position] = (),
) -> Player:
    """Of namesakes, one `among` the ids or in the `positions`. With neither, the user's own."""
    owned_ids = () if among or positions else ctx.owned_ids
    found = find_player(ctx.snapshot, text, owned_ids, among=among, positions=positions)
    if found.match:
        return found.match
    if names_a_club(ctx.snapshot, text):
        raise ToolError(f"{quoted(text)} is a club, not a player.")
    choices = ", ".join(player_label(ctx.snapshot, player) for player in found.candidates)
    if found.ambiguous:
        raise ToolError(f"{quoted(text)} could be {choices}. Say which.")
    similar = f" Similar names, who may be other people: {choices}." if choices else ""
    raise ToolError(f"{quoted(text)} is not in the {ctx.snapshot.name} game.{similar}")


def resolve_players(ctx: ToolContext, names: Sequence[str] | None) -> list[Player]:
    return list(dict.fromkeys(resolve_player(ctx, name) for name in names or ()))


def resolve_purchases(
    ctx: ToolContext, names: Sequence[str], sold: Sequence[Player] = ()
) -> list[Player]:
    """Of namesakes, the one who fills a place that the sales and the other purchases leave."""
    searches = (find_player(ctx.snapshot, name) for name in names)
    certain = [found.match for found in searches if found.match and not found.candidates]
    vacant = Counter(p.position for p in sold) - Counter(p.position for p in certain)
    return [resolve_player(ctx, name, positions=vacant or list(Position)) for name in names]


def names_a_club(snapshot: Snapshot, text: str) -> bool:
    """Surely enough to tell the user so: "Everson" may be a player from elsewhere."""
    return is_club(snapshot, text) and not find_club(snapshot, text).guessed


def resolve_club(ctx: ToolContext, text: str) -> Club:
    found = find_club(ctx.snapshot, text)
    if found.match:
        return found.match
    raise ToolError(why_no_club(ctx.snapshot, text, found))


def resolve_clubs(ctx: ToolContext, names: Sequence[str]) -> list[Club]:
    return list(dict.fromkeys(resolve_club(ctx, name) for name in names))


def why_no_club(snapshot: Snapshot, text: str, found: NameMatch[Club]) -> str:
    if found.candidates:
        choices = " or ".join(club.name for club in found.candidates)
        return f"{quoted(text)} could be {choices}. Say which."
    if player := find_player(snapshot, text).match:
        club = snapshot.club_of(player).name
        return f"{quoted(text)} is a player, not a club. He plays for {club}."
    clubs = ", ".join(club.name for club in snapshot.clubs.values())
    return f"{quoted(text)} is not in the {snapshot.name} Premier League. The clubs are {clubs}."


def quoted(text: str) -> str:
    return f"“{text.strip()[:MAX_NAME_LENGTH]}”"


def player_label(snapshot: Snapshot, player: Player) -> str:
    """ "Cole Palmer (CHE MID)": enough to tell namesakes apart, and itself a name that works."""
    return f"{full_name(player)} ({snapshot.club_of(player).short_name} {player.position})"


def full_name(player: Player) -> str:
    return player.known_name or f"{player.first_name} {player.second_name}".strip() or player.name


def fixture_label(snapshot: Snapshot, fixture: Fixture, club_id: int) -> str:
    """ "ARS (H)": the opponent and the venue, from this club's side."""
    opponent = snapshot.clubs[fixture.opponent_id(club_id)]
    return f"{opponent.short_name} ({'H' if fixture.home_id == club_id else 'A'})"


def gameweek_label(snapshot: Snapshot, club_id: int, gameweek: int) -> str:
    """ "ARS (H)", "ARS (H) + BUR (A)" in a double, or "blank"."""
    fixtures = snapshot.club_fixtures_in(club_id, gameweek)
    return " + ".join(fixture_label(snapshot, fixture, club_id) for fixture in fixtures) or "blank"
