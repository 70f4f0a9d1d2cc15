"""Whom each figure of an answer is about, as a reader would take it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from chat.figures.entities import EntityIndex, EntityMention, Subject
from chat.figures.measures import MONEY, SIGNED, measures_in
from chat.figures.numbers import Figure, figures_in

Subjects = frozenset[Subject]
Spanned = TypeVar("Spanned", Figure, EntityMention)

# A table's row, or a sentence. Each figure is read against the whole of its sentence, so one that
# runs on is cut after 600 characters to keep the cost in proportion to the answer.
SENTENCE = re.compile(
    r"^[ \t]*\|.{0,600}|\S(?:.{0,600}?(?:(?<!\b[A-Z])(?<!\bvs)[.!?][*_)]*(?=\s)|$)|.{600})", re.M
)
# A name after one of these may only be passed on the way: "Haaland leads Saka with 197".
PASSING = re.compile(
    r"(?:\b(?:of|than|over|to|for|from|with|against|behind|above|below|or|not|vs?|beats?"
    r"|leads?|trails?|edges?|out\w+s|replaces?|faces?|hosts?|visits?|at)\b\.?|[→>/]"
    r"|(?:\b(?-i:[A-Z])\w+|\))\** and(?: your)?)[ *]*$",
    re.I,
)
TAKES_FIGURE = re.compile(r"[* ]*(?:['’]s|\(|:|,? who\b|,? whose\b)")
PINS = re.compile(r"[* ]*(?:['’]s|\(|has|costs)[* ]*")
GIVES_FIGURE = re.compile(
    r"[* ]+(?:(?:keeper|defender|midfielder|forward|striker) )?"
    r"|[^,.;:()\d]{0,30}\b(?:for|from|of|to)(?: (?:the|your)(?: \w+)?)?[ *]+"
)
PAIRS = re.compile(r"[^,.;:()\d]{0,25}?(?:\b(?:vs?|versus|to|against|and)\b\.?|/)[ *+]*")
AMONG_OTHERS = re.compile(r"\d.*(?:,|\band|\bagainst|\bvs?) \**$")
CLAUSE_END = re.compile(r"[,;] |[()]")
REFERS_BACK = re.compile(r"\b(?:he|his|him|they|their|both)\b", re.I)
POINTS_AT_SOMEONE = re.compile(rf"{REFERS_BACK.pattern}|\b(?:your?|my|them|one)\b", re.I)
# How the game's rules are worded: "a keeper's goal is worth", "defenders get", "4 for a goal".
EVENT = (
    r"(?:goal|assist|clean sheet|save|(?:yellow|red)(?: card)?|booking|penalty|appearance|defcon"
    r"|(?:defensive )?contribution)"
)
ROLE = r"(?:(?:goal)?keeper|defender|midfielder|forward|striker|player|gk|def|mid|fwd)"
RULE_BEFORE = re.compile(
    rf"(?:\b(?:an?|each|every|any) (?:[\w'’]+ ){{0,2}}(?:{EVENT}|{ROLE})"
    rf"|(?:^|[,;:*-]|\b(?:and|but|as|because|since|while) )[ *]*(?:{ROLE}\S* )?(?:{EVENT}|{ROLE})s)"
    r"\b(?! who| that)[^.;:\d]{0,40}?"
    r"\b(?:worth|earns?|gets?|gives?|scores?|loses?|needs?|counts?|pays?|brings?)\b",
    re.I,
)
RULE_AFTER = re.compile(
    rf"\**(?: (?:points?|pts))?\** (?:per|for (?:an?|each|every)) (?:[\w'’]+ )?{EVENT}\b", re.I
)


@dataclass(frozen=True)
class Claim:
    figure: Figure
    about: Subjects  # Any of these will do.
    nearby: Subjects  # Those it might be compared with.
    sentence: str
    words: str  # The few on each side of it.
    players: Subjects = frozenset()  # Those that its sentence names.
    pinned: bool = False  # As in "Saka (5.1)": his own, and no figure of a whole plan or squad.
    states_a_rule: bool = False  # As in "a goal is worth 6", which no player's 6 points bear out.
    is_impersonal: bool = False  # Neither the answer so far nor the question points at anybody.


def starting_within(spans: list[Spanned], start: int, end: int) -> list[Spanned]:
    """By binary search: `spans` are in order."""
    first, last = (bisect_left(spans, at, key=lambda span: span.start) for at in (start, end))
    return spans[first:last]


def subjects_of(mentions: Iterable[EntityMention]) -> Subjects:
    return frozenset().union(*(mention.subjects for mention in mentions))


def kinds_of(subjects: Subjects) -> set[str]:
    return {subject.kind for subject in subjects}


def find_words_around(figure: Figure, sentence: re.Match[str]) -> str:
    """As far as the punctuation on each side, or six words."""
    before = CLAUSE_END.split(sentence.string[sentence.start() : figure.start].rstrip("(:* "))[-1]
    after = CLAUSE_END.split(sentence.string[figure.end : sentence.end()])[0]
    return " ".join([*before.split()[-6:], *after.split()[:6]]) + f" {before[-1:]}{figure.text}"


class ClaimReader:
    def __init__(self, text: str, question: str, entities: EntityIndex) -> None:
        asked_about = entities.asked_about(question)
        self.question_points_at_someone = bool(POINTS_AT_SOMEONE.search(question))
        self.text = text
        self.mentions = entities.find_mentions(text)
        self.named = subjects_of(self.mentions)
        # Whom the reasons keep returning to: the verdict's subject, and any who go without saying.
        unsaid = asked_about if len(asked_about) == 1 else asked_about - self.named
        self.chosen = subjects_of(self.mentions[:1]) | unsaid
        self.asked_about = asked_about

    def read_claims(self) -> Iterator[Claim]:
        figures = list(figures_in(self.text))
        topic: Subjects = frozenset()
        header: list[re.Match[str]] = []
        for sentence in SENTENCE.finditer(self.text):
            inside = starting_within(figures, *sentence.span())
            if sentence[0].lstrip().startswith("|"):
                cells = list(re.compile(r"\|[^|]*").finditer(self.text, *sentence.span()))
                header = header or cells
                yield from (self._in_table(figure, cells, header, topic) for figure in inside)
                continue
            header = []
            yield from self._in_sentence(inside, sentence, topic)
            topic = self._topic_after(sentence, topic)

    def _topic_after(self, sentence: re.Match[str], topic: Subjects) -> Subjects:
        """A name that is only passed, such as an opponent's, does not change the subject."""
        named = self._within(*sentence.span())
        changed = kinds_of(subjects_of(m for m in named if not self._is_passed(m)))
        return subjects_of(named) | {subject for subject in topic if subject.kind not in changed}

    def _is_passed(self, mention: EntityMention) -> bool:
        opponent = self.text.startswith((" (H)", " (A)", " away", " at home", "'s at"), mention.end)
        return opponent or bool(
            PASSING.search(self.text, max(0, mention.start - 30), mention.start)
        )

    def _within(self, start: int, end: int) -> list[EntityMention]:
        return starting_within(self.mentions, start, end)

    def _in_table(
        self, figure: Figure, row: list[re.Match[str]], header: list[re.Match[str]], topic: Subjects
    ) -> Claim:
        column = sum(cell.end() <= figure.start for cell in row)
        heading = header[min(column, len(header) - 1)]
        spans = [(row[0].start(), row[column].end()), heading.span()]
        about = subjects_of(mention for span in spans for mention in self._within(*span))
        labels = f"{heading[0]} {row[0][0]}"
        figure = replace(figure, measures=figure.measures or measures_in(labels))
        words = f"{labels} {row[column][0]}"
        return Claim(figure, about or topic, self.named, words, words)

    def _in_sentence(
        self, figures: list[Figure], sentence: re.Match[str], topic: Subjects
    ) -> list[Claim]:
        nearby = (
            subjects_of(self._within(*sentence.span())) | topic | self.chosen | self.asked_about
        )
        points_at_someone = self.question_points_at_someone or POINTS_AT_SOMEONE.search(sentence[0])
        claims = [
            Claim(
                figure,
                about := self._about(figure, sentence, topic),
                nearby,
                sentence[0],
                find_words_around(figure, sentence),
                subjects_of(m for m in self._within(*sentence.span()) if m.is_player),
                self._is_pinned(figure, sentence),
                self._states_a_rule(figure, sentence),
                not about and MONEY not in figure.measures and not points_at_someone,
            )
            for figure in figures
        ]
        for index in range(1, len(claims)):
            first, second = claims[index - 1 : index + 1]
            between = (first.figure.end, second.figure.start)
            if PAIRS.fullmatch(self.text, *between) and not self._within(*between):
                claims[index - 1 : index + 1] = self._paired(first, second, sentence)
        return claims

    def _about(self, figure: Figure, sentence: re.Match[str], topic: Subjects) -> Subjects:
        about: set[Subject] = set()
        settled: set[str] = set()
        for mention in reversed(self._within(sentence.start(), figure.start)):
            about |= {subject for subject in mention.subjects if subject.kind not in settled}
            if self._holds(mention, figure):
                settled |= kinds_of(mention.subjects)
        if REFERS_BACK.search(self.text, sentence.start(), figure.start) or not settled:
            topic |= self.chosen
        about |= {subject for subject in topic if subject.kind not in settled}
        for mention in self._within(figure.end, sentence.end())[:1]:
            possessive = self.text.startswith(("'s", "’s"), mention.end)
            gap = self.text[figure.end : mention.start]
            if gap == " for " and AMONG_OTHERS.search(self.text, sentence.start(), figure.start):
                about = {s for s in about if s.kind not in kinds_of(mention.subjects)}
            if not about or GIVES_FIGURE.fullmatch(gap) or (possessive and " of " in gap[:4]):
                about |= mention.subjects
        # A briefing on one club names many opponents, and is never about them.
        if len(self.asked_about) == 1 and kinds_of(self.asked_about) == {"club"}:
            about |= self.asked_about
        return frozenset(about)

    def _states_a_rule(self, figure: Figure, sentence: re.Match[str]) -> bool:
        """Whether it is worded as one, with nobody named between that wording and the figure."""
        if figure.has_decimals or figure.measures in SIGNED:  # The game scores in whole points.
            return False
        if RULE_AFTER.match(self.text, figure.end):
            return True
        before = self.text[sentence.start() : figure.start]
        if not (wordings := list(RULE_BEFORE.finditer(before))):
            return False
        start = wordings[-1].start()
        named = self._within(sentence.start() + start, figure.start)
        return not named and not REFERS_BACK.search(before, start)

    def _is_pinned(self, figure: Figure, sentence: re.Match[str]) -> bool:
        last = self._within(sentence.start(), figure.start)[-1:]
        return any(m.is_player and PINS.fullmatch(self.text, m.end, figure.start) for m in last)

    def _holds(self, mention: EntityMention, figure: Figure) -> bool:
        """Whether the figure is this name's and no earlier one's."""
        if not self._is_passed(mention):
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
        players = [mention.subjects for mention in before if mention.is_player]
        if len(players) == 2 and players[0] <= first.about:
            return [replace(first, about=first.about - players[1] | players[0]), second]
        return [first, replace(second, about=self.named | self.asked_about | second.about)]
