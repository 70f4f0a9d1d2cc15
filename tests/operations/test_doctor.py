"""`fplchat doctor`, against stand-ins on loopback."""

import gzip
import json
import socket

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core.management import CommandError, call_command

from fplchat.doctor import Health, examine_fpl, examine_mail, examine_model
from tests.fakes.ntfy import Ntfy
from tests.local.processes import run

ENTRY_ID = 1001


def list_findings(health, entry_id=ENTRY_ID):
    return [each.message for each in examine_fpl(entry_id) if each.health is health]


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(envelope)
        return "250 OK"


@pytest.fixture
def inbox(settings):
    def authenticate(server, session, envelope, mechanism, given):
        session.authenticated = given.password == b"right"
        return AuthResult(success=session.authenticated, handled=False)

    with socket.create_server(("127.0.0.1", 0)) as reserved:
        host, port = settings.EMAIL_HOST, settings.EMAIL_PORT = reserved.getsockname()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "site", "right"
    options = {"authenticator": authenticate, "auth_require_tls": False}
    server = Controller(inbox := Inbox(), host, port, **options)
    server.start()
    yield inbox
    server.stop()


def test_a_healthy_site_passes_and_no_user_is_sent_anything(replay, claude, inbox, db, settings):
    fpl = replay()
    claude.will_call("get_gameweek")
    claude.will_say("It is GW27.")
    with Ntfy() as ntfy:
        done = run(
            *("doctor", f"--entry={ENTRY_ID}", "--mail-to=me@example.com"),
            FPL_API_BASE=settings.FPL_API_BASE,
            FPL_NOW=settings.FPL_NOW.isoformat(),
            ANTHROPIC_API_KEY="scripted",
            ANTHROPIC_BASE_URL=claude.url,
            EMAIL_URL=f"smtp://site:right@127.0.0.1:{settings.EMAIL_PORT}",
            FPLCHAT_NTFY_URL=ntfy.url,
        )
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    passed = {line[8:].partition(":")[0] for line in done.stdout.splitlines() if line[:2] == "ok"}
    assert passed >= {"Settings", "Postgres", "Redis", "FPL", "Model", "Mail", "Alerts, ntfy"}
    assert any("/picks" in path for path in fpl.requests)
    assert sum(fpl.requests.values()) <= 10
    assert ([each.rcpt_tos for each in inbox], ntfy.messages) == ([["me@example.com"]], [])


def test_one_fault_hides_no_other_and_no_password_is_shown(settings):
    nowhere = settings.ANTHROPIC_BASE_URL.removeprefix("http://")  # As is FPL, in tests.
    done = run(
        "doctor",
        DATABASE_URL=f"postgres://site:hunter2@{nowhere}/site",
        REDIS_URL=f"redis://:hunter2@{nowhere}",
        ANTHROPIC_API_KEY="hunter2",
        EMAIL_URL=f"smtp://site:hunter2@{nowhere}",
        FPLCHAT_NTFY_URL=f"http://site:hunter2@{nowhere}",
    )
    failed = [line for line in done.stdout.splitlines() if line.startswith("FAILED")]
    advised = ["DATABASE_URL", "REDIS_URL", "FPL_API_BASE", "BASE_URL", "EMAIL_URL", "NTFY_URL"]
    assert all(name in line for name, line in zip(advised, failed, strict=True)), done.stdout
    assert "warning Alerts, Email" in done.stdout
    assert done.returncode == 1
    assert "hunter2" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("fault", "advice"),
    [("updating", "updating the game"), ("forbidden", "another network"), ("html", "FPL_API_BASE")],
)
def test_a_failing_fpl_is_explained(replay, fault, advice):
    replay().fault = fault
    (failure,) = list_findings(Health.FAILED)
    assert advice in failure


def test_a_page_that_has_changed_is_named(replay, tmp_path):
    fpl = replay()

    def copy(path, edit):
        page = json.loads(gzip.decompress((fpl.recording / f"{path}.json.gz").read_bytes()))
        edit(page)
        (file := tmp_path / f"{path}.json.gz").parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(gzip.compress(json.dumps(page).encode(), 1))

    copy("fixtures", len)
    copy("bootstrap-static", lambda page: [row.pop("news") for row in page["elements"]])
    copy(f"entry/{ENTRY_ID}", lambda page: page.update(title=page.pop("name")))
    fpl.recording = tmp_path
    (failure,) = list_findings(Health.FAILED)
    assert failure.startswith(f"entry/{ENTRY_ID}/: FPL sent data that we cannot read")
    assert "newer FPL Chat" in failure
    not_found, absent = list_findings(Health.WARNING)
    assert "element-summary/" in not_found
    assert " news," in absent


@pytest.mark.parametrize("recording", ["2026-27-preseason-july", "2025-26-season-over"])
def test_the_ends_of_a_season_are_no_fault(replay, recording):
    replay(recording)
    assert list_findings(Health.FAILED, entry_id=None) == []


def test_what_is_not_set_up_fails_only_if_the_site_needs_it(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    assert examine_model().health is examine_mail(None).health is Health.OFF
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    assert examine_mail(None).health is Health.FAILED


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [("EMAIL_HOST_PASSWORD", "wrong", "user and password"), ("EMAIL_USE_TLS", True, "STARTTLS")],
)
def test_a_mail_server_that_refuses_is_explained(inbox, settings, name, value, advice):
    assert (examine_mail(None).health, inbox) == (Health.OK, [])
    setattr(settings, name, value)
    health, _, message = examine_mail(None)
    assert (health, advice in message) == (Health.FAILED, True)


def test_a_bad_address_is_refused_before_anything_is_tried():
    with pytest.raises(CommandError, match="not an email address"):
        call_command("doctor", mail_to="me\nBcc: you@example.com")
