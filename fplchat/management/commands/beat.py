import os
from typing import Any

from django.core.management import BaseCommand

from fplchat.celery import app


class Command(BaseCommand):
    help = "Run the scheduler. An installation needs one."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        # A new schedule first waits out a whole interval.
        app.send_task("fpldata.tasks.refresh_if_due")
        app.start(["--quiet", "beat"])
