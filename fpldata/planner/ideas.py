"""A manager's own ideas for the coming deadline, as wishes; and like-for-like replacements."""

from collections import Counter
from collections.abc import Collection, Iterator

from fpldata.game import Position, Record
from fpldata.planner.problem import Candidate, Constraint, Plan, Problem, Quota
from fpldata.planner.valuation import keep_squad

SHORTLIST = 10


class Slot(Record, frozen=True, kw_only=True):
    """Any newcomer of a position, as in "a 4.5 defender"."""

    position: Position
    most_tenths: int | None = None

    def fits(self, position: Position, price_tenths: int | None) -> bool:
        cheap = self.most_tenths is None or (price_tenths or 10**6) <= self.most_tenths
        return position == self.position and cheap


class ProposedTransfer(Record, frozen=True, kw_only=True):
    """The planner fills whatever it leaves open."""

    words: str
    sold_ids: tuple[int, ...] = ()
    wanted_ids: tuple[int, ...] = ()  # To be bought, or kept if they are owned.
    slots: tuple[Slot, ...] = ()

    def moves(self, problem: Problem) -> int:
        newcomers = set(self.wanted_ids) - problem.selling_tenths.keys()
        return max(len(self.sold_ids), len(newcomers) + len(self.slots))

    def as_wish(self, problem: Problem, extra_moves: int = 0) -> Constraint:
        known = {*problem.selling_tenths, *self.wanted_ids}
        kept = problem.selling_tenths.keys() - set(self.sold_ids)
        # A quota, since a limit on moves would not hold on a wildcard.
        staying = len(problem.selling_tenths) - self.moves(problem) - extra_moves
        return Constraint(
            words=self.words,
            last_week=0,
            own_ids=self.wanted_ids,
            avoid_ids=self.sold_ids,
            quotas=(
                Quota(ids=tuple(sorted(kept)), least=staying),
                *slot_quotas(problem, self.slots, known),
            ),
        )


def slot_quotas(
    problem: Problem, slots: Collection[Slot], known: Collection[int]
) -> Iterator[Quota]:
    """One player fills one slot, so a dear slot's quota counts the cheaper slots too."""
    newcomers = [player for player in problem.candidates if player.id not in known]
    for slot in slots:
        yield Quota(
            ids=tuple(p.id for p in newcomers if slot.fits(p.position, p.price_tenths)),
            least=sum(slot.fits(other.position, other.most_tenths) for other in slots),
        )


def week_later(problem: Problem, plan: Plan) -> Constraint:
    """The plan's first moves, made for the deadline after."""
    return Constraint(first_week=1, last_week=1, own_ids=tuple(sorted(plan.weeks[0].squad_ids)))


def replacements(problem: Problem, sold_id: int, slots: Collection[Slot] = ()) -> list[Plan]:
    """Each is one legal swap and no move after it, best first."""
    kept = problem.selling_tenths.keys() - {sold_id}
    plans = [
        keep_squad(problem, kept | {player.id}) for player in shortlist(problem, sold_id, slots)
    ]
    return sorted(plans, key=lambda plan: -plan.points)


def shortlist(problem: Problem, sold_id: int, slots: Collection[Slot]) -> list[Candidate]:
    owned = {p.id: p for p in problem.candidates if p.id in problem.selling_tenths}
    clubs = Counter(player.club_id for player in owned.values() if player.id != sold_id)
    if max(clubs.values()) > problem.rules.club_limit:
        return []  # Any move must mend that too.
    budget = problem.bank_tenths + problem.selling_tenths[sold_id]
    legal = (
        player
        for player in problem.candidates
        if player.position == owned[sold_id].position
        and player.id not in owned
        and player.price_tenths <= budget
        and all(slot.fits(player.position, player.price_tenths) for slot in slots)
        and clubs[player.club_id] < problem.rules.club_limit
    )
    return sorted(legal, key=lambda player: -sum(player.points))[:SHORTLIST]
