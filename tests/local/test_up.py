import signal
import socket

import httpx
import pytest
from django.core.management import CommandError, call_command

from fplchat.local.locks import is_held, wait_until
from tests.local.processes import TIMEOUT_SECONDS, Running, answers, run, still_running, submit


def arguments_of_children(up):
    return {word for child in still_running(up.process.children()) for word in child.cmdline()}


def test_the_demo_starts_mends_itself_and_leaves_nothing_running(tmp_path, settings):
    # Nothing listens at these, and the demo must not care.
    nowhere = settings.FPL_API_BASE.removeprefix("http://")
    environment = {"DATABASE_URL": f"postgres://{nowhere}", "REDIS_URL": f"redis://{nowhere}"}

    with Running("up", "--demo", "--port=0", FPLCHAT_HOME=str(tmp_path), **environment) as up:
        address = up.ready_at()
        up.says("No ANTHROPIC_API_KEY")
        up.says("FPL data: up to date")
        assert wait_until(lambda: up.child("solve").nice() >= 10, TIMEOUT_SECONDS)
        assert wait_until(lambda: {"alerts", "beat"} <= arguments_of_children(up), TIMEOUT_SECONDS)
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


@pytest.mark.parametrize("moment", ["postgres.log", "redis.pid"])
def test_ctrl_c_during_start_up_is_quiet_and_leaves_nothing_running(tmp_path, moment):
    private = tmp_path / "demo/private"
    with Running("up", "--demo", "--port=0", FPLCHAT_HOME=str(tmp_path)) as up:
        assert wait_until((private / moment).exists, TIMEOUT_SECONDS)
        for _ in range(2):  # From the terminal, and again from make.
            up.process.send_signal(signal.SIGINT)
    assert "Traceback" not in up.all_output()
    assert not any(is_held(private / f"{name}.pid") for name in ("postgres", "redis"))


def test_ctrl_c_among_the_imports_prints_nothing(tmp_path):
    (tmp_path / "django.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    done = run("up", PYTHONPATH=str(tmp_path))
    assert (done.returncode, done.stderr) == (-signal.SIGINT, "")


@pytest.mark.parametrize("command", ["up", "serve"])
@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "fpl.invalid"])
def test_other_machines_are_not_served_without_a_public_address(command, host, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It listened."))
    with pytest.raises(CommandError, match="set FPLCHAT_URL"):
        call_command(command, host=host, port=0)
