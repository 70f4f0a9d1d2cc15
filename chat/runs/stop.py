from contextlib import suppress

from django.db import Error as DatabaseError
from django.db import transaction

from chat.models import AgentRun, Conversation
from chat.runs.relay import announce_stop
from chat.runs.replace import settle_retry
from chat.runs.runner import this_runner
from fpldata.connections import db_sync_to_async


async def request_stop(run: AgentRun) -> None:
    """Stop a run wherever it is. Its followers see it end."""
    if run.pk in this_runner().executions:
        this_runner().stop(run.pk)
        return
    await announce_stop(run)
    with suppress(DatabaseError):
        await db_sync_to_async(AgentRun.objects.filter(pk=run.pk).live().update)(
            stop_requested=True
        )


@transaction.atomic
def delete_conversation(conversation: Conversation) -> None:
    """What its turns wrote stays, so a retry under way first gives back what it withdrew."""
    for retry in conversation.runs.live().filter(keeps_earlier=True).select_for_update():
        settle_retry(retry)
    conversation.delete()
