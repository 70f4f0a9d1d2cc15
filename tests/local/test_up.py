import signal
import socket

import httpx
import pytest
from django.core.management import CommandError, call_command

from fplchat.local.locks import wait_until
from tests.local.processes import TIMEOUT_SECONDS, Running, answers, still_running, submit


def test_the_demo_starts_mends_itself_and_leaves_nothing_running(tmp_path, settings):
    # Nothing listens at these, and the demo must not care.
    nowhere = settings.FPL_API_BASE.removeprefix("http://")
    environment = {"DATABASE_URL": f"postgres://{nowhere}", "REDIS_URL": f"redis://{nowhere}"}

    with Running("up", "--demo", "--port=0", FPLCHAT_HOME=str(tmp_path), **environment) as up:
        address = up.ready_at()
        up.says("No ANTHROPIC_API_KEY")
        up.says("FPL data: up to date")
        assert wait_until(lambda: up.child("solve").nice() >= 10, TIMEOUT_SECONDS)
        alice = {"email": "alice@example.com", "password1": "a long, rare phrase"}
        assert "sessionid" in submit(address, "/accounts/signup/", alice).cookies
        submit(address, "/accounts/password/reset/", alice)
        up.says(f"{address}/accounts/password/reset/key/")
        up.child("serve").kill()
        up.says("The web process ended")
        up.ready_at()
        started = up.process.children(recursive=True)
        up.process.kill()
    assert wait_until(lambda: not answers(f"{address}/health"), TIMEOUT_SECONDS)

    port = httpx.URL(address).port
    with Running("up", "--demo", f"--port={port}", FPLCHAT_HOME=str(tmp_path)) as up:
        assert up.ready_at() == address
        started += up.process.children(recursive=True)
        up.process.send_signal(signal.SIGINT)
        assert up.process.wait(TIMEOUT_SECONDS) == 0
        up.says("Stopped")
    assert wait_until(lambda: not still_running(started), 10), still_running(started)
    assert "Traceback" not in up.output
    assert "Warning" not in up.output


def test_a_busy_port_is_named_with_what_to_do():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(CommandError, match=f"Port {port} is already in use.*--port"):
            call_command("up", port=port)


def test_other_machines_are_not_served_without_a_public_address():
    with pytest.raises(CommandError, match="set FPLCHAT_URL"):
        call_command("up", host="0.0.0.0", port=0)
