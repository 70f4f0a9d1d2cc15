"""The place that selling a player would leave, and who could fill it."""

from collections import Counter
from dataclasses import dataclass

from chat.tools.context import ToolContext
from fpldata.game import Player
from fpldata.rules.money import pounds
from fpldata.rules.transfers import selling_prices


@dataclass(frozen=True)
class ReplacementFilter:
    leaving: Player
    budget_tenths: int
    description: str
    owned_ids: frozenset[int] = frozenset()
    full_club_ids: frozenset[int] = frozenset()

    def admits(self, player: Player) -> bool:
        return (
            player.position == self.leaving.position
            and player.price_tenths <= self.budget_tenths
            and player.id != self.leaving.id
            and player.id not in self.owned_ids
            and player.club_id not in self.full_club_ids
        )


def vacancy_of(ctx: ToolContext, player: Player) -> ReplacementFilter:
    if player.id not in ctx.owned_ids:
        price = pounds(player.price_tenths)
        return ReplacementFilter(
            player, player.price_tenths, f"in place of {player.name}, up to his {price}"
        )
    snapshot, squad = ctx.snapshot, ctx.team_state.own.team.squad
    sells_for = selling_prices(snapshot.rules, snapshot.players, squad)[player.id]
    budget = sells_for + squad.bank_tenths
    kept = Counter(snapshot.players[i].club_id for i in ctx.owned_ids - {player.id})
    return ReplacementFilter(
        player,
        budget,
        f"in place of {player.name}, who sells for {pounds(sells_for)}: {pounds(budget)} to spend",
        ctx.owned_ids,
        frozenset(club for club, count in kept.items() if count >= snapshot.rules.club_limit),
    )
