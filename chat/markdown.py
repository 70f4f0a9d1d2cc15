"""The model's Markdown as inert HTML. Nothing else may mark text as safe.

An answer can repeat a stranger's words, so it may neither run anything nor carry the chat out in
the address of an image or a link.
"""

import re
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import nh3
import pyromark
from django.utils.html import format_html
from django.utils.safestring import SafeString

# Without a query, which an open redirect would need.
LISTED_LINK = re.compile(r"https://(?:fantasy\.|www\.)?premierleague\.com(?:/[A-Za-z0-9/_.-]*)?")
# A Unicode noncharacter stands in for "<" while parsing, so the parser never sees raw HTML.
LESS_THAN = "\ufdd0"
# The parser's own tags are then harmless, but for those whose attributes come from the text.
TEXT_IN_ATTRIBUTE = re.compile(r"<(?:a|img|code) ")
HEADING = re.compile(r"<(/?)h[124-6]>")
TABLE_MARKUP = {
    "<table>": '<div class="scroll" tabindex="0" role="group" aria-label="Table">'
    '<table class="table">',
    "</table>": "</table></div>",
    ' style="text-align: left">': ">",
    ' style="text-align: center">': ">",
    ' style="text-align: right">': ' class="num">',
}
# A figure is carried through the parser by a tag of letters after its first digit. There it
# cannot change what is bold, and no answer can guess it.
TAG = secrets.token_hex(8)
LOOSE_TAG = re.compile(rf"{TAG}\d+z")
NOT_FOUND = "Not found in what was looked up. Check it before you act on it."

Figure = Mapping[str, Any]


def filter_links(tag: str, attribute: str, value: str) -> str | None:
    return None if attribute == "href" and not LISTED_LINK.fullmatch(value) else value


parser = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)
cleaner = nh3.Cleaner(
    tags={"p", "br", "hr", "h3", "blockquote", "pre", "code", "em", "strong", "a"}
    | {"ul", "ol", "li", "div", "table", "thead", "tbody", "tr", "th", "td"},
    attributes={
        "*": set(),
        "a": {"href"},
        "ol": {"start"},
        "div": {"class", "tabindex", "role", "aria-label"},
        **{tag: {"class"} for tag in ("table", "th", "td")},
    },
    attribute_filter=filter_links,
    set_tag_attribute_values={"a": {"target": "_blank"}},
)


def render_markdown(text: str) -> SafeString:
    html = parser.html(text.replace("<", LESS_THAN)).replace(LESS_THAN, "&lt;")
    if "<h" in html:
        html = HEADING.sub(r"<\1h3>", html)  # The question above is the h2.
    if "<table>" in html:
        for plain, ours in TABLE_MARKUP.items():
            html = html.replace(plain, ours)
    # Cleaning costs ten times the parse, and an answer is drawn twenty times a second.
    return SafeString(cleaner.clean(html) if TEXT_IN_ATTRIBUTE.search(html) else html)


def render_checked(text: str, figures: Sequence[Figure]) -> SafeString:
    """A finished answer, with each figure marked as checked or as not found."""
    tagged = [
        re.sub(r"(?<=[^\W_])", f"{TAG}{index}z", figure["text"], count=1)
        for index, figure in enumerate(figures)
    ]
    gaps = zip(
        [0, *(figure["end"] for figure in figures)],
        [*(f["start"] for f in figures), None],
        strict=True,
    )
    html = render_markdown(
        "".join(text[a:b] + tag for (a, b), tag in zip(gaps, [*tagged, ""], strict=True))
    )
    pieces, done = [], 0
    for figure, stand_in in zip(figures, tagged, strict=True):
        if (start := html.find(stand_in, done)) >= 0:  # One pass, however many figures there are.
            pieces += [html[done:start], render_figure(figure)]
            done = start + len(stand_in)
    return SafeString(LOOSE_TAG.sub("", "".join([*pieces, html[done:]])))


def render_figure(figure: Figure) -> SafeString:
    # Not a <button>, which would let a full stop wrap to the next line.
    markup = '<span class="figure {}" role="button" tabindex="0" data-source="{}">{}</span>'
    if figure["checked"]:
        return format_html(markup, "checked", figure["source"], figure["text"])
    return format_html(markup, "unchecked", figure["source"] or NOT_FOUND, figure["text"])


def render_unfinished(text: str) -> SafeString:
    """An answer in mid-stream, whose last bold words would otherwise show their asterisks."""
    text = text.rstrip("* \n")
    is_open = text.count("**", text.rfind("\n") + 1) % 2
    return render_markdown(f"{text}**" if is_open else text)


def escape_source(text: str) -> str:
    """Markdown that is as harmless in somebody else's viewer as it is on our page."""
    text = text.replace("<", "&lt;").replace("![", "!&#91;")
    return re.sub(rf"\](?=[(:])(?!\({LISTED_LINK.pattern}\))", "&#93;", text)
