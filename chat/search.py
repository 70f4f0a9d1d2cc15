"""Finding a user's chats by the words of their titles, questions and answers."""

import re
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from anyascii import anyascii
from django.contrib.postgres.search import SearchQueryField
from django.db import connection
from django.db.models import BooleanField, Func, Q, Value
from django.db.models.functions import Cast
from django.db.models.sql import Query

from accounts.models import User
from chat.models import AgentRun, Conversation
from chat.search_index import folded, run_words, title_words

HITS_PER_PAGE = 20
WORDS_AROUND = 8
WORD_LENGTH = 40

Excerpt = list[tuple[str, bool]]  # Pieces of text, and whether each is a match.


@dataclass(frozen=True)
class Hit:
    conversation_id: UUID
    run_id: UUID | None  # None if only the title matched.
    title: str
    excerpt: Excerpt
    at: datetime


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    more_before: datetime | None


def search(user: User, text: str, before: datetime | None = None) -> Results:
    """Turns and titles that have every word, or a longer one that starts so, newest first."""
    if not (words := words_of(text)):
        return Results([], None)
    hits = turn_hits(user, words, before) + title_hits(user, words, before)
    hits.sort(key=lambda hit: hit.at, reverse=True)
    page = hits[:HITS_PER_PAGE]
    # A title is at first its chat's opening question, and would be found twice.
    by_turn = {hit.conversation_id for hit in page if hit.run_id}
    shown = [hit for hit in page if hit.run_id or hit.conversation_id not in by_turn]
    return Results(shown, page[-1].at if len(hits) > HITS_PER_PAGE else None)


def words_of(text: str) -> list[str]:
    query = Query(None)
    query.add_annotation(folded(Value(text)), "words")
    [[words]] = query.get_compiler(connection=connection).results_iter()
    return [word[:WORD_LENGTH] for word in words.split()]


def has_all(indexed: Cast, user: User, words: list[str]) -> Func:
    wanted = Cast(Value(" & ".join(f"'{user.pk}_{word}':*" for word in words)), SearchQueryField())
    return Func(
        indexed, wanted, arg_joiner=" @@ ", template="%(expressions)s", output_field=BooleanField()
    )


def turn_hits(user: User, words: list[str], before: datetime | None) -> list[Hit]:
    matches = has_all(run_words(), user, words)
    # Ordered by a column with no index, so that the index of words is the only one on offer.
    found = AgentRun.objects.shown().filter(matches, finished_at__isnull=False)
    found = found.filter(Q(finished_at__lt=before) if before else Q()).order_by("-finished_at")
    runs = AgentRun.objects.owned_by(user).filter(pk__in=found.values("pk")[: HITS_PER_PAGE + 1])
    rows = runs.values_list(
        "conversation", "pk", "conversation__title", "question", "answer", "finished_at"
    )
    return [
        Hit(conversation_id, run_id, title, excerpt([answer, question], words), at)
        for conversation_id, run_id, title, question, answer, at in rows
        if at
    ]


def title_hits(user: User, words: list[str], before: datetime | None) -> list[Hit]:
    found = Conversation.objects.filter(has_all(title_words(), user, words))
    found = found.filter(Q(created_at__lt=before) if before else Q()).order_by("-created_at")
    chats = Conversation.objects.owned_by(user).filter(
        pk__in=found.values("pk")[: HITS_PER_PAGE + 1]
    )
    return [Hit(chat.pk, None, chat.title, [], chat.created_at) for chat in chats]


def excerpt(texts: list[str], words: list[str]) -> Excerpt:
    """The words round the first match in the first text that has one."""
    starts = tuple(anyascii(word).lower() for word in words)
    for text in texts:
        pieces = re.split(r"(\w+)", re.sub(r"[\s*#|`]+", " ", text))
        marked = [(piece, anyascii(piece).lower().startswith(starts)) for piece in pieces]
        first = next((place for place, (_, is_match) in enumerate(marked) if is_match), None)
        if first is not None:
            start, end = max(0, first - 2 * WORDS_AROUND), first + 4 * WORDS_AROUND
            ellipsis = [("…", False)]
            return ellipsis * (start > 0) + marked[start:end] + ellipsis * (end < len(marked))
    return []
