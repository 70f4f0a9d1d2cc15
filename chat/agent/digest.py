"""Compacting a long chat, with no model call.

A summary by the model would add a wait, and could drop a constraint. Plans and constraints are
in what the user typed, which is short and is kept; answers open with their verdict, so their
openings are kept; look-ups, which are nearly all of a chat's bulk and go stale, are dropped.
"""

from collections.abc import Sequence

from chat.agent.prompt import escape_tags

QUESTION_CHARACTERS = 60_000
OLD_ANSWER_CHARACTERS = 12_000
RECENT_ANSWERS = 4
RECENT_ANSWER_CHARACTERS = 8_000


def digest_of(turns: Sequence[tuple[str, str]]) -> str:
    """What stands for these questions and answers in later requests."""
    questions = shorten_to_fit([question for question, _ in turns], QUESTION_CHARACTERS)
    answers = [answer for _, answer in turns]
    old = shorten_to_fit(answers[:-RECENT_ANSWERS], OLD_ANSWER_CHARACTERS)
    recent = shorten_to_fit(answers[-RECENT_ANSWERS:], RECENT_ANSWER_CHARACTERS)
    lines = [
        f"{speaker}: {' '.join(words.split())}"
        for turn in zip(questions, old + recent, strict=True)
        for speaker, words in zip(("Manager", "You"), turn, strict=True)
        if words
    ]
    return escape_tags("\n".join(lines))


def shorten_to_fit(texts: Sequence[str], room: int) -> list[str]:
    """Shorten the longest texts, and only those, until all fit."""
    for index, length in enumerate(sorted(map(len, texts))):
        share = room // (len(texts) - index)
        if length > share:
            return [text if len(text) <= share else text[:share] + "…" for text in texts]
        room -= length
    return list(texts)
