"""File locks. The kernel drops one when its last holder dies, so no kill leaves one behind."""

import fcntl
import time
from collections.abc import Callable
from pathlib import Path
from typing import TextIO


def lock(path: Path, mode: int = fcntl.LOCK_EX) -> TextIO:
    """Wait for the lock. It is held until the file is closed, here and in every child given it."""
    file = path.open("a+")
    try:
        fcntl.flock(file, mode)
    except BaseException:
        file.close()
        raise
    return file


def is_held(path: Path) -> bool:
    try:
        lock(path, fcntl.LOCK_EX | fcntl.LOCK_NB).close()
    except BlockingIOError:
        return True
    return False


def wait_until(condition: Callable[[], object], timeout_seconds: float) -> bool:
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
