"""ntfy (https://docs.ntfy.sh/publish/). Messages go as JSON, so no name is ever in a header."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from django.conf import settings

from accounts.alerts.channels.transport import Outcome, Parcel, Transport, read_outcome
from accounts.alerts.links import open_path, signed_path

if TYPE_CHECKING:
    from aiohttp import ClientSession

DEFAULT_PRIORITY, MAX_PRIORITY = 3, 5


def public_url() -> str:
    """The server as users are told of it: without the password that we publish with."""
    parts = urlsplit(settings.NTFY_URL)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


async def send(parcel: Parcel, http: "ClientSession") -> Outcome:
    if parcel.delivery.may_have_arrived and await has_arrived(parcel, http):
        return Outcome()
    alert = parcel.alert
    mute_url = settings.SITE_URL + signed_path("mute", alert.subscriber_id)
    message = {
        "topic": parcel.channel.address,
        "title": alert.title,
        "message": alert.text,
        "priority": MAX_PRIORITY if alert.urgent else DEFAULT_PRIORITY,
        "click": settings.SITE_URL + open_path(alert),
        "actions": [{"action": "http", "label": "Mute alerts", "url": mute_url, "clear": True}],
        "sequence_id": alert.pk.hex,  # Should it be sent twice, the second replaces the first.
    }
    async with http.post(f"{settings.NTFY_URL}/", json=message, allow_redirects=False) as response:
        await response.read()
        return read_outcome(response)


async def has_arrived(parcel: Parcel, http: "ClientSession") -> bool:
    """Whether the topic's cached messages include this one, whose link holds its id."""
    url = f"{settings.NTFY_URL}/{parcel.channel.address}/json?poll=1"
    async with http.get(url, allow_redirects=False) as response:
        return response.ok and str(parcel.alert.pk).encode() in await response.read()


TRANSPORT = Transport(send)
