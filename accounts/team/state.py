"""What we know of a user's team without asking FPL. Corrections expire here, as they are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import F, Q

from accounts.models import Correction, KnownTeam, User
from accounts.team.corrections import Link, Minutes
from fpldata.managers.squad import Team, carried_to, empty_squad
from fpldata.snapshot import Snapshot


@dataclass(frozen=True)
class CorrectedTeam:
    team: Team  # For the coming deadline.
    corrections: list[Correction]  # Those that shaped it, oldest first.


@dataclass(frozen=True)
class TeamState:
    snapshot: Snapshot
    gameweek: int  # The coming one.
    corrections: Sequence[Correction] = ()

    @cached_property
    def link(self) -> Correction | None:
        return next((c for c in reversed(self.corrections) if isinstance(c.statement, Link)), None)

    @property
    def linked(self) -> KnownTeam | None:
        return self.link.team if self.link else None

    @property
    def is_current(self) -> bool:
        """Whether FPL has nothing newer to tell us."""
        return self.linked is None or self.linked.gameweek == self.gameweek

    @property
    def stored(self) -> Team | None:
        linked = self.linked
        return linked.team if linked and linked.gameweek <= self.gameweek else None

    @cached_property
    def assumptions(self) -> list[Correction]:
        said = (c for c in self.corrections if c.gameweek == self.gameweek)
        return list({c.subject: c for c in said if isinstance(c.statement, Minutes)}.values())

    @cached_property
    def minutes(self) -> dict[int, float]:
        said = (correction.statement for correction in self.assumptions)
        return {s.player_id: s.minutes for s in said if isinstance(s, Minutes)}

    @cached_property
    def owned_ids(self) -> frozenset[int]:
        return frozenset(self.corrected(self.stored).team.squad.purchase_tenths)

    def corrected(self, public: Team | None) -> CorrectedTeam:
        """A correction holds until real picks replace it: with no team linked, all season."""
        said = [c for c in self.corrections if self._bears_on(c, public)]
        team = public or self._blank(min((c.gameweek for c in said), default=self.gameweek))
        applied = []
        for correction in said:
            team = carried_to(self.snapshot, team, correction.gameweek)
            if after := correction.statement.applied_to(team):
                team = after
                applied.append(correction)
        return CorrectedTeam(carried_to(self.snapshot, team, self.gameweek), applied)

    def _bears_on(self, correction: Correction, public: Team | None) -> bool:
        if isinstance(correction.statement, Link | Minutes) or correction.gameweek > self.gameweek:
            return False
        if public and public.picks_gameweek:
            return correction.team == self.linked and correction.gameweek > public.picks_gameweek
        return correction.team in (self.linked, None)

    def _blank(self, gameweek: int) -> Team:
        first_week = gameweek == min(self.snapshot.gameweeks)
        return Team(squad=empty_squad(self.snapshot.rules, gameweek, first_week), bank_guessed=True)


def load_team_state(user: User, snapshot: Snapshot, now: datetime) -> TeamState:
    """One query."""
    gameweek = snapshot.next_gameweek_id(now)
    unexpired = (
        Q(subject=Link.__name__)
        | Q(team=None)
        | Q(gameweek__gte=F("team__gameweek"))
        | Q(gameweek=gameweek)
    )
    said = Correction.objects.owned_by(user).active().select_related("team")
    return TeamState(
        snapshot, gameweek, list(said.filter(unexpired, season=snapshot.season.start_year))
    )
