"""Getting what Postgres holds into Redis, from where the other processes take it."""

import logging

from redis import RedisError

from fpldata.game import Season
from fpldata.store.database import load_season, save_season, stored_stamp
from fpldata.store.published import publish, published_stamp

logger = logging.getLogger(__name__)


def share(season: Season) -> Season:
    """Publish a season that has just been saved. The caller holds the writer's lock."""
    try:
        stamp = published_stamp()
        if stamp and stamp.version > season.version:
            # Postgres was restored from a backup, and Redis remembers what came after it.
            season = save_season(season, season, after_version=stamp.version)
        publish(season)
    except RedisError as error:
        logger.warning("The season is stored, but Redis did not take it: %s", error)
    return season


def republish() -> None:
    """Make up for a Redis that was away at the last refresh, or came back with an old copy."""
    stored, published = stored_stamp(), published_stamp()
    if stored and (published is None or published < stored) and (season := load_season()):
        publish(season)
