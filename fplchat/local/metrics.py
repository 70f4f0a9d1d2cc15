"""The web processes of one home count into one folder, so that any /metrics reports them all."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from fplchat.local.home import Home
from fplchat.local.locks import is_held, lock


@contextmanager
def shared_metrics(home: Home) -> Iterator[None]:
    """Enter before prometheus_client is imported. The first one in clears old counts."""
    folder, users = home.private / "metrics", home.private / "metrics.users"
    folder.mkdir(exist_ok=True)
    with lock(home.private / "metrics.turn"):
        if not is_held(users):
            for file in folder.iterdir():
                file.unlink()
        claim = lock(users, fcntl.LOCK_SH)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
    with claim:
        yield
