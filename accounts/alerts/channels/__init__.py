"""The ways to reach a user. The list in the app needs no transport."""

from django.conf import settings

from accounts.alerts.channels import mail, ntfy, push
from accounts.mail import is_mail_printed
from accounts.models import ChannelKind

TRANSPORTS = {
    ChannelKind.NTFY: ntfy.TRANSPORT,
    ChannelKind.PUSH: push.TRANSPORT,
    ChannelKind.EMAIL: mail.TRANSPORT,
}


def describe_unavailable(kind: ChannelKind) -> str | None:
    """Why this site cannot offer the channel; None if it can."""
    if kind == ChannelKind.NTFY and not settings.NTFY_URL:
        return "The demo sends nothing through ntfy unless FPLCHAT_NTFY_URL names a server."
    if kind == ChannelKind.EMAIL and is_mail_printed():
        return "This site has no mail server. Its operator can name one in EMAIL_URL."
    return None
