"""Follow-ups, which make sense only beside what came before."""

from collections.abc import Iterator
from dataclasses import replace

from chat.evaluation.suite.clubs import opponents
from chat.evaluation.suite.players import price, top_scorer, total
from chat.evaluation.suite.squad import bank, free_transfers
from chat.evaluation.task import Task
from chat.evaluation.world import World
from fpldata.game import Position
from fpldata.rules.transfers import apply_transfers


def tasks(world: World) -> Iterator[Task]:
    scorers = [player for player in world.distinct if player.points]
    for one, other in zip(scorers[:3], scorers[3:6], strict=True):
        steps = [
            price(one, f"{one.name} price"),
            total(one, "points", f"and his points {world.season}?"),
            total(other, "points", f"what about {other.name}"),
        ]
        yield Task("follow-ups/player", steps)
    steps = [
        top_scorer(world, Position.MID, f"which mid has most points {world.season}"),
        top_scorer(world, Position.FWD, "only fwds"),
    ]
    yield Task("follow-ups/ranking", steps)
    if world.gameweek + 1 in world.snapshot.gameweeks:
        club = world.snapshot.club_of(world.distinct[0])
        steps = [
            opponents(world, club, world.gameweek, f"{club.name} fixture gw{world.gameweek}"),
            opponents(world, club, world.gameweek + 1, "and the week after"),
        ]
        yield Task("follow-ups/fixtures", steps)
    if world.has_deadline and world.has_started:
        yield correction(world)


def correction(world: World) -> Task:
    snapshot, before = world.snapshot, world.team.squad
    outcomes = (
        (
            sold,
            bought,
            apply_transfers(snapshot.rules, snapshot.players, before, [sold.id], [bought.id]),
        )
        for sold, bought in world.swaps()
    )
    sold, bought, after = next(o for o in outcomes if o[2].bank_tenths != before.bank_tenths)
    told = bank(after.bank_tenths, f"already did {sold.name} to {bought.name} btw, whats itb now")
    undone = bank(before.bank_tenths, "actually no undo that. itb?")
    steps = [
        replace(told, may_write=True),
        free_transfers(after.free_transfers, "fts left?"),
        replace(undone, may_write=True),
    ]
    return Task("follow-ups/correction", steps, world.team)
