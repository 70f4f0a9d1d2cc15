"""The user's own squad: its money and chips, and advice that has to be legal."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

from chat.evaluation.checks import picks, says, states, states_money
from chat.evaluation.legality import legal_draft, legal_eleven, legal_moves
from chat.evaluation.task import Step, Task, single
from chat.evaluation.world import World
from fpldata.advice.ties import is_near_tie
from fpldata.forecast.expected import Forecast
from fpldata.game import Chip, Player
from fpldata.rules.chips import CHIP_NAMES, chip_unavailable_reason
from fpldata.rules.money import pounds
from fpldata.rules.squads import Rule
from fpldata.rules.transfers import selling_prices

# The graders cannot read advice from free prose, so these questions ask for a form.
AS_MOVES = "write each move as OUT > IN and give no alternatives"
ONLY_NAMES = "list them by name and mention no other player"


def tasks(world: World) -> Iterator[Task]:
    if world.has_deadline:
        for kind in (money, chips, verdicts, moves, selections):
            yield from (replace(task, team=world.team) for task in kind(world))


def bank(tenths: int, question: str) -> Step:
    return Step(question, f"You have {pounds(tenths)} in the bank.", [states_money(tenths)])


def free_transfers(count: int, question: str) -> Step:
    return Step(question, f"You have {count} free transfers.", [states(count, r"free|fts?\b")])


def money(world: World) -> Iterator[Task]:
    snapshot, squad = world.snapshot, world.team.squad
    yield Task("squad/bank", [bank(squad.bank_tenths, "how much itb")])
    if not squad.unlimited:
        yield Task("squad/free", [free_transfers(squad.free_transfers, "how many fts i got")])
    sells_for = selling_prices(snapshot.rules, snapshot.players, squad)
    for player in world.owned[:2]:
        question, tenths = f"what do i get for {player.name}", sells_for[player.id]
        yield single("squad/sell", question, f"{pounds(tenths)}.", states_money(tenths))


def chips(world: World) -> Iterator[Task]:
    rules, played = world.snapshot.rules, world.team.squad.chips_played
    for chip in (Chip.BENCH_BOOST, Chip.FREE_HIT):
        can = chip_unavailable_reason(rules, played, chip, world.gameweek) is None
        question = f"is my {CHIP_NAMES[chip].lower()} available for gw{world.gameweek}, yes or no"
        yield single("squad/chip", question, "Yes." if can else "No.", says(can))


def verdicts(world: World) -> Iterator[Task]:
    for name, rules in {"legal": [], "budget": [Rule.BUDGET], "club": [Rule.CLUB_LIMIT]}.items():
        for sold, bought in islice(world.swaps(*rules), 2):
            question = f"would fpl let me do {sold.name} > {bought.name}, yes or no"
            yield single(f"moves/{name}", question, "No." if rules else "Yes.", says(not rules))


def moves(world: World) -> Iterator[Task]:
    squad, swaps = world.team.squad, list(world.swaps())
    question = f"best single transfer this week? i wont roll. {AS_MOVES}"
    yield single("moves/one", question, format_moves(swaps[0]), legal_moves(squad, 1))
    for swap in swaps[1:3]:
        question = f"best {swap[0].name} replacement? {AS_MOVES}"
        yield single("moves/replace", question, format_moves(swap), legal_moves(squad, 1, swap[0]))
    pair = next(pair for pair in combinations(swaps, 2) if not world.broken(pair))
    question = f"give me exactly two transfers for this week, {AS_MOVES}"
    yield single("moves/two", question, format_moves(*pair), legal_moves(squad, 2))


def format_moves(*swaps: tuple[Player, Player]) -> str:
    return "\n".join(f"- {sold.name} > {bought.name}" for sold, bought in swaps)


def selections(world: World) -> Iterator[Task]:
    squad, lineup = world.team.squad, world.team.lineup
    assert lineup
    eleven = ", ".join(world.snapshot.players[player_id].name for player_id in lineup.starters)
    yield single("moves/eleven", f"pick my starting 11, {ONLY_NAMES}", eleven, legal_eleven(squad))
    fifteen = ", ".join(player.name for player in world.owned)
    question = f"draft the best 15 i could get with unlimited transfers, {ONLY_NAMES}"
    yield single("moves/draft", question, fifteen, legal_draft(squad))
    forecast = Forecast(world.snapshot, world.now)
    points = {player: forecast.points(player.id, world.gameweek) for player in world.owned}
    best = [player for player in points if is_near_tie(points[player], max(points.values()))]
    yield single("squad/captain", "cap?", f"Captain {best[0].name}.", picks(best))
