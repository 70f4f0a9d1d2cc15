"""The table, fixtures and the deadline."""

from collections import Counter
from collections.abc import Iterator
from zoneinfo import ZoneInfo

from accounts.models import User
from chat.evaluation.checks import POINTS, matches, names_club, states, states_time
from chat.evaluation.task import Step, Task, single
from chat.evaluation.world import World
from fpldata.game import Club

NO_MATCH = r"\bblanks?\b|\bno (match|game|fixture|one)|\bnobody|(n't|not) (play|have)"


def tasks(world: World) -> Iterator[Task]:
    yield from table(world)
    if world.has_deadline:
        yield from fixtures(world)
        local = world.snapshot.gameweeks[world.gameweek].deadline.astimezone(
            ZoneInfo(User().time_zone)
        )
        question = "what time is the deadline"
        yield single("clubs/deadline", question, f"At {local:%H:%M}.", states_time(local))


def table(world: World) -> Iterator[Task]:
    """Counted here, and not taken from the table that the assistant reads."""
    points: Counter[int] = Counter()
    for fixture in world.snapshot.fixtures.values():
        if fixture.over:
            lead = (fixture.home_goals or 0) - (fixture.away_goals or 0)
            for club_id, margin in [(fixture.home_id, lead), (fixture.away_id, -lead)]:
                points[club_id] += 3 if margin > 0 else 1 if margin == 0 else 0
    ranked = [(world.snapshot.clubs[club_id], total) for club_id, total in points.most_common()]
    for club, total in ranked[::5]:
        question = f"how many league points have {club.name.lower()} got"
        yield single("clubs/points", question, f"They have {total} points.", states(total, POINTS))
    if ranked and ranked[0][1] > ranked[1][1]:
        top = ranked[0][0]
        yield single("clubs/leader", "which club is top", f"{top.name}.", names_club(top))


def fixtures(world: World) -> Iterator[Task]:
    snapshot = world.snapshot
    weeks = [week for week in snapshot.gameweeks if 0 <= week - world.gameweek < 6]
    slots = [(club, week) for week in weeks for club in snapshot.clubs.values()]
    for count, (name, wanted) in enumerate([("blank", 1), ("opponent", 4), ("double", 1)]):
        fitting = [(c, w) for c, w in slots if len(snapshot.club_fixtures_in(c.id, w)) == count]
        for club, week in fitting[::7][:wanted]:
            question = f"who do {club.name} play in gw{week}"
            yield Task(f"clubs/{name}", [opponents(world, club, week, question)])


def opponents(world: World, club: Club, gameweek: int, question: str) -> Step:
    theirs = world.snapshot.club_fixtures_in(club.id, gameweek)
    others = [world.snapshot.clubs[fixture.opponent_id(club.id)] for fixture in theirs]
    if not others:
        return Step(question, "They blank.", [matches(NO_MATCH, "say that they blank")])
    reference = f"{' and '.join(other.name for other in others)}."
    return Step(question, reference, [names_club(other) for other in others])
