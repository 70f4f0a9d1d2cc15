"""What a manager asks of a plan, by id and gameweek, and the solver's constraints for it."""

from collections.abc import Iterator

from fpldata.advice.transfers import DEFAULT_HORIZON
from fpldata.game import Chip, Record
from fpldata.planner.problem import Constraint, Problem
from fpldata.rules.money import pounds
from fpldata.snapshot import Snapshot


class PlannedChip(Record, frozen=True, kw_only=True):
    chip: Chip
    gameweek: int | None = None  # If None, it is played in its best week, or kept.


class PlanRequest(Record, frozen=True, kw_only=True):
    horizon: int = DEFAULT_HORIZON  # Lengthened to reach any gameweek that is named.
    keep_ids: tuple[int, ...] = ()
    ban_ids: tuple[int, ...] = ()
    ban_club_ids: tuple[int, ...] = ()
    buy_ids: tuple[int, ...] = ()
    buy_by_gameweek: int | None = None
    max_hits: int | None = None  # In any one week.
    max_moves: int | None = None
    max_moves_this_week: int | None = None
    min_bank_tenths: int = 0
    chips: tuple[PlannedChip, ...] = ()

    def horizon_from(self, first_gameweek: int) -> int:
        named = filter(None, (self.buy_by_gameweek, *(play.gameweek for play in self.chips)))
        return max([self.horizon, *(gameweek - first_gameweek + 1 for gameweek in named)])

    def constraints(self, snapshot: Snapshot, problem: Problem) -> Iterator[Constraint]:
        players, by_gameweek = snapshot.players, self.buy_by_gameweek or problem.first_gameweek
        by_week = problem.week_of(by_gameweek)
        for id_ in self.keep_ids:
            yield Constraint(words=f"keep {players[id_].name}", own_ids=(id_,))
        for id_ in self.ban_ids:
            yield Constraint(words=f"no {players[id_].name}", avoid_ids=(id_,))
        for club_id in self.ban_club_ids:
            ids = tuple(player.id for player in players.values() if player.club_id == club_id)
            yield Constraint(words=f"no {snapshot.clubs[club_id].name} players", avoid_ids=ids)
        for id_ in self.buy_ids:
            words = f"have {players[id_].name} by GW{by_gameweek}"
            yield Constraint(words=words, first_week=by_week, own_ids=(id_,))
        if (hits := self.max_hits) is not None:
            words = f"{at_most(hits, 'hit')} a week" if hits else "no hits"
            yield Constraint(words=words, max_hits=hits)
        if (moves := self.max_moves) is not None:
            yield Constraint(words=at_most(moves, "move"), max_moves=moves)
        if (moves := self.max_moves_this_week) is not None:
            yield Constraint(
                words=f"{at_most(moves, 'move')} this week", last_week=0, max_moves=moves
            )
        if tenths := self.min_bank_tenths:
            yield Constraint(words=f"leave {pounds(tenths)} in the bank", min_bank_tenths=tenths)


def at_most(count: int, thing: str) -> str:
    return f"at most {count} {thing}{'' if count == 1 else 's'}"
