"""What could cost a manager points or money before the deadline."""

from collections.abc import Collection, Iterator, Sequence

from chat.tools.context import ToolContext
from chat.tools.news.prices import mover
from chat.tools.registry import ToolResult
from fpldata.game import Player
from fpldata.rules.transfers import Squad
from fpldata.stats.flags import flag_of
from fpldata.stats.prices import PriceVerdict


class Flagged(ToolResult):
    name: str
    flag: str
    out: bool
    news: str | None


class PriceRisk(ToolResult):
    name: str
    tonight: PriceVerdict
    owned: bool
    selling_price: float | None
    selling_price_if_he_moves: float | None


def flagged(players: Sequence[Player], kept_ids: Collection[int]) -> list[Flagged]:
    """Those who matter most first: the dearest of those whom the move does not sell."""
    return [
        Flagged(name=player.name, flag=flag.badge, out=flag.out, news=player.news or None)
        for player in sorted(players, key=lambda p: (p.id not in kept_ids, -p.price_tenths))
        if (flag := flag_of(player))
    ]


def price_risks(ctx: ToolContext, squad: Squad, targets: Sequence[Player]) -> Iterator[PriceRisk]:
    """A rise in someone whom the plan buys, or a fall in someone who is owned."""
    owned = [ctx.snapshot.players[player_id] for player_id in squad.purchase_tenths]
    for player in (*targets, *owned):
        paid = squad.purchase_tenths.get(player.id)
        row = mover(ctx, player, paid)
        if row.verdict and row.verdict.direction == (-1 if paid else 1):
            yield PriceRisk(
                name=player.name,
                tonight=row.verdict,
                owned=paid is not None,
                selling_price=row.selling_price,
                selling_price_if_he_moves=row.selling_price_if_he_moves,
            )
