"""Whether a gameweek's transfers have paid off."""

from collections.abc import Mapping, Sequence

from chat.tools.context import ToolContext
from chat.tools.fixture_format import span
from chat.tools.registry import ToolResult
from fpldata.advice.hindsight import points_over
from fpldata.api.managers import EntryGameweek, Transfer
from fpldata.forecast.features import HORIZON_GAMEWEEKS
from fpldata.forecast.tracking import StoredProjection
from fpldata.game import Chip
from fpldata.managers.points import net_transfers
from fpldata.snapshot import Snapshot
from fpldata.stats.scoreboard import scoreboard


class PayoffPlayer(ToolResult):
    name: str
    points: int | None


class Payoff(ToolResult):
    gameweek: int
    period: str
    bought: list[PayoffPlayer]
    sold: list[PayoffPlayer]
    hit: int
    net_points: int | None  # Bought, less sold, less the hit.
    net_points_in_first_gameweek: int | None
    expected_net_points: float | None  # Over the same period, as forecast at the deadline.
    counts: str = "Each player's own points, even if he was benched or sold again."
    note: str | None


def payoff(
    ctx: ToolContext,
    week: EntryGameweek,
    chip: Chip | None,
    transfers: Sequence[Transfer],
    foreseen: Mapping[int, StoredProjection],
) -> Payoff | None:
    snapshot = ctx.snapshot
    sold, bought = net_transfers(transfers, week.gameweek)
    if not bought or not snapshot.players.keys() >= {*sold, *bought}:
        return None
    weeks = gameweeks_since(ctx, week.gameweek)[: 1 if chip == Chip.FREE_HIT else HORIZON_GAMEWEEKS]
    signs = dict.fromkeys(bought, 1) | dict.fromkeys(sold, -1)
    expected = sum(
        foreseen.get(i, StoredProjection()).total(len(weeks)) * s for i, s in signs.items()
    )
    to_play = any(scoreboard(snapshot, weeks[-1]).tally(i).unfinished for i in signs)
    return Payoff(
        gameweek=week.gameweek,
        period=span(weeks),
        bought=[describe_player(snapshot, player_id, weeks) for player_id in bought],
        sold=[describe_player(snapshot, player_id, weeks) for player_id in sold],
        hit=week.hit,
        net_points=net(snapshot, signs, weeks, week.hit),
        net_points_in_first_gameweek=net(snapshot, signs, weeks[:1], week.hit)
        if weeks[1:]
        else None,
        expected_net_points=round(expected - week.hit, 1) if foreseen else None,
        note=f"Some of them have yet to finish GW{weeks[-1]}." if to_play else None,
    )


def gameweeks_since(ctx: ToolContext, first: int) -> list[int]:
    later = (week for week in ctx.snapshot.gameweeks.values() if week.id > first)
    return [first, *(week.id for week in later if week.deadline <= ctx.now)]


def describe_player(snapshot: Snapshot, player_id: int, weeks: list[int]) -> PayoffPlayer:
    points = points_over(snapshot, player_id, weeks)
    return PayoffPlayer(name=snapshot.players[player_id].name, points=points)


def net(snapshot: Snapshot, signs: dict[int, int], weeks: list[int], hit: int) -> int | None:
    """`signs` are by player id: 1 if he was bought, and -1 if sold."""
    total = -hit
    for player_id, sign in signs.items():
        if (points := points_over(snapshot, player_id, weeks)) is None:
            return None
        total += sign * points
    return total
