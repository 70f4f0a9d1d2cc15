"""A page costs the same however much is stored. benchmarks/pages.py times it at full size."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from chat.models import Conversation
from chat.search import find_titles, find_turns
from tests.page.chats import address_of, store_chat


@pytest.mark.parametrize(
    ("address", "queries"),
    [
        ("/", 4),
        ("/chats/", 3),
        ("{chat}", 5),
        ("/search/?q=saka", 5),
        ("/search/?q=other+saka", 6),
        ("/account/", 8),
    ],
)
def test_queries_and_size_do_not_grow(
    signed_in, alice, django_assert_num_queries, address, queries
):
    sizes = []
    for chats, turns in ((30, 30), (1000, 200)):
        Conversation.objects.bulk_create(
            Conversation(user=alice, title="Other") for _ in range(chats)
        )
        chat = address_of(store_chat(alice, *["Saka?"] * turns, title="Other")[0])
        with django_assert_num_queries(queries):
            sizes.append(len(signed_in.get(address.format(chat=chat)).content))
    assert sizes[1] == pytest.approx(sizes[0], rel=0.01)


@pytest.mark.parametrize(
    ("hits", "index"), [(find_turns, "run_words"), (find_titles, "title_words")]
)
def test_search_reads_an_index_and_only_its_own_matches(alice, stranger, hits, index):
    store_chat(stranger, *["Saka?"] * 1000)
    Conversation.objects.bulk_create(Conversation(user=stranger, title="Saka") for _ in range(1000))
    store_chat(alice, "Saka?", title="Saka?")
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE chat_agentrun, chat_conversation")
        with CaptureQueriesContext(connection) as captured:
            assert len(hits(alice, ["saka"], None)) == 1
        cursor.execute(f"EXPLAIN ANALYZE {captured[0]['sql']}")
        [scan] = [line for (line,) in cursor.fetchall() if f"Scan on {index}" in line]
    assert float(scan.split("rows=")[-1].split()[0]) == 1
