"""Email, in plain text, with one-click unsubscribe (RFC 8058)."""

import asyncio
import smtplib
from datetime import timedelta
from email.utils import parseaddr
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.mail import EmailMessage

from accounts.alerts.channels.transport import Outcome, Parcel, Transport
from accounts.alerts.links import open_path, signed_path

if TYPE_CHECKING:
    from aiohttp import ClientSession

FIRST_PERMANENT_CODE = 500
# RFC 3463's code for a mailbox that does not exist. A bare 550 can also be a fault of our own.
NO_SUCH_MAILBOX = b"5.1.1"


def write_mail(parcel: Parcel) -> EmailMessage:
    alert, site = parcel.alert, settings.SITE_URL
    unsubscribe = site + signed_path("unsubscribe", alert.subscriber_id)
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    return EmailMessage(
        subject=" ".join(alert.title.split()),
        body=f"{alert.text}\n\nOpen: {site}{open_path(alert)}\n\nUnsubscribe: {unsubscribe}\n",
        to=[alert.subscriber.user.email],
        headers={
            "Message-ID": f"<{alert.pk.hex}@{domain}>",  # The same, should it be sent twice.
            "List-Unsubscribe": f"<{unsubscribe}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            "Auto-Submitted": "auto-generated",
            "Importance": "high" if alert.urgent else "normal",
        },
    )


async def send(parcel: Parcel, http: "ClientSession") -> Outcome:
    try:
        await asyncio.to_thread(write_mail(parcel).send)
    except smtplib.SMTPRecipientsRefused as error:
        [(code, reply)] = error.recipients.values()
        may_retry, is_dead = code < FIRST_PERMANENT_CODE, reply.startswith(NO_SUCH_MAILBOX)
        return Outcome(f"SMTP {code}", may_retry=may_retry, channel_is_dead=is_dead)
    except smtplib.SMTPResponseException as error:
        return Outcome(f"SMTP {error.smtp_code}", may_retry=error.smtp_code < FIRST_PERMANENT_CODE)
    return Outcome()


TRANSPORT = Transport(send, at_once=5, lease=timedelta(minutes=2))
