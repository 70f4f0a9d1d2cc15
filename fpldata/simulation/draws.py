"""Each match's draws, made once and shared by every question, and a gameweek put together of them.

All of it blocks, so a web process calls it through `run_off_loop`.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np

from fpldata.errors import GameError
from fpldata.forecast.arrays import Array
from fpldata.forecast.expected import Forecast
from fpldata.game import Chip, Fixture
from fpldata.rules.lineups import Lineup
from fpldata.rules.substitutions import appeared
from fpldata.simulation.gameweek import draw_fixture
from fpldata.simulation.in_play import MatchState, draw_rest
from fpldata.simulation.match import MatchDraws
from fpldata.simulation.scoring import PlayerDraws, score_lineup
from fpldata.snapshot import grouped
from fpldata.stats.scoreboard import Scoreboard, scoreboard

Result = TypeVar("Result")

DRAWS = 2000  # Of one match, in one batch.
FRESH_BATCHES = 8  # Shared among a gameweek's matches, when fewer than this are left.
MAX_BATCHES_HELD = 160  # About 90 kB each.
ABSENT = np.iinfo(np.int8).min  # In place of the points of a player who does not play.
# Transfers and ownership move every forecast a little at each refresh. Draws stand until one of
# these figures has moved this far for some player in the match.
TOLERANCES = {"points": 0.05, "attack_points": 0.05, "play_chance": 0.02, "sixty_chance": 0.02}

# Two, so that a large league holds up no other question, and no more, to bound memory.
threads = ThreadPoolExecutor(2, thread_name_prefix="simulation")


async def run_off_loop(work: Callable[[], Result]) -> Result:
    return await asyncio.get_running_loop().run_in_executor(threads, work)


class Batch(NamedTuple):
    figures: Array  # Those of TOLERANCES that it was drawn from, by player.
    row_of: dict[int, int]  # By player id.
    points: Array  # By player and draw. The last row is for anyone too unlikely to be drawn.


class DrawCache:
    """Least recently used, and keyed by content: whoever has the same rates has the same draws."""

    def __init__(self) -> None:
        self._held: deque[tuple[Hashable, Batch]] = deque(maxlen=MAX_BATCHES_HELD)
        self._lock = threading.Lock()

    def get(self, key: Hashable, figures: Array, draw: Callable[[], MatchDraws]) -> Batch:
        with self._lock:  # Held while drawing, so that two who want a match draw it once.
            for place, (held_key, batch) in enumerate(self._held):
                if (
                    held_key == key
                    and (abs(batch.figures - figures) <= [*TOLERANCES.values()]).all()
                ):
                    del self._held[place]
                    break
            else:
                batch = pack(figures, draw())
            self._held.appendleft((key, batch))
            return batch


def pack(figures: Array, match: MatchDraws) -> Batch:
    row_of = {player_id: row for row, player_id in enumerate(match.player_ids.tolist())}
    points = np.full((len(row_of) + 1, DRAWS), ABSENT, dtype=np.int8)
    np.copyto(points[:-1], match.points.T, where=match.played.T)
    return Batch(figures, row_of, points)


cache = DrawCache()


def get_batch(forecast: Forecast, fixture: Fixture, board: Scoreboard | None, seed: int) -> Batch:
    player_ids, figures = forecast.match_figures(fixture.id, TOLERANCES)
    if not len(player_ids):
        raise GameError(f"There is no forecast of GW{fixture.gameweek}'s matches yet.")
    so_far = tuple(forecast.snapshot.fixture_matches(fixture.id))

    def draw() -> MatchDraws:
        rates = forecast.match_rates(fixture.id)
        if not (board and board.minute[fixture.id]):
            return draw_fixture(rates, DRAWS, seed)
        state = MatchState.of(board, fixture.id, player_ids.tolist())
        return draw_rest(rates, state, DRAWS, np.random.default_rng([seed, fixture.id]))

    key = forecast.snapshot.season.start_year, fixture.id, seed, player_ids.tobytes(), so_far
    return cache.get(key, figures, draw)


class WeekDraws:
    """A gameweek's `batches * DRAWS` draws. Only what is left of it is drawn.

    Matches are independent, so pairing their draws in other ways gives more draws of the week.
    That does not help when few matches are left, so those are drawn more often.
    """

    def __init__(self, forecast: Forecast, gameweek: int, batches: int = 1, seed: int = 0) -> None:
        self.snapshot = snapshot = forecast.snapshot
        self.size = batches * DRAWS
        begun = snapshot.gameweeks[gameweek].deadline <= forecast.now
        self._board = board = scoreboard(snapshot, gameweek) if begun else None
        fixtures = board.unfinished if board else snapshot.gameweek_fixtures(gameweek)
        self._drawn_ids = {fixture.id for fixture in fixtures}
        fresh = max(1, min(batches, FRESH_BATCHES) // max(1, len(fixtures)))
        matches = []
        for fixture in fixtures:
            drawn = [get_batch(forecast, fixture, board, seed * 100 + n) for n in range(fresh)]
            shifts = np.random.default_rng([seed, fixture.id]).integers(DRAWS, size=batches)
            matches.append([(drawn[n % fresh], int(shift)) for n, shift in enumerate(shifts)])
        pairs = ((i, match) for match in matches for i in match[0][0].row_of)
        self._matches = grouped(pairs, lambda pair: pair[0])
        self._players: dict[int, PlayerDraws] = {}

    def player(self, player_id: int) -> PlayerDraws:
        if player_id not in self._players:
            self._players[player_id] = self._add_up(player_id)
        return self._players[player_id]

    def score(self, lineup: Lineup, chip: Chip | None = None) -> Array:
        return score_lineup(self.snapshot.rules, self.snapshot.players, lineup, chip, self.player)

    def _add_up(self, player_id: int) -> PlayerDraws:
        points, played = np.zeros(self.size, dtype=np.int8), np.zeros(self.size, dtype=bool)
        for match in self._board.tally(player_id).matches if self._board else ():
            if self._board and match.fixture_id not in self._drawn_ids:
                points += self._board.points(match)
                played |= appeared(match)
        for _, batches in self._matches.get(player_id, ()):
            rows = [(batch.points[batch.row_of.get(player_id, -1)], at) for batch, at in batches]
            drawn = np.concatenate([part for row, at in rows for part in (row[at:], row[:at])])
            played |= drawn != ABSENT
            points += drawn * (drawn != ABSENT)
        return PlayerDraws(points, played)


def draw_ahead(forecast: Forecast) -> None:
    """Fill the cache with the current gameweek and the coming ones."""
    current = forecast.snapshot.current_gameweek(forecast.now)
    for gameweek in [*([current.id] if current else []), *forecast.gameweeks]:
        WeekDraws(forecast, gameweek)
