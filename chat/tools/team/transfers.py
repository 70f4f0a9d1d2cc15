"""Whether some transfers are allowed, what they cost, and what they are expected to gain."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from chat.tools.context import ToolContext
from chat.tools.registry import ToolError, ToolResult, tool
from chat.tools.resolve import Name, gameweek_label, player_named
from chat.tools.user_team import own_squad, require_deadline
from fpldata.game import Chip, Player, Position
from fpldata.names import find_player
from fpldata.rules.chips import chip_unavailable_reason
from fpldata.rules.lineups import best_lineup, lineup_points
from fpldata.rules.squads import Rule
from fpldata.rules.transfers import (
    Squad,
    apply_transfers,
    next_free_transfers,
    play_chip,
    selling_prices,
    transfer_violations,
)
from fpldata.rules.violations import describe_violation
from fpldata.stats.flags import flag_news

GAIN_GAMEWEEKS = 5

Names = Annotated[Sequence[Name], Field(max_length=15)]


class Mover(ToolResult):
    name: str
    code: int
    club: str
    position: Position
    price: float
    selling_price: float | None
    fixture: str
    expected_points: float | None
    flag: str | None


class Gain(ToolResult):
    """In the best lineup of each gameweek."""

    next_gameweek: float
    gameweeks: int
    total: float
    total_after_hit: float


class Cost(ToolResult):
    bank_after: float
    short_by: float | None
    hit: int
    free_transfers_next_gameweek: int
    expected_gain: Gain | None


class Sale(ToolResult):
    name: str
    selling_price: float
    problems: list[str] | None
    cost: Cost


class TransferCheck(ToolResult):
    gameweek: int
    legal: bool
    problems: list[str] | None
    sell: list[Mover]
    buy: list[Mover]
    bank: float
    free_transfers: int
    chip: Chip | None
    cost: Cost | None
    left_to_spend: float | None  # When more are sold than bought.
    if_selling: list[Sale] | None  # When one more is bought than sold.


@tool(card="transfer_check", activity="Checking the transfers")
async def check_transfers(
    ctx: ToolContext, sell: Names = (), buy: Names = (), chip: Chip | None = None
) -> TransferCheck:
    """Check transfers that the user is considering: budget at selling prices, club limit,
    positions, hit and expected gain. Give only `buy` to see who could go for him. Saves nothing."""
    if not sell and not buy:
        raise ToolError("Name someone to sell or to buy.")
    require_deadline(ctx)
    squad = with_chip(ctx, (await own_squad(ctx)).squad, chip)
    sold = [player_among(ctx, name, squad.purchase_tenths) for name in sell]
    moves = Moves(ctx, squad, sold, [player_to_buy(ctx, name, sold) for name in buy])
    problems = moves.problems()
    return TransferCheck(
        gameweek=squad.gameweek,
        legal=not problems,
        problems=problems or None,
        sell=[moves.mover(player) for player in moves.sold],
        buy=[moves.mover(player) for player in moves.bought],
        bank=squad.bank_tenths / 10,
        free_transfers=squad.free_transfers,
        chip=squad.chip,
        cost=moves.cost(),
        left_to_spend=moves.after.bank_tenths / 10 if moves.open_places > 0 else None,
        if_selling=moves.sales() or None,
    )


def with_chip(ctx: ToolContext, squad: Squad, chip: Chip | None) -> Squad:
    if chip is None or chip == squad.chip:
        return squad
    if obstacle := chip_unavailable_reason(
        ctx.snapshot.rules, squad.chips_played, chip, squad.gameweek
    ):
        raise ToolError(obstacle)
    return play_chip(squad, chip)


def player_among(ctx: ToolContext, name: str, ids: Collection[int]) -> Player:
    """Of namesakes, the one in `ids`."""
    found = find_player(ctx.snapshot, name, ids)
    bearers = (found.match, *found.candidates) if found.match or found.ambiguous else ()
    among = [player for player in bearers if player and player.id in ids]
    return among[0] if len(among) == 1 else player_named(ctx, name)


def player_to_buy(ctx: ToolContext, name: str, sold: Sequence[Player]) -> Player:
    """Of namesakes, the one who can take a sold player's place, whoever is already owned."""
    found = find_player(ctx.snapshot, name)
    positions = {player.position for player in sold}
    if found.match and (found.match.position in positions or not positions):
        return found.match
    namesakes = found.candidates if found.match or found.ambiguous else ()
    fitting = [player for player in namesakes if player.position in positions]
    if not found.match and len(fitting) == 1:
        return fitting[0]
    return found.match or player_named(ToolContext(ctx.snapshot, ctx.user), name)


