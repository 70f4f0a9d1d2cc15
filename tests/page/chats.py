"""Finished chats, written straight to the database."""

from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from chat.models import AgentRun, Conversation, RunStatus


def store_chat(user, *turns, title="A chat"):
    """Each turn is a question, or a run's fields. Returns the runs."""
    conversation = Conversation.objects.create(user=user, title=title)
    runs = []
    for place, turn in enumerate(turns):
        at = timezone.now() - timedelta(milliseconds=len(turns) - place)
        fields = {"answer": "An answer.", "status": RunStatus.DONE, "key": uuid4().hex}
        fields |= {"created_at": at, "finished_at": at, "lease_until": at}
        fields |= {"question": turn} if isinstance(turn, str) else {"question": "Who?"} | turn
        runs.append(AgentRun(user=user, conversation=conversation, **fields))
    return AgentRun.objects.bulk_create(runs)


def address_of(run, rest=""):
    return f"/chats/{run.conversation_id}/{rest}"
