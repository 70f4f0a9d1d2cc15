from contextlib import suppress

from celery import shared_task

from fpldata.refresh.lock import Busy, writing
from fpldata.refresh.projections import projections_are_stale, update_projections
from fpldata.refresh.run import refresh
from fpldata.refresh.schedule import is_due
from fpldata.store.sharing import republish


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
        with writing(wait=False):
            refresh()
        forecast.delay()


@shared_task
def forecast() -> None:
    with suppress(Busy), writing(wait=False):
        update_projections()
