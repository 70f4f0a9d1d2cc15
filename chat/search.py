"""Finding a user's chats by the words of their titles, questions, answers and cards."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.contrib.postgres.search import SearchQueryField
from django.db.models import BooleanField, Func, Q, Value
from django.db.models.functions import Cast

from accounts.models import User
from chat.models import TITLE_LENGTH, AgentRun, Conversation
from chat.search_index import (
    WORD,
    build_search_vector,
    find_card_texts,
    list_spellings,
    parse_query,
)
from chat.tools.registry import Json

HITS_PER_PAGE = 20
WORDS_AROUND = 8

Excerpt = list[tuple[str, bool]]  # Pieces of text, and whether each is a match.


@dataclass(frozen=True)
class SearchHit:
    conversation_id: UUID
    run_id: UUID | None  # None if only the title matched.
    title: str
    excerpt: Excerpt
    at: datetime


@dataclass(frozen=True)
class SearchResults:
    hits: list[SearchHit]
    more_before: datetime | None


def search(user: User, text: str, before: datetime | None = None) -> SearchResults:
    """Turns and titles that have every word, or a longer one that starts so, newest first."""
    if not (words := parse_query(text)):
        return SearchResults([], None)
    hits = find_turns(user, words, before) + find_titles(user, words, before)
    hits.sort(key=lambda hit: hit.at, reverse=True)
    page = hits[:HITS_PER_PAGE]
    # A title is at first its chat's opening question, and would be found twice.
    by_turn = {hit.conversation_id for hit in page if hit.run_id}
    shown = [hit for hit in page if hit.run_id or hit.conversation_id not in by_turn]
    return SearchResults(shown, page[-1].at if len(hits) > HITS_PER_PAGE else None)


def match_words(user: User, words: Iterable[str], operator: str = "&") -> Q:
    query = operator.join(f"'{user.pk}_{word}':*" for word in words)
    sides = build_search_vector(), Cast(Value(query), SearchQueryField())
    return Q(
        Func(*sides, arg_joiner=" @@ ", template="%(expressions)s", output_field=BooleanField())
    )


def match_turns(user: User, words: list[str]) -> Q:
    """Turns that have every word, or all those that their chat's title lacks."""
    matches = match_words(user, words)
    if len(words) == 1:
        return matches
    chats_lacking = defaultdict(list)
    titled = Conversation.objects.filter(match_words(user, words, "|")).order_by()
    for chat_id, title_words in titled.values_list("pk", "words"):
        if lacking := tuple(word for word in words if f" {word}" not in f" {title_words}"):
            chats_lacking[lacking].append(chat_id)
    for lacking, chat_ids in chats_lacking.items():
        matches |= match_words(user, lacking) & Q(conversation__in=chat_ids)
    return matches


def find_turns(user: User, words: list[str], before: datetime | None) -> list[SearchHit]:
    # Ordered by a column with no index, so that the index of words is the only one on offer.
    found = AgentRun.objects.shown().filter(match_turns(user, words), finished_at__isnull=False)
    found = found.filter(Q(finished_at__lt=before) if before else Q()).order_by("-finished_at")
    runs = AgentRun.objects.owned_by(user).filter(pk__in=found.values("pk")[: HITS_PER_PAGE + 1])
    rows = runs.values_list(
        "conversation", "pk", "conversation__title", "question", "answer", "trace", "finished_at"
    )
    return [
        SearchHit(chat_id, run_id, title, make_excerpt(question, answer, trace, words), at)
        for chat_id, run_id, title, question, answer, trace, at in rows
        if at
    ]


def find_titles(user: User, words: list[str], before: datetime | None) -> list[SearchHit]:
    found = Conversation.objects.filter(match_words(user, words))
    found = found.filter(Q(created_at__lt=before) if before else Q()).order_by("-created_at")
    chats = Conversation.objects.owned_by(user).filter(
        pk__in=found.values("pk")[: HITS_PER_PAGE + 1]
    )
    return [SearchHit(chat.pk, None, chat.title, [], chat.created_at) for chat in chats]


def make_excerpt(question: str, answer: str, trace: list[Json], words: list[str]) -> Excerpt:
    if excerpt := mark_matches(answer, words) or mark_matches(question, words):
        return excerpt
    on_cards = (mark_matches(text, words) for text in find_card_texts(trace))
    return [(f"{question[:TITLE_LENGTH]} · ", False), *next(filter(None, on_cards), [])]


def mark_matches(text: str, words: list[str]) -> Excerpt:
    """The words round the text's first match, if it has one."""
    starts = tuple(words)
    marked = [
        (piece, any(spelling.startswith(starts) for spelling in list_spellings(piece)))
        for piece in WORD.split(re.sub(r"[\s*#|`]+", " ", text))
    ]
    first = next((index for index, (_, is_match) in enumerate(marked) if is_match), None)
    if first is None:
        return []
    start, end = max(0, first - 2 * WORDS_AROUND), first + 4 * WORDS_AROUND
    ellipsis = [("…", False)]
    return ellipsis * (start > 0) + marked[start:end] + ellipsis * (end < len(marked))
