"""django-celery-beat's scheduler, made to outlast a Postgres that goes away."""

import logging
from typing import Any

from django.db import Error
from django_celery_beat.schedulers import DatabaseScheduler

logger = logging.getLogger(__name__)


class Scheduler(DatabaseScheduler):  # type: ignore[misc]
    def tick(self, *args: Any, **kwargs: Any) -> float:
        # The library survives its frequent queries, but not its full reload every five minutes.
        try:
            return float(super().tick(*args, **kwargs))
        except Error as error:
            logger.warning("Beat cannot read its schedule: %s", error)
            return float(self.max_interval)
