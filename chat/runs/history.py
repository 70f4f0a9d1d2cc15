"""What the model may see of a conversation's earlier runs."""

from collections.abc import Iterator
from itertools import takewhile

import msgspec
from django.db.models import Subquery
from django.db.models.functions import Coalesce

from chat.agent.digest import digest_of
from chat.agent.turn import ChatHistory, without_thinking
from chat.models import AgentRun, AgentRunQuerySet
from chat.tools.registry import Json

# About 50,000 tokens. Beyond it a turn costs more, even from the cache, than its past is worth.
COMPACT_AFTER_BYTES = 150_000
MAX_TURNS_BACK = 50


def earlier_turns(run: AgentRun) -> AgentRunQuerySet:
    turns = AgentRun.objects.filter(conversation=run.conversation_id).shown()
    return turns.exclude(pk__in=[run.pk, run.replaces or run.pk])


def load_earlier_results(run: AgentRun) -> Iterator[Json]:
    """Of the chat's latest cards, newest first."""
    for other in earlier_turns(run).only("trace").reverse()[:MAX_TURNS_BACK]:
        yield from (call.result for call in reversed(other.cards) if call.result)


def load_history(run: AgentRun) -> ChatHistory:
    earlier = earlier_turns(run)
    last_compaction = Subquery(earlier.filter(compacted=True).reverse().values("created_at")[:1])
    since = earlier.filter(created_at__gte=Coalesce(last_compaction, "created_at"))
    visible = list(since.only("transcript", "trace", "prefix", "created_at"))
    # Thinking is bound to all that came before it, so one change of prefix voids all until then.
    unchanged = list(takewhile(lambda other: other.prefix == run.prefix, reversed(visible)))
    messages = [
        message if other in unchanged else without_thinking(message)
        for other in visible
        for message in other.transcript
    ]
    # The first message is not counted: after a compaction it holds the digest.
    if len(msgspec.json.encode(messages[1:])) > COMPACT_AFTER_BYTES:
        kept = earlier.exclude(transcript=[]).values_list("question", "answer")
        return ChatHistory(digest=digest_of(list(kept)))
    sent = [other for other in visible if other.transcript]
    calls = [(call, other.created_at) for other in sent for call in other.calls if call.result]
    dates = {call.id: date for call, date in calls}
    return ChatHistory(messages, [call for call, _ in calls], dates=dates)
