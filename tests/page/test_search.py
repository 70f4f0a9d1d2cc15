import pytest

from chat.search import search
from chat.tools.calls import Call
from tests.page.chats import address_of, store_chat


@pytest.fixture
def chats(alice, stranger):
    answer = "**Ødegaard** and João Pedro beat O'Reilly, Gündoğan and Groß at £5.5m."
    store_chat(stranger, {"question": "Who to captain?", "answer": answer})
    store_chat(alice, {"question": "Who to captain?", "answer": answer}, title="Armband")
    store_chat(alice, {"question": "Sell Isak?", "replaced": True}, "Wildcard?", title="Chips")


def titles(user, text):
    return [hit.title for hit in search(user, text).hits]


def test_words_are_found_as_people_type_them(chats, alice):
    for typed in (
        *("captain", "CAPT", "odegaard", "ØDEGAARD", " joao   pedro ", "pedro, joão!"),
        *("oreilly", "o’reilly", "gundogan", "gross", "groß", "£5.5m", "armb", "captain pedro"),
        *("reilly", "O Reilly", "Pedro’s", "joa\u0303o", "armband pedro", "gross arm captain"),
    ):
        assert titles(alice, typed) == ["Armband"], typed


def test_what_is_absent_replaced_or_syntax_finds_nothing(chats, alice):
    for typed in (
        "captain wildcard",
        "chips pedro",
        "isak",
        "'",
        "\\",
        "zz:* | !(",
        "%",
        ".*",
        "🔥",
        "x" * 200,
    ):
        assert titles(alice, typed) == [], typed


def test_an_excerpt_marks_the_match(chats, signed_in):
    assert "<mark>João</mark> Pedro" in signed_in.get("/search/", {"q": "joao"}).text


def test_a_name_that_only_a_card_shows_is_found_and_marked(signed_in, alice):
    shown = Call("rank_players", result={"players": [{"name": "Dewsbury-O'Hall"}]})
    unshown = Call("get_players", result={"players": [{"name": "Isak"}]}, background=True)
    store_chat(alice, {"question": "/top", "trace": [vars(shown), vars(unshown)]}, title="Top")
    for typed in ("dewsbury", "hall", "o'hall", "dewsbury-o'hall", "dewsburyohall"):
        assert titles(alice, typed) == ["Top"], typed
    assert titles(alice, "isak") == []
    assert "<mark>Dewsbury-O&#x27;Hall</mark>" in signed_in.get("/search/", {"q": "hall"}).text


def test_a_renamed_chat_is_found_by_its_new_title_only(signed_in, alice):
    [run] = store_chat(alice, "Who?", title="Before")
    signed_in.post(address_of(run, "rename/"), {"title": "After"})
    assert (titles(alice, "before"), titles(alice, "after")) == ([], ["After"])


def test_older_matches_follow_a_page_at_a_time(alice):
    runs = store_chat(alice, *["Saka?"] * 25)
    first = search(alice, "saka")
    second = search(alice, "saka", first.more_before)
    assert [hit.run_id for hit in first.hits + second.hits] == [run.pk for run in runs[::-1]]
    assert second.more_before is None


@pytest.mark.parametrize(("typed", "why"), [("x" * 201, "at most 200"), ("a\0", "Null char")])
def test_a_bad_query_is_refused_by_name(signed_in, typed, why):
    assert why in signed_in.get("/search/", {"q": typed}).text
