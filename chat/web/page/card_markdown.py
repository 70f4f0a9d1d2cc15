"""A card as Markdown, converted from its HTML so that the two cannot differ."""

import re

from bs4 import BeautifulSoup
from markdownify import ATX, MarkdownConverter

NOT_CONTENT = "svg, [hidden], button.button, button[data-fill]"
# What the stylesheet shows with an arrow or a smaller face, as text before and after.
AFFIXES = {".up": ("▲", ""), ".down": ("▼", ""), ".pill, * + small, th > small": ("(", ")")}
# The stylesheet sets these apart from their neighbours, with no space in the HTML.
SPACED = "span, small, b, abbr, bdi"


class CardConverter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        """A team's name must not become emphasis, or split a table's cell."""
        return re.sub(r"([\\`*_|\[])", r"\\\1", text)


def convert_card(html: str) -> str:
    card = BeautifulSoup(" ".join(html.split()), "html.parser")
    for element in card.select(NOT_CONTENT):
        element.extract()
    for selector, (before, after) in AFFIXES.items():
        for element in filter(lambda element: element.text.strip(), card.select(selector)):
            element.insert(0, before)
            element.append(after)
    for element in card.select(SPACED):
        if element.previous_sibling and not element.previous_sibling.text.endswith((" ", "(")):
            element.insert_before(" ")
    for term in card.select("dt"):
        term.append(": ")
    for element in card.select("dt, dd"):
        element.unwrap()
    for element in card.select("button, summary"):
        element.name = "p"
    text = CardConverter(heading_style=ATX, bullets="-").convert_soup(card)
    return re.sub(r"(?m)(?<=[( ]) +(?=\S)| +(?=\)|$)", "", text).strip()
