"""A stop signal ends the process wherever it lands."""

import subprocess
import sys

from tests.local.processes import TIMEOUT_SECONDS

IN_A_FINALISER = """
import signal, time
from fplchat.local.signals import orderly_exit

class Garbage:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

orderly_exit.install()
Garbage()
time.sleep(60)
"""


def test_a_signal_that_lands_in_a_finaliser_is_not_lost():
    command = [sys.executable, "-c", IN_A_FINALISER]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    assert (ended.returncode, ended.stderr) == (143, "")
