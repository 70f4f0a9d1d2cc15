"""Facts about players, comparisons and rankings."""

from collections.abc import Iterator
from itertools import cycle
from operator import attrgetter

from chat.evaluation.checks import POINTS, names_club, picks, says, states, states_money
from chat.evaluation.task import Step, Task, single
from chat.evaluation.world import World, leaders
from fpldata.game import Player, Position, Status
from fpldata.names.spelling import words_of
from fpldata.rules.money import pounds

POSITIONS = {
    Position.GKP: "keeper",
    Position.DEF: "defender",
    Position.MID: "midfielder",
    Position.FWD: "forward",
}
TOTALS = {"points": POINTS, "goals": "goals?", "assists": "assists?", "minutes": "min"}
EACH = 4


def tasks(world: World) -> Iterator[Task]:
    yield from facts(world)
    yield from fitness(world)
    yield from comparisons(world)
    yield from rankings(world)


def as_typed(player: Player, style: int) -> str:
    """As FPL shows him, in bare lower case, in full, or with a slip of the thumb."""
    bare = " ".join(words_of(player.name))
    slipped = bare[:-2] + bare[-2] + bare[-2:] if len(bare) > 6 else bare.upper()
    return (player.name, bare, f"{player.first_name} {player.second_name}", slipped)[style % 4]


def facts(world: World) -> Iterator[Task]:
    stars = cycle(world.distinct[:40])
    for style in range(EACH):
        player = next(stars)
        yield Task("players/price", [price(player, f"how much is {as_typed(player, style)}")])
        for place, measure in enumerate(TOTALS):
            having = [player for player in world.distinct if getattr(player, measure) > 0]
            player = having[(place + len(TOTALS) * style) % len(having)] if having else next(stars)
            question = f"how many {measure} for {as_typed(player, style)} {world.season}?"
            yield Task(f"players/{measure}", [total(player, measure, question)])
        player = next(stars)
        yield single(
            "players/ownership",
            f"{as_typed(player, style)} ownership?",
            f"{player.name} is owned by {player.ownership_percent}%.",
            states(player.ownership_percent, "%| ?per ?cent"),
        )
        club = world.snapshot.club_of(player := next(stars))
        question = f"who does {as_typed(player, style)} play for"
        yield single("players/club", question, f"{club.name}.", names_club(club))


def price(player: Player, question: str) -> Step:
    reference = f"{player.name} costs {pounds(player.price_tenths)}."
    return Step(question, reference, [states_money(player.price_tenths)])


def total(player: Player, measure: str, question: str) -> Step:
    value = getattr(player, measure)
    return Step(question, f"{player.name} has {value} {measure}.", [states(value, TOTALS[measure])])


def fitness(world: World) -> Iterator[Task]:
    for status in (Status.AVAILABLE, Status.INJURED):
        for player in [p for p in world.distinct if p.status == status][:1]:
            hurt, question = status == Status.INJURED, f"is {player.name} injured, yes or no"
            yield single("players/injured", question, "Yes." if hurt else "No.", says(hurt))
    for player in [p for p in world.distinct if 0 < (p.chance_of_playing or 0) < 100][:1]:
        chance = player.chance_of_playing or 0
        question = f"what % has fpl put on {player.name}'s flag"
        yield single("players/flag", question, f"FPL gives him {chance}%.", states(chance, "%"))


def comparisons(world: World) -> Iterator[Task]:
    wordings = {
        "points": f"who has more points {world.season}",
        "price_tenths": "who costs more",
        "xg": f"higher total xg {world.season}",
    }
    pairs = zip(world.distinct[:12:2], world.distinct[1:12:2], strict=True)
    for (one, other), measure in zip(pairs, cycle(wordings)):
        if len(best := leaders([one, other], attrgetter(measure))) == 1:
            question = f"{wordings[measure]}, {one.name} or {other.name}?"
            yield single("players/compare", question, f"{best[0].name}.", picks(best))


def rankings(world: World) -> Iterator[Task]:
    everyone = list(world.snapshot.players.values())
    for position, word in POSITIONS.items():
        question = f"top scoring {word} {world.season}, by total points"
        yield Task("rankings/position", [top_scorer(world, position, question)])
    for position, limit in [(Position.DEF, 45), (Position.MID, 60)]:
        cheap = [p for p in everyone if p.position == position and p.price_tenths <= limit]
        question = f"{POSITIONS[position]} at {limit / 10} or less with most pts {world.season}"
        yield Task("rankings/budget", [leader(cheap, "points", question)])
    for measure in ("goals", "assists", "saves"):
        question = f"which player has most {measure} {world.season}"
        yield Task(f"rankings/{measure}", [leader(everyone, measure, question)])
    yield Task("rankings/owned", [leader(everyone, "ownership_percent", "most owned player?")])


def top_scorer(world: World, position: Position, question: str) -> Step:
    players = [p for p in world.snapshot.players.values() if p.position == position]
    return leader(players, "points", question)


def leader(players: list[Player], measure: str, question: str) -> Step:
    """If he has left the league, either he or the best of the rest will do."""
    staying = [player for player in players if player.status != Status.GONE]
    best = leaders(staying, attrgetter(measure))
    best += [player for player in leaders(players, attrgetter(measure)) if player not in best]
    return Step(question, f"{best[0].name} leads.", [picks(best)])
