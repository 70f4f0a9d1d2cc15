from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.timesince import timesince
from redis import RedisError

from fpldata.models import Refresh
from fpldata.refresh.lock import Busy, refresh_lock
from fpldata.refresh.projections import update_projections
from fpldata.refresh.run import refresh
from fpldata.store.database import stored_stamp
from fpldata.store.publish import republish


class Command(BaseCommand):
    help = "Refresh players, fixtures, match history and forecasts from FPL, and wait until done."
    # The other checks load the whole site, which takes longer than most refreshes.
    requires_system_checks = ["settings"]

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            self.refresh(wait=False)
        except Busy:
            self.say("Waiting for the refresh that is under way")
            self.refresh(wait=True)

    def refresh(self, *, wait: bool) -> None:
        with refresh_lock(wait=wait):
            log = refresh(self.say, insist=True)
            if log.status == Refresh.Status.FAILED:
                raise CommandError(f"{log.error} {_data_in_use()}")
            for gap in log.gaps:
                self.say(f"Gap: {gap}")
            self.say("Forecasting")
            update_projections()
        try:
            republish()
        except RedisError as error:
            raise CommandError(f"The data is stored, but Redis did not take it: {error}") from error
        self.say("Done")

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


def _data_in_use() -> str:
    if stamp := stored_stamp():
        return f"The data in use is {timesince(stamp.fetched_at)} old."
    return "There is no data yet. `make demo` runs without FPL."
