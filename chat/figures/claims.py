"""Whom each figure of an answer is about, as a reader would take it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from chat.figures.cast import Cast, Mention, Subject
from chat.figures.measures import measures_in
from chat.figures.numbers import Figure, figures_in

Subjects = frozenset[Subject]

SENTENCE = re.compile(r"^[ \t]*\|.*|\S.*?(?:(?<!\b[A-Z])(?<!\bvs)[.!?][*_)]*(?=\s)|$)", re.M)
# A name after one of these may only be passed on the way: "Haaland leads Saka with 197".
PASSING = re.compile(
    r"(?:\b(?:of|than|over|to|for|from|with|against|behind|above|below|or|not|vs?|beats?"
    r"|leads?|trails?|edges?|out\w+s|replaces?|faces?|hosts?|visits?|at)\b\.?|[→>/]"
    r"|\b(?-i:[A-Z])\w+[*)]* and)[ *]*$",
    re.I,
)
TAKES_FIGURE = re.compile(r"[* ]*(?:['’]s|\(|:|,? who\b|,? whose\b)")
GIVES_FIGURE = re.compile(r"[* ]+|[^,.;:()\d]{0,30}\b(?:for|from|of|to)[ *]+")
PAIRS = re.compile(r"[^,.;:()\d]{0,25}?(?:\b(?:vs?|versus|to|against|and)\b\.?|/)[ *+]*")
REFERS_BACK = re.compile(r"\b(?:he|his|him|they|their|both)\b", re.I)


@dataclass(frozen=True)
class Claim:
    figure: Figure
    about: Subjects  # Any of these will do.
    sentence: str


def subjects_of(mentions: Iterable[Mention]) -> Subjects:
    return frozenset().union(*(mention.subjects for mention in mentions))


def kinds_of(subjects: Subjects) -> set[str]:
    return {subject.kind for subject in subjects}


class Answer:
    def __init__(self, text: str, cast: Cast) -> None:
        self.text = text
        self.mentions = cast.mentions_in(text)
        self.named = subjects_of(self.mentions)

    def claims(self) -> Iterator[Claim]:
        figures = list(figures_in(self.text))
        topic: Subjects = frozenset()
        header: list[re.Match[str]] = []
        for sentence in SENTENCE.finditer(self.text):
            inside = [f for f in figures if sentence.start() <= f.start < sentence.end()]
            if sentence[0].lstrip().startswith("|"):
                cells = list(re.compile(r"\|[^|]*").finditer(self.text, *sentence.span()))
                header = header or cells
                yield from (self._in_table(figure, cells, header, topic) for figure in inside)
                continue
            header = []
            yield from self._in_sentence(inside, sentence, topic)
            if named := subjects_of(self._within(*sentence.span())):
                topic = named | {s for s in topic if s.kind not in kinds_of(named)}

    def _within(self, start: int, end: int) -> list[Mention]:
        return [mention for mention in self.mentions if start <= mention.start < end]

    def _in_table(
        self, figure: Figure, row: list[re.Match[str]], header: list[re.Match[str]], topic: Subjects
    ) -> Claim:
        column = sum(cell.end() <= figure.start for cell in row)
        heading = header[min(column, len(header) - 1)]
        spans = [(row[0].start(), row[column].end()), heading.span()]
        about = subjects_of(mention for span in spans for mention in self._within(*span))
        labels = f"{heading[0]} {row[0][0]}"
        figure = replace(figure, measures=figure.measures or measures_in(labels))
        return Claim(figure, about or topic, f"{labels} {row[column][0]}")

    def _in_sentence(
        self, figures: list[Figure], sentence: re.Match[str], topic: Subjects
    ) -> list[Claim]:
        claims = [Claim(f, self._about(f, sentence, topic), sentence[0]) for f in figures]
        for place in range(1, len(claims)):
            first, second = claims[place - 1 : place + 1]
            between = (first.figure.end, second.figure.start)
            if PAIRS.fullmatch(self.text, *between) and not self._within(*between):
                claims[place - 1 : place + 1] = self._paired(first, second, sentence)
        return claims

    def _about(self, figure: Figure, sentence: re.Match[str], topic: Subjects) -> Subjects:
        about: set[Subject] = set()
        settled: set[str] = set()
        for mention in reversed(self._within(sentence.start(), figure.start)):
            about |= {subject for subject in mention.subjects if subject.kind not in settled}
            if self._holds(mention, figure):
                settled |= kinds_of(mention.subjects)
        if REFERS_BACK.search(self.text, sentence.start(), figure.start) or not about:
            topic |= subjects_of(self.mentions[:1])  # The verdict's, whom the reasons return to.
        about |= {subject for subject in topic if subject.kind not in settled}
        for mention in self._within(figure.end, sentence.end())[:1]:
            if not about or GIVES_FIGURE.fullmatch(self.text, figure.end, mention.start):
                about |= mention.subjects
        return frozenset(about)

    def _holds(self, mention: Mention, figure: Figure) -> bool:
        """Whether the figure is this name's and no earlier one's."""
        if not PASSING.search(self.text, max(0, mention.start - 30), mention.start):
            return True
        # In "Haaland, over Saka (5.1), for 7.4", Saka has had his.
        gap = self.text[mention.end : figure.start]
        return bool(TAKES_FIGURE.match(gap)) and ")" not in gap and not re.search(r"\d", gap)

    def _paired(self, first: Claim, second: Claim, sentence: re.Match[str]) -> list[Claim]:
        """ "197 points to 131": one measure, and two subjects in the order they were named."""
        ours, theirs = first.figure.measures, second.figure.measures
        if ours and theirs and ours != theirs:
            return [first, second]
        first = replace(first, figure=replace(first.figure, measures=ours or theirs))
        second = replace(second, figure=replace(second.figure, measures=ours or theirs))
        before = self._within(sentence.start(), first.figure.start)
        players = [mention.subjects for mention in before if "player" in kinds_of(mention.subjects)]
        if len(players) == 2 and players[0] <= first.about:
            return [replace(first, about=first.about - players[1] | players[0]), second]
        return [first, replace(second, about=self.named)]