@dataclass(frozen=True)
class Moves:
    ctx: ToolContext
    squad: Squad
    sold: Sequence[Player]
    bought: Sequence[Player]

    @property
    def ids(self) -> tuple[list[int], list[int]]:
        return [player.id for player in self.sold], [player.id for player in self.bought]

    @property
    def after(self) -> Squad:
        snapshot = self.ctx.snapshot
        return apply_transfers(snapshot.rules, snapshot.players, self.squad, *self.ids)

    @property
    def open_places(self) -> int:
        return len(self.squad.purchase_tenths) - len(self.after.purchase_tenths)

    def problems(self, overlook: Collection[Rule] = ()) -> list[str]:
        snapshot = self.ctx.snapshot
        breaches = transfer_violations(snapshot.rules, snapshot.players, self.squad, *self.ids)
        # One wrong name upsets every count, and the money means nothing until all are named.
        breaches = [breach for breach in breaches if breach.player_id] or breaches
        overlook = {*overlook, Rule.BUDGET} if self.open_places < 0 else overlook
        kept = self.after.purchase_tenths.keys() & self.squad.purchase_tenths.keys()
        return [describe_violation(snapshot, b, kept) for b in breaches if b.rule not in overlook]

    def mover(self, player: Player) -> Mover:
        snapshot, forecast, gameweek = self.ctx.snapshot, self.ctx.forecast, self.squad.gameweek
        sells_for = selling_prices(snapshot.rules, snapshot.players, self.squad).get(player.id)
        points = round(forecast.points(player.id, gameweek), 1)
        return Mover(
            name=player.name,
            code=player.code,
            club=snapshot.club_of(player).short_name,
            position=player.position,
            price=player.price_tenths / 10,
            selling_price=sells_for and sells_for / 10,
            fixture=gameweek_label(snapshot, player.club_id, gameweek),
            expected_points=points if forecast.gameweeks else None,
            flag=flag_news(player),
        )

    def cost(self) -> Cost | None:
        """None unless each player sold has one of his position coming in."""
        if self.problems(overlook=(Rule.BUDGET, Rule.CLUB_LIMIT, Rule.TRANSFER_CAP)):
            return None
        snapshot, after = self.ctx.snapshot, self.after
        hit = after.hit - self.squad.hit
        return Cost(
            bank_after=after.bank_tenths / 10,
            short_by=-after.bank_tenths / 10 if after.bank_tenths < 0 else None,
            hit=hit,
            free_transfers_next_gameweek=next_free_transfers(
                snapshot.rules, after, snapshot.season.start_year
            ),
            expected_gain=self._gain(after, hit),
        )

    def _gain(self, after: Squad, hit: int) -> Gain | None:
        horizon = 1 if after.chip == Chip.FREE_HIT else GAIN_GAMEWEEKS
        weeks = self.ctx.forecast.gameweeks[:horizon]
        gains = [self._points(after, week) - self._points(self.squad, week) for week in weeks]
        if not gains:
            return None
        total = round(sum(gains), 1)
        return Gain(
            next_gameweek=round(gains[0], 1),
            gameweeks=len(gains),
            total=total,
            total_after_hit=round(total - hit, 1),
        )

    def _points(self, squad: Squad, gameweek: int) -> float:
        snapshot = self.ctx.snapshot
        points = {i: self.ctx.forecast.points(i, gameweek) for i in squad.purchase_tenths}
        lineup = best_lineup(snapshot.rules, [snapshot.players[i] for i in points], points)
        return lineup_points(lineup, points, squad.chips_played.get(gameweek))

    def sales(self) -> list[Sale]:
        """Each player who could make way for the last one bought, the legal and best first."""
        if self.open_places != -1:
            return []
        players = self.ctx.snapshot.players
        kept = (players[i] for i in self.squad.purchase_tenths if players[i] not in self.sold)
        options = {player: replace(self, sold=[*self.sold, player]) for player in kept}
        sales = [
            Sale(
                name=player.name,
                selling_price=self.mover(player).selling_price or 0,
                problems=moves.problems() or None,
                cost=cost,
            )
            for player, moves in options.items()
            if (cost := moves.cost())
        ]
        return sorted(sales, key=lambda sale: (bool(sale.problems), -gain_of(sale)))


def gain_of(sale: Sale) -> float:
    return sale.cost.expected_gain.total if sale.cost.expected_gain else 0
