import os
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.core.management import BaseCommand

from fplchat.celery import app
from fplchat.tuning import WORKER_NICENESS


class Command(BaseCommand):
    help = "Run a Celery worker for one queue."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=WORKER_NICENESS)
        parser.add_argument("--concurrency", type=int, default=2, help="Default: %(default)s.")

    def handle(self, *, queue: str, concurrency: int, **_: Any) -> None:
        os.nice(WORKER_NICENESS[queue])
        # The checks would load the whole web stack into every worker.
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        # It warns root against pickled tasks, which we refuse, and names an option that we lack.
        warnings.simplefilter("ignore", SecurityWarning)
        app.start(
            [
                *("--quiet", "worker", f"--queues={queue}", f"--concurrency={concurrency}"),
                f"--hostname={queue}-{os.getpid()}@%h",
                *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            ]
        )
