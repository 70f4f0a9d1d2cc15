"""`fplchat` as its users run it: in a process of its own."""

import os
import re
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

import httpx
import psutil

from fplchat.local.locks import wait_until

FPLCHAT = (sys.executable, "-m", "fplchat")
TIMEOUT_SECONDS = 120


def run(*arguments, **environment):
    return subprocess.run(
        [*FPLCHAT, *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )


def embedded_in(home):
    return {"FPLCHAT_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, timeout=TIMEOUT_SECONDS).is_success
    return False


def still_running(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if is_alive(process)]


class Running:
    """A command that goes on until it is stopped."""

    def __init__(self, *arguments, **environment):
        self.process = psutil.Popen(
            [*FPLCHAT, *map(str, arguments)],
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.output = ""
        self._lines = SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.terminate()
        self.process.wait(TIMEOUT_SECONDS)

    def says(self, pattern):
        while not (found := re.search(pattern, self.output)):
            line = self._lines.get(timeout=TIMEOUT_SECONDS)
            assert line, f"It ended without saying {pattern!r}:\n{self.output}"
            self.output += line
        return found

    def all_output(self):
        """Waits for it to end."""
        self.output += "".join(iter(lambda: self._lines.get(timeout=TIMEOUT_SECONDS), ""))
        return self.output

    def ready_at(self):
        address = self.says(r"http://127\.0\.0\.1:\d+")[0]
        assert wait_until(lambda: answers(f"{address}/ready"), TIMEOUT_SECONDS), self.output
        return address

    def child(self, argument):
        return next(p for p in still_running(self.process.children()) if argument in p.cmdline())

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put("")


def submit(address, path, fields, headers=None):
    """Fetch a form and post it, from a new browser."""
    token = httpx.get(address + path, headers=headers, timeout=TIMEOUT_SECONDS).cookies["csrftoken"]
    headers = {"Cookie": f"csrftoken={token}", "X-CSRFToken": token, **(headers or {})}
    return httpx.post(address + path, data=fields, headers=headers, timeout=TIMEOUT_SECONDS)
