"""Trying each service that a site depends on, as the site would, and saying what to mend."""

import asyncio
import smtplib
import ssl
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from enum import StrEnum
from typing import NamedTuple

from django.conf import settings
from django.core import checks, mail
from django.core.management import CommandError

from accounts.alerts.probe import probe_alerts
from accounts.mail import is_mail_printed, verifies_addresses
from chat.agent.claude import connections
from chat.agent.probe import ProbeResult, probe_model
from fplchat.checks import check_settings
from fplchat.local.database import connect, require_redis, running_servers
from fpldata.api.errors import FplBusy, FplError, FplUnreadable
from fpldata.api.probe import FplProbe
from fpldata.clock import game_now
from fpldata.snapshot import season_name

# The first that fits. Most of these are subclasses of the last.
MAIL_ADVICE: dict[type[OSError], str] = {
    smtplib.SMTPAuthenticationError: "Check the user and password in EMAIL_URL.",
    smtplib.SMTPSenderRefused: "Check that EMAIL_URL's user may send as DEFAULT_FROM_EMAIL.",
    smtplib.SMTPRecipientsRefused: "Check the address, and that EMAIL_URL has a user and password.",
    smtplib.SMTPNotSupportedError: "It lacks the STARTTLS or the sign-in that EMAIL_URL asks for.",
    ssl.SSLCertVerificationError: "In EMAIL_URL, use the host name that is on its certificate.",
    OSError: "Check EMAIL_URL's host and port: smtp+tls:// is for 587, and smtp+ssl:// for 465.",
}


class Health(StrEnum):
    OK = "ok"
    OFF = "off"  # Not set up, and the site can do without.
    WARNING = "warning"
    FAILED = "FAILED"


class Diagnosis(NamedTuple):
    health: Health
    subject: str
    message: str


def examine_site(entry_id: int | None, mail_to: str | None) -> Iterator[Diagnosis]:
    """One fault hides no other."""
    yield from examine_settings()
    with ExitStack() as servers:
        yield from examine_servers(servers)
        yield from examine_fpl(entry_id)
        yield examine_model()
        yield (of_mail := examine_mail(mail_to))
        yield from examine_alerts(of_mail.health)


def examine_settings() -> Iterator[Diagnosis]:
    if not (doubts := check_settings()):
        yield Diagnosis(Health.OK, "Settings", "Nothing looks mistaken.")
    for doubt in doubts:
        health = Health.FAILED if doubt.is_serious(checks.ERROR) else Health.WARNING
        yield Diagnosis(health, "Settings", f"{doubt.msg} {doubt.hint}")


def examine_servers(servers: ExitStack) -> Iterator[Diagnosis]:
    """Embedded ones are left running, as Redis holds any pause that FPL has asked for."""
    try:
        servers.enter_context(running_servers())
    except CommandError as error:
        yield Diagnosis(Health.FAILED, "Embedded servers", str(error))
        return
    yield examine_server("Postgres", lambda: connect().close())
    yield examine_server("Redis", require_redis)


def examine_server(name: str, reach: Callable[[], None]) -> Diagnosis:
    try:
        reach()
    except CommandError as error:
        return Diagnosis(Health.FAILED, name, str(error))
    return Diagnosis(Health.OK, name, "It answers.")


def examine_fpl(entry_id: int | None) -> Iterator[Diagnosis]:
    if settings.DEMO:
        yield Diagnosis(Health.OFF, "FPL", "The demo does not call it.")
        return
    probe = FplProbe()
    try:
        season = probe.read_all(game_now(), entry_id)
    except FplError as error:
        yield Diagnosis(Health.FAILED, "FPL", f"{error} {advise_on_fpl(error)}")
        return
    read = len(probe.bodies.keys() - probe.failures.keys())
    summary = f"{season_name(season.start_year)}, {len(season.players)} players"
    yield Diagnosis(Health.OK, "FPL", f"{summary}. {read} kinds of page parse.")
    for path, failure in probe.failures.items():
        yield Diagnosis(Health.FAILED, "FPL", f"{path}: {failure} {advise_on_fpl(failure)}")
    if probe.missing:
        paths = ", ".join(path.partition("?")[0] for path in probe.missing)
        yield Diagnosis(Health.WARNING, "FPL", f"Not found, and so not tried: {paths}")
    if absent := probe.list_absent_fields():
        advice = "Answers go without them. Look for a newer FPL Chat."
        yield Diagnosis(Health.WARNING, "FPL", f"No player has {', '.join(absent)}. {advice}")


def advise_on_fpl(error: FplError) -> str:
    if isinstance(error, FplUnreadable):
        return "Its pages may have changed. Look for a newer FPL Chat, or report this."
    if isinstance(error, FplBusy):
        return "Wait a few minutes. If it lasts, try another network or machine."
    return "If that lasts, check this machine's connection, and FPL_API_BASE."


def examine_model() -> Diagnosis:
    async def probe() -> ProbeResult:
        async with connections():
            return await probe_model()

    result = asyncio.run(probe())
    unless_it_works = Health.FAILED if settings.ANTHROPIC_API_KEY else Health.OFF
    return Diagnosis(Health.OK if result.works else unless_it_works, "Model", result.message)


def examine_mail(mail_to: str | None) -> Diagnosis:
    if is_mail_printed():
        is_needed = mail_to or verifies_addresses()
        advice = "It is printed in the terminal. To send it, set EMAIL_URL."
        return Diagnosis(Health.FAILED if is_needed else Health.OFF, "Mail", advice)
    try:
        with mail.get_connection() as server:
            if mail_to:
                subject, body = "FPL Chat: a test", "Your site can send mail."
                mail.send_mail(subject, body, None, [mail_to], connection=server)
    except OSError as error:
        advice = next(words for kind, words in MAIL_ADVICE.items() if isinstance(error, kind))
        return Diagnosis(Health.FAILED, "Mail", f"{settings.EMAIL_HOST}: {error}. {advice}")
    outcome = f"took a message for {mail_to}" if mail_to else "lets us in. --mail-to sends a test"
    return Diagnosis(Health.OK, "Mail", f"{settings.EMAIL_HOST} {outcome}.")


def examine_alerts(mail_health: Health) -> Iterator[Diagnosis]:
    for channel, works, message in probe_alerts():
        health = {True: Health.OK, False: Health.FAILED, None: Health.OFF}[works]
        if works and channel == "Email" and mail_health is Health.FAILED:
            health, message = Health.WARNING, "On offer, but none will arrive until mail is mended."
        yield Diagnosis(health, f"Alerts, {channel}", message)
