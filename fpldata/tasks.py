from contextlib import suppress

from celery import shared_task

from fpldata.refresh.lock import Busy, refresh_lock
from fpldata.refresh.projections import projections_are_stale, update_projections
from fpldata.refresh.run import refresh
from fpldata.refresh.schedule import is_due
from fpldata.store.publish import republish


@shared_task
def refresh_if_due() -> None:
    """Beat's regular call. It also makes up for any task or publication that was lost."""
    republish()
    if is_due():
        refresh_now()
    elif projections_are_stale():
        forecast.delay()


@shared_task
def refresh_now() -> None:
    with suppress(Busy):
        with refresh_lock(wait=False):
            refresh()
        forecast.delay()


@shared_task
def forecast() -> None:
    with suppress(Busy), refresh_lock(wait=False):
        update_projections()
