"""The model's Markdown as inert HTML. Nothing else may mark text as safe.

An answer can repeat a stranger's words, so it may neither run anything nor carry the chat out in
the address of an image or a link.
"""

import re

import nh3
import pyromark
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


def listed_links_only(tag: str, attribute: str, value: str) -> str | None:
    return None if attribute == "href" and not LISTED_LINK.fullmatch(value) else value


parser = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)
cleaner = nh3.Cleaner(
    tags={"p", "br", "hr", "h3", "blockquote", "pre", "code", "em", "strong", "a"}
    | {"ul", "ol", "li", "div", "table", "thead", "tbody", "tr", "th", "td"},
    attributes={
        "a": {"href"},
        "ol": {"start"},
        "div": {"class", "tabindex", "role", "aria-label"},
        **{tag: {"class"} for tag in ("table", "th", "td")},
    },
    attribute_filter=listed_links_only,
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


def render_unfinished(text: str) -> SafeString:
    """An answer in mid-stream, whose last bold words would otherwise show their asterisks."""
    text = text.rstrip("* \n")
    is_open = text.count("**", text.rfind("\n") + 1) % 2
    return render_markdown(f"{text}**" if is_open else text)


def inert_source(text: str) -> str:
    """Markdown that is as harmless in somebody else's viewer as it is on our page."""
    text = text.replace("<", "&lt;").replace("![", "!&#91;")
    return re.sub(rf"\](?=[(:])(?!\({LISTED_LINK.pattern}\))", "&#93;", text)
