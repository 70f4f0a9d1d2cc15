import re

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.markdown import escape_source, render_checked, render_markdown, render_unfinished
from tests.page import hostile
from tests.page.markup import Markup

PROSE = {"p", "br", "hr", "h3", "blockquote", "pre", "code", "em", "strong", "ul", "li"}
ALLOWED = {
    **{tag: set() for tag in PROSE | {"thead", "tbody", "tr"}},
    **{tag: {"class"} for tag in ("table", "th", "td")},
    "a": {"href", "target", "rel"},
    "ol": {"start"},
    "div": {"class", "tabindex", "role", "aria-label"},
}
OUR_LINK = re.compile(r"https://(fantasy\.|www\.)?premierleague\.com(/[\w/.-]*)?")
PIECES = [
    *re.findall(r"\w+|\W", hostile.ANSWER),
    *hostile.ANSWER.splitlines(keepends=True),
    *["**", "](", "]:", "![", "\\", "\n\n", "# ", "> ", "1. ", "    ", "\ufdd0", "\0", "&#xfdd0;"],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)


def assert_inert(html):
    for tag, attributes in Markup(html).elements:
        assert attributes.keys() <= ALLOWED[tag]
        assert attributes.get("class", "num") in {"num", "table", "scroll"}
        assert "href" not in attributes or OUR_LINK.fullmatch(attributes["href"])


def assert_inert_elsewhere(markdown):
    """In a viewer that passes HTML and shows images, as most do."""
    for tag, attributes in Markup(pyromark.html(markdown)).elements:
        assert tag in PROSE | {"a", "ol", "h1", "h2", "h4", "h5", "h6"}
        assert tag != "a" or OUR_LINK.fullmatch(attributes["href"])


def test_every_prefix_of_a_hostile_answer_is_inert():
    for length in range(len(hostile.ANSWER) + 1):
        assert_inert(render_unfinished(hostile.ANSWER[:length]))
        assert_inert(render_markdown(hostile.ANSWER[:length]))


@seeded
@given(texts)
def test_any_text_is_inert_on_the_page_and_in_an_export(text):
    assert_inert(render_markdown(text))
    assert_inert(render_unfinished(text))
    assert_inert_elsewhere(escape_source(text))


@seeded
@given(texts)
def test_any_text_closes_every_element_that_it_opens(text):
    html = render_markdown(text)
    opened = [tag for tag in re.findall(r"<(\w+)", html) if tag not in {"br", "hr"}]
    assert sorted(opened) == sorted(re.findall(r"</(\w+)", html))


@seeded
@given(st.lists(st.from_regex(r"[a-zé£][\w<>%'\",.]{0,8}[a-z]", fullmatch=True), min_size=1))
def test_no_plain_word_is_lost(words):
    text = " ".join(words).replace("_", "")
    assert Markup(render_markdown(text)).text.strip() == text


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**Roll** it", "<p><strong>Roll</strong> it</p>"),
        ("# Verdict", "<h3>Verdict</h3>"),
        ("price <5.0 and form >4", "<p>price &lt;5.0 and form &gt;4</p>"),
        ("`a<b`", "<p><code>a&lt;b</code></p>"),
        ("~5 pts, or ~6", "<p>~5 pts, or ~6</p>"),
    ],
)
def test_ordinary_answers_read_as_written(text, html):
    assert render_markdown(text).strip() == html


def test_a_table_scrolls_and_aligns_without_a_style_attribute():
    html = render_markdown("| Name | Pts |\n|:--|--:|\n| Ada | 9 |")
    assert html.startswith('<div class="scroll"')
    assert '<td>Ada</td><td class="num">9</td>' in html


def test_only_listed_links_lead_anywhere():
    html = render_markdown(
        "[a](https://fantasy.premierleague.com/transfers) [b](https://b.example)"
    )
    links = [attributes.get("href") for tag, attributes in Markup(html).elements if tag == "a"]
    assert links == ["https://fantasy.premierleague.com/transfers", None]


@pytest.mark.parametrize("text", ["**Captain Ada", "**Captain Ada*", "**Captain Ada ", "Go **"])
def test_bold_words_in_mid_stream_show_no_asterisks(text):
    assert "*" not in render_unfinished(text)


def figures_in(text, source="Ada: price 5.5"):
    return [
        {"text": m[0], "start": m.start(), "end": m.end(), "checked": "9" not in m[0]}
        | {"source": "" if "9" in m[0] else source}
        for m in re.finditer(r"[£+]?\d+(?:\.\d+)?[m%]?", text)
    ]


def without_marks(html):
    return re.sub(r"</?span[^>]*>", "", html)


def test_a_checked_figure_carries_its_source_and_one_not_found_says_so():
    text = "🔥 Ada is £5.5m and has 9 goals."
    marks = [a for tag, a in Markup(render_checked(text, figures_in(text))).elements if a]
    assert [(mark["class"], mark["data-source"][:14]) for mark in marks] == [
        ("figure checked", "Ada: price 5.5"),
        ("figure unchecked", "Not found in w"),
    ]


@seeded
@given(st.lists(st.sampled_from([*"*_ (:|<\n", "**", "Ada ", " £5.5m", "22%", "+9", "£4"])))
def test_marking_figures_changes_nothing_else(pieces):
    text = "So " + "".join(pieces)
    html = render_checked(text, figures := figures_in(text))
    assert without_marks(html) == render_markdown(text)
    assert html.count("<span") == len(figures)


@seeded
@given(texts)
def test_a_marked_answer_is_inert_whatever_its_sources_say(text):
    html = render_checked(text, figures_in(text, source=f'"{hostile.NAME}'))
    assert_inert(without_marks(html))
    for tag, attributes in Markup(html).elements:
        assert tag != "span" or attributes.keys() == {"class", "role", "tabindex", "data-source"}
