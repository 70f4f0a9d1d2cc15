"""Stopping in order. Python's default for SIGTERM skips every `finally`."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

# Under nohup, a closed terminal stops nothing.
_HANGUP = () if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else (signal.SIGHUP,)
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, *_HANGUP)
# make and uv can pass on a signal that the terminal has already sent us.
ECHO_SECONDS = 0.5


class OrderlyExit:
    """Turns a stop signal into SystemExit, so that whatever has been started is stopped."""

    def __init__(self) -> None:
        self._received_at = float("-inf")
        self._deferred: list[int] | None = None

    def install(self) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, self._receive)
        sys.unraisablehook = self._repeat_lost_signal

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """A critical section: a signal that arrives within it takes effect at its end."""
        outer, self._deferred = self._deferred, []
        try:
            yield
        finally:
            received, self._deferred = self._deferred, outer
            if received:
                self._exit(received[0])

    def _receive(self, number: int, _: object) -> None:
        if time.monotonic() > self._received_at + ECHO_SECONDS:
            self._received_at = time.monotonic()
            self._exit(number)

    def _repeat_lost_signal(self, lost: "sys.UnraisableHookArgs") -> None:
        """Python discards an exception in a finaliser, so a signal that lands in one is resent."""
        code = lost.exc_value.code if isinstance(lost.exc_value, SystemExit) else None
        if isinstance(code, int) and code - 128 in STOP_SIGNALS:
            self._received_at = float("-inf")
            Timer(0.01, os.kill, (os.getpid(), code - 128)).start()
        else:
            sys.__unraisablehook__(lost)

    def _exit(self, number: int) -> None:
        if self._deferred is None:
            sys.exit(128 + number)
        self._deferred.append(number)


orderly_exit = OrderlyExit()
