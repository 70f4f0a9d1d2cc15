"""A manager's own ideas for the coming deadline, as constraints."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from fpldata.game import Position, Record
from fpldata.planner.problem import Constraint, Problem, Quota
from fpldata.rules.money import pounds


class Slot(Record, frozen=True, kw_only=True):
    """Any newcomer of a position, as in "a 4.5 defender"."""

    position: Position
    max_price_tenths: int | None = None

    def __str__(self) -> str:
        price = "" if self.max_price_tenths is None else f" up to {pounds(self.max_price_tenths)}"
        return f"a {self.position}{price}"

    def fits(self, position: Position, price_tenths: int | None) -> bool:
        cheap = self.max_price_tenths is None or (price_tenths or 10**6) <= self.max_price_tenths
        return position == self.position and cheap


class ProposedTransfer(Record, frozen=True, kw_only=True):
    """The planner fills whatever it leaves open."""

    sold_ids: tuple[int, ...] = ()
    wanted_ids: tuple[int, ...] = ()  # To be bought, or kept if they are owned.
    slots: tuple[Slot, ...] = ()

    @property
    def is_one_open_sale(self) -> bool:
        return len(self.sold_ids) == 1 and not self.wanted_ids and len(self.slots) <= 1

    def moves(self, problem: Problem) -> int:
        newcomers = set(self.wanted_ids) - problem.selling_tenths.keys()
        return max(len(self.sold_ids), len(newcomers) + len(self.slots))

    def overriding(self, problem: Problem) -> Problem:
        """The problem without whichever of its constraints would rule the idea out."""
        constraints = (
            replace(
                each,
                own_ids=tuple(i for i in each.own_ids if i not in self.sold_ids),
                avoid_ids=tuple(i for i in each.avoid_ids if i not in self.wanted_ids),
            )
            for each in problem.constraints
        )
        limits = (c for c in constraints if c.max_hits is None and c.max_moves is None)
        over = self.moves(problem) > problem.free_transfers
        return replace(problem, constraints=tuple(limits if over else constraints))

    def as_constraint(self, problem: Problem, extra_moves: int = 0) -> Constraint:
        known = {*problem.selling_tenths, *self.wanted_ids}
        kept = problem.selling_tenths.keys() - set(self.sold_ids)
        # A quota, since a limit on moves would not hold on a wildcard.
        staying = len(problem.selling_tenths) - self.moves(problem) - extra_moves
        return Constraint(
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
            least=sum(slot.fits(other.position, other.max_price_tenths) for other in slots),
        )
