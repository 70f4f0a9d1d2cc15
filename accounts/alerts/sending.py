"""Emptying the outbox. Each channel has a loop of its own, so a slow one holds up no other."""

import asyncio

import aiohttp
import structlog

from accounts.alerts.channels import TRANSPORTS
from accounts.alerts.channels.transport import Outcome, Parcel, Transport
from accounts.alerts.outbox import claim, settle
from accounts.models import ChannelKind
from fpldata.connections import db_sync_to_async

log = structlog.get_logger(__name__)

HTTP_TIMEOUT = aiohttp.ClientTimeout(total=10)


async def send_due() -> None:
    async with aiohttp.ClientSession(timeout=HTTP_TIMEOUT) as http:
        await asyncio.gather(*(drain(kind, each, http) for kind, each in TRANSPORTS.items()))


async def drain(kind: ChannelKind, transport: Transport, http: aiohttp.ClientSession) -> None:
    take = db_sync_to_async(claim)
    while (parcels := await take(kind, transport.at_once, transport.lease)) is not None:
        outcomes = await asyncio.gather(*(attempt(transport, each, http) for each in parcels))
        await db_sync_to_async(settle)(list(zip(parcels, outcomes, strict=True)))
        if outcomes and all(outcome.may_retry for outcome in outcomes):
            log.warning("alerts were not sent", channel=kind.value, error=outcomes[0].error)
            return  # The service is down or has had enough. The rest can wait for the next round.


async def attempt(transport: Transport, parcel: Parcel, http: aiohttp.ClientSession) -> Outcome:
    """An error is stored by its class alone, as its text can quote a topic or an address."""
    try:
        return await transport.send(parcel, http)
    except (aiohttp.ClientConnectorError, ConnectionRefusedError) as error:
        return Outcome(type(error).__name__, may_retry=True)
    except (aiohttp.ClientError, OSError) as error:
        return Outcome(type(error).__name__, may_retry=True, may_have_arrived=True)
    except Exception as error:
        log.exception("an alert could not be sent", channel=parcel.channel.kind)
        return Outcome(type(error).__name__)
