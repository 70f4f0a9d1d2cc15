"""The list of chats, and what can be done to one."""

import json
import re
from html import unescape

import pytest
from bs4 import BeautifulSoup

from accounts.models import User
from chat.models import AgentRun, Conversation
from chat.runs.follow import finished
from chat.runs.start import ask
from chat.tools.calls import Call
from chat.web.page.card_markdown import convert_card
from tests.page.chats import address_of, store_chat
from tests.plugins.claude import happened
from tests.plugins.tools import card_html
from tests.releases.record_cards import find_shown_values, find_values
from tests.releases.test_cards import STORED


def questions_in(response):
    return re.findall(r'<h2 class="question">(.*?)</h2>', response.text)


def next_address(response, label):
    found = re.search(rf'hx-get="([^"]+)"[^>]*>{label}', response.text)
    return found and unescape(found[1])


def test_a_long_chat_opens_at_its_end_and_gives_back_every_turn(signed_in, alice):
    asked = [f"Q{number}" for number in range(25)]
    page = signed_in.get(address_of(store_chat(alice, *asked)[0]))
    shown = questions_in(page)
    assert shown == asked[-10:]
    while address := next_address(page, "Show earlier"):
        shown = questions_in(page := signed_in.get(address)) + shown
    assert shown == asked


def test_a_turn_that_search_found_is_shown_however_far_back(signed_in, alice):
    runs = store_chat(alice, *[f"Q{number}" for number in range(15)])
    page = signed_in.get(address_of(runs[0]), {"turn": runs[0].pk})
    assert questions_in(page) == ["Q0", *[f"Q{number}" for number in range(5, 15)]]
    between = signed_in.get(next_address(page, "Show earlier"))
    assert questions_in(between) == ["Q1", "Q2", "Q3", "Q4"]


def test_the_list_gives_back_every_chat_the_latest_first(signed_in, alice):
    for number in range(45):
        Conversation.objects.create(user=alice, title=f"Chat {number}")
    address, titles = "/", []
    while address:
        page = signed_in.get(address)
        titles += re.findall(r">Chat (\d+)</a>", page.text)
        address = next_address(page, "Show older")
    assert titles == [str(number) for number in reversed(range(45))]


@pytest.mark.parametrize(
    ("typed", "title"),
    [("  Wildcard \n plan ", "Wildcard plan"), (" ", None), ("x" * 81, None), ("a\0b", None)],
)
def test_a_title_is_tidied_or_refused(signed_in, alice, typed, title):
    [run] = store_chat(alice, "Who?", title="Before")
    page = signed_in.post(address_of(run, "rename/"), {"title": typed}, follow=True)
    assert Conversation.objects.get().title == (title or "Before")
    assert ("A title needs 1 to 80 characters" in page.text) == (title is None)


async def test_deleting_a_chat_stops_its_answer(async_client, alice, demo, claude):
    script = claude.will_say("One two", hold_after=1)
    run = await ask(alice, "Well?")
    await happened(script.holding)
    await async_client.aforce_login(alice)
    await async_client.post(address_of(run, "delete/"))
    await happened(script.hung_up)
    await finished(run)
    assert (await async_client.get(address_of(run))).status_code == 404


def test_a_rating_can_be_given_changed_and_taken_back(signed_in, alice):
    [run] = store_chat(alice, "Who?")
    for posted, stored in [("1", 1), ("-1", -1), ("7", -1), ("", None)]:
        response = signed_in.post(f"/runs/{run.pk}/rating/", {"rating": posted})
        assert response.status_code == (400 if posted == "7" else 200)
        assert AgentRun.objects.get().rating == stored


def test_the_trace_has_every_call_with_its_round_arguments_and_result(signed_in, alice):
    calls = [
        Call("get_players", {"names": ["Ada"]}, result={"price": 5.5, "card": {"x": "drawing"}}),
        Call("get_teams", round=2, error="No such club."),
    ]
    [run] = store_chat(alice, {"trace": [vars(call) for call in calls]})
    text = unescape(signed_in.get(f"/runs/{run.pk}/trace/").text)
    for part in ("get_players", "Round 0", '"Ada"', '"price": 5.5', "Round 2", "No such club."):
        assert part in text
    assert "drawing" not in text


