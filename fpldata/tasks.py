from contextlib import suppress

from celery import shared_task

from fpldata.refresh.lock import Busy, writing
from fpldata.refresh.run import refresh
from fpldata.refresh.schedule import is_due
from fpldata.store.sharing import republish


@shared_task
def refresh_if_due() -> None:
    """Beat's regular call. It also makes up for any task or publication that was lost."""
    republish()
    if is_due():
        refresh_now()


@shared_task
def refresh_now() -> None:
    with suppress(Busy), writing(wait=False):
        refresh()
