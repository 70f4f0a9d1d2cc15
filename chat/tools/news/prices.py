"""Who is about to rise or fall, and what that does to the user's selling prices."""

from chat.tools.arguments import Names
from chat.tools.context import ToolContext
from chat.tools.fixture_format import SEASON_OVER, joined, local_time
from chat.tools.freshness import age_caveat
from chat.tools.player_summary import PlayerSummary, summary_fields
from chat.tools.registry import ToolResult, tool
from chat.tools.resolve import resolve_clubs, resolve_players
from chat.tools.user_team import own_team
from fpldata.game import Player
from fpldata.rules.money import selling_price
from fpldata.stats.prices import (
    CLOSE_PERCENT,
    DUE_PERCENT,
    PriceOutlook,
    PriceVerdict,
    has_missed_a_change,
    has_predictor,
    next_change_at,
    price_outlook,
)

MAX_MOVERS = 8
NO_PREDICTOR = (
    "FPL's price predictor has no figures, so no change can be foretold."
    " Net transfers since the last deadline only show which way the pressure is."
)


class Mover(PlayerSummary):
    verdict: PriceVerdict | None = None
    progress_pct: float | None = None
    projected_tonight_pct: float | None = None
    due_at: str | None = None
    locked_until: str | None = None
    calibrating: bool | None = None
    net_transfers: int
    price_change_this_gameweek: float | None
    selling_price: float | None = None
    selling_price_if_he_moves: float | None = None


class Prices(ToolResult):
    next_change_at: str | None
    players: list[Mover] | None = None
    rises_due: int | None = None
    falls_due: int | None = None
    risers: list[Mover] | None = None
    fallers: list[Mover] | None = None
    other_rises_due: list[str] | None = None
    other_falls_due: list[str] | None = None
    yours: list[Mover] | None = None
    note: str | None


@tool(card="prices", activity="Reading the price predictor")
async def get_prices(
    ctx: ToolContext, players: Names | None = None, clubs: Names | None = None
) -> Prices:
    """FPL's own price predictor: the nearest to a rise or fall, with the user's; or those named.

    A rise is due at 100 percent and a fall at -100. It is a projection, not a certainty.
    """
    named, club_ids = resolve_players(ctx, players), {c.id for c in resolve_clubs(ctx, clubs or [])}
    if reason := why_prices_are_fixed(ctx):
        return Prices(next_change_at=None, note=reason)
    paid = (await own_team(ctx)).team.squad.purchase_tenths
    change_at = next_change_at(ctx.snapshot, ctx.now)
    prices = Prices(next_change_at=change_at and local_time(ctx, change_at), note=caveat(ctx))
    prices.players = [mover(ctx, player, paid.get(player.id)) for player in named] or None
    if club_ids or not named:
        listed = ctx.snapshot.players.values()
        add_movers(ctx, prices, [p for p in listed if not club_ids or p.club_id in club_ids], paid)
    return prices


def add_movers(
    ctx: ToolContext, prices: Prices, everyone: list[Player], paid: dict[int, int]
) -> None:
    def movers(players: list[Player], most: int = MAX_MOVERS) -> list[Mover]:
        rows = [mover(ctx, player, paid.get(player.id)) for player in players[:most]]
        return sorted(rows, key=lambda row: -abs(row.projected_tonight_pct or 0))

    mine = [player.id for player in everyone if player.id in paid]
    if ctx.snapshot.derived(has_predictor):
        outlooks = {player.id: price_outlook(ctx.snapshot, player, ctx.now) for player in everyone}
        pressure = {id_: pressure_of(outlook) for id_, outlook in outlooks.items()}
        changes = [outlook.change_tonight_tenths for outlook in outlooks.values()]
        prices.rises_due, prices.falls_due = changes.count(1), changes.count(-1)
        by_ownership = sorted(everyone, key=lambda player: -player.ownership_percent)
        prices.other_rises_due, prices.other_falls_due = (
            [
                f"{p.name} ({ctx.snapshot.club_of(p).short_name})"
                for p in by_ownership
                if outlooks[p.id].change_tonight_tenths == step
            ][MAX_MOVERS:]
            or None
            for step in (1, -1)
        )
        watched = {i for i in mine if outlooks[i].due_at or abs(pressure[i]) >= CLOSE_PERCENT}
    else:
        pressure = {player.id: net_transfers(player) for player in everyone}
        watched = set(sorted(mine, key=lambda id_: -abs(pressure[id_]))[:MAX_MOVERS])
    ranked = sorted(everyone, key=lambda p: (-abs(pressure[p.id]), -p.ownership_percent))
    prices.risers = movers([player for player in ranked if pressure[player.id] > 0])
    prices.fallers = movers([player for player in ranked if pressure[player.id] < 0])
    prices.yours = movers([p for p in ranked if p.id in watched], len(mine)) if mine else None


def pressure_of(outlook: PriceOutlook) -> float:
    """All who are due count alike, so that the widely owned among them are the ones listed."""
    capped = min(abs(outlook.tonight_percent), DUE_PERCENT)
    return 0 if outlook.locked_until else outlook.direction * capped


def mover(ctx: ToolContext, player: Player, purchase_tenths: int | None = None) -> Mover:
    row = Mover(
        **summary_fields(ctx, player),
        net_transfers=net_transfers(player),
        price_change_this_gameweek=player.gameweek_price_change_tenths / 10 or None,
    )
    direction = (row.net_transfers > 0) - (row.net_transfers < 0)
    if ctx.snapshot.derived(has_predictor):
        outlook = price_outlook(ctx.snapshot, player, ctx.now)
        add_outlook(ctx, row, player, outlook)
        direction = outlook.direction
    if purchase_tenths is not None:
        row.selling_price, moved = (
            selling_price(ctx.snapshot.rules, purchase_tenths, player.price_tenths + step) / 10
            for step in (0, direction)
        )
        row.selling_price_if_he_moves = moved if direction else None
    return row


def add_outlook(ctx: ToolContext, row: Mover, player: Player, outlook: PriceOutlook) -> None:
    row.verdict = outlook.verdict
    row.progress_pct = player.price_progress_percent
    row.projected_tonight_pct = outlook.tonight_percent
    if outlook.due_at and not outlook.change_tonight_tenths:
        row.due_at = local_time(ctx, outlook.due_at)
    row.locked_until = local_time(ctx, outlook.locked_until) if outlook.locked_until else None
    row.calibrating = player.price_calibrating or None


def net_transfers(player: Player) -> int:
    return player.transfers_in - player.transfers_out


def why_prices_are_fixed(ctx: ToolContext) -> str | None:
    if ctx.snapshot.current_gameweek(ctx.now) is None:
        return "Prices do not change until the first deadline has passed."
    return None if ctx.snapshot.next_gameweek(ctx.now) else SEASON_OVER


def caveat(ctx: ToolContext) -> str | None:
    missed = has_missed_a_change(ctx.snapshot, ctx.now)
    return joined(
        age_caveat(ctx),
        None if ctx.snapshot.derived(has_predictor) else NO_PREDICTOR,
        "Prices have changed since FPL gave us these, so some may have moved." if missed else None,
    )