def test_a_card_that_cannot_be_drawn_costs_only_itself(signed_in, alice):
    [run] = store_chat(alice, {"trace": [vars(Call("a_tool_since_removed", result={}))]})
    page = signed_in.get(address_of(run))
    assert "could not be drawn" in page.text
    assert "An answer." in page.text


def test_a_chat_exports_as_markdown_and_json(signed_in, alice):
    figure = {"text": "9", "start": 8, "end": 9, "checked": False, "source": "", "tool": ""}
    call = Call("get_players", {"names": ["Ada"]}, result={"price": 5.5}, background=True)
    turn = {"question": "Ada?\nOr Bo?", "answer": "**Ada**, 9 goals", "figures": [figure]}
    runs = store_chat(
        alice, {"replaced": True}, turn | {"trace": [vars(call)]}, title='Ødegaard\'s "plan"'
    )
    markdown = signed_in.get(address_of(runs[0], "export.md"))
    assert markdown["Content-Disposition"] == 'attachment; filename="odegaards-plan.md"'
    assert markdown.text.split("\n\n") == [
        '# Ødegaard\'s "plan"',
        "> Ada?\n> Or Bo?",
        "**Ada**, 9 goals",
        "_Not found in the data: 9_",
        "_Looked up: `get_players`_\n",
    ]
    [exported] = json.loads(signed_in.get(address_of(runs[0], "export.json")).text)["turns"]
    assert exported.items() >= turn.items()
    assert exported["tool_calls"][0]["result"] == {"price": 5.5}


@pytest.mark.parametrize(("call", "shown"), STORED)
def test_a_card_as_markdown_has_its_names_and_numbers(call, shown):
    card = BeautifulSoup(html := card_html(call), "html.parser")
    for control in card.select("svg, .button"):
        control.extract()
    assert {*shown} & find_shown_values(str(card)) <= find_values(convert_card(html))


async def test_an_export_holds_the_cards_that_answered(async_client, alice, demo, answered):
    table = await answered("/table")
    refused = await answered("/live gw38", after=table)
    await async_client.aforce_login(alice)
    text = (await async_client.get(address_of(table, "export.md"))).text
    assert "_As of " in text
    assert all(re.search(rf"(?m)^\|.*{club.name}.*\|$", text) for club in demo.clubs.values())
    assert refused.calls[0].error in text


def test_an_exported_card_says_which_way_a_rank_moved():
    assert convert_card('<b>4</b><small><span class="down">1</span></small>') == "**4** (▼1)"


def test_a_name_on_an_exported_card_stays_text():
    html = "<table><tr><th>Team</th></tr><tr><td>*a* | [b](c)</td></tr></table>"
    assert convert_card(html).endswith(r"| \*a\* \| \[b](c) |")


def test_each_form_of_a_chat_can_be_sent_twice(signed_in, alice):
    [run] = store_chat(alice, "Who?")
    for address, fields, status in [
        (f"/runs/{run.pk}/rating/", {"rating": 1}, 200),
        (address_of(run, "rename/"), {"title": "New"}, 302),
        (address_of(run, "delete/"), {}, 302),
    ]:
        assert [signed_in.post(address, fields).status_code for _ in range(2)] == [status] * 2
    assert not Conversation.objects.exists()


@pytest.mark.parametrize("rest", ["?turn=7", "turns/", "turns/?before=%00"])
def test_a_malformed_address_is_a_bad_request(signed_in, alice, rest):
    assert signed_in.get(address_of(store_chat(alice, "Who?")[0], rest)).status_code == 400


def test_without_data_the_page_says_so_and_names_the_demo(client, alice):
    client.force_login(alice)
    text = client.get("/").text
    assert "No FPL data yet" in text
    assert "make demo" in text


@pytest.mark.parametrize("address", ["/", "/account/", "/search/", "/missing/", "/accounts/login/"])
def test_every_page_is_labelled_in_the_demo_and_has_a_strict_csp(signed_in, address):
    if "login" in address:
        User.objects.update(is_active=False)
    page = signed_in.get(address)
    assert "a fictional season" in page.text
    assert page.text.count("<h1") == 1
    policy = dict(part.split(" ", 1) for part in page["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == "'self'"
    assert policy["frame-ancestors"] == policy["base-uri"] == "'none'"
    assert set(" ".join(policy.values()).split()) <= {"'self'", "'none'", "data:"}
