"""Whether a gameweek's transfers have paid off."""

from collections.abc import Mapping, Sequence

from chat.tools.context import ToolContext
from chat.tools.registry import Facts
from chat.tools.schedule import span
from fpldata.advice.hindsight import points_over
from fpldata.api.managers import Transfer, Week
from fpldata.forecast.features import HORIZON_GAMEWEEKS
from fpldata.forecast.record import Foreseen
from fpldata.game import Chip
from fpldata.managers.points import net_transfers


class Mover(Facts):
    name: str
    points: int | None


class Payoff(Facts):
    """Players' own points, whether or not they were started, captained or kept."""

    gameweek: int
    period: str
    bought: list[Mover]
    sold: list[Mover]
    hit: int
    net_points: int | None  # Bought, less sold, less the hit.
    net_points_in_first_gameweek: int | None
    expected_net_points: float | None  # Over the same period, as forecast at the deadline.
    note: str | None


def payoff(
    ctx: ToolContext,
    week: Week,
    chip: Chip | None,
    transfers: Sequence[Transfer],
    foreseen: Mapping[int, Foreseen],
) -> Payoff | None:
    snapshot, gameweek, hit = ctx.snapshot, week.gameweek, week.hit
    sold, bought = net_transfers(transfers, gameweek)
    if not bought or not snapshot.players.keys() >= {*sold, *bought}:
        return None
    passed = [
        w.id for w in snapshot.gameweeks.values() if w.deadline <= ctx.now and w.id >= gameweek
    ]
    weeks = passed[: 1 if chip == Chip.FREE_HIT else HORIZON_GAMEWEEKS]
    signs = dict.fromkeys(bought, 1) | dict.fromkeys(sold, -1)

    def movers(ids: list[int]) -> list[Mover]:
        return [
            Mover(name=snapshot.players[i].name, points=points_over(snapshot, i, weeks))
            for i in ids
        ]

    def net(gameweeks: list[int]) -> int | None:
        points = {i: points_over(snapshot, i, gameweeks) for i in signs}
        return (
            None
            if None in points.values()
            else sum((p or 0) * signs[i] for i, p in points.items()) - hit
        )

    expected = sum(foreseen.get(i, Foreseen()).total(len(weeks)) * s for i, s in signs.items())
    clubs = {snapshot.players[i].club_id for i in signs}
    to_play = any(not f.over for club in clubs for f in snapshot.club_fixtures_in(club, weeks[-1]))
    return Payoff(
        gameweek=gameweek,
        period=span(weeks),
        bought=movers(bought),
        sold=movers(sold),
        hit=hit,
        net_points=net(weeks),
        net_points_in_first_gameweek=net(weeks[:1]) if len(weeks) > 1 else None,
        expected_net_points=round(expected - hit, 1) if foreseen else None,
        note=f"Some of them have yet to finish GW{weeks[-1]}." if to_play else None,
    )
