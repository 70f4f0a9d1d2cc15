"""Checks that the moves, elevens and squads in an answer are ones that FPL would accept."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from chat.evaluation.answer import GradedAnswer
from chat.evaluation.checks import Check
from fpldata.game import Chip, Player
from fpldata.rules.squads import RuleViolation, formation_violations
from fpldata.rules.transfers import Squad, play_chip, transfer_violations

ARROW = re.compile(r"(?<=\S)\s*(?:-?>|→|&gt;)")


def moves_in(answer: GradedAnswer) -> Iterator[tuple[Player, Player]]:
    """Each "A > B" of the first paragraph that has any. Later ones are alternatives."""
    paragraph = next(filter(ARROW.search, answer.text.split("\n\n")), "")
    for line in paragraph.splitlines():
        for arrow in ARROW.finditer(line):
            # Sentence by sentence, as a player named twice is listed only where he first was.
            before = re.split(r"[>→]|[.;:] ", line[: arrow.start()])[-1]
            sold, bought = answer.players_in(before), answer.players_in(line[arrow.end() :])
            if sold and bought:
                yield sold[-1], bought[0]


def legal_moves(squad: Squad, count: int, selling: Player | None = None) -> Check:
    def check(answer: GradedAnswer) -> str | None:
        moves = list({(out.id, into.id): None for out, into in moves_in(answer)})
        if len(moves) != count:
            return f"It makes {len(moves)} moves, not {count}."
        sold, bought = zip(*moves, strict=True)
        if selling and selling.id not in sold:
            return f"It does not sell {selling.name}."
        snapshot = answer.snapshot
        return describe_violations(
            transfer_violations(snapshot.rules, snapshot.players, squad, sold, bought)
        )

    return check


def legal_eleven(squad: Squad) -> Check:
    def check(answer: GradedAnswer) -> str | None:
        starters = answer.players_in(answer.text)
        if strangers := [p.name for p in starters if p.id not in squad.purchase_tenths]:
            return f"It starts {', '.join(strangers)}, from outside the squad."
        return describe_violations(formation_violations(answer.snapshot.rules, starters))

    return check


def legal_draft(squad: Squad) -> Check:
    """A Wildcard from this squad, with its selling prices and bank."""

    def check(answer: GradedAnswer) -> str | None:
        snapshot, owned = answer.snapshot, squad.purchase_tenths.keys()
        drafted = {player.id for player in answer.players_in(answer.text)}
        if len(drafted) != snapshot.rules.squad_size:
            return f"It names {len(drafted)} players, not {snapshot.rules.squad_size}."
        free = play_chip(replace(squad, chips_played={}), Chip.WILDCARD)
        sold, bought = owned - drafted, drafted - owned
        return describe_violations(
            transfer_violations(snapshot.rules, snapshot.players, free, sold, bought)
        )

    return check


def describe_violations(violations: list[RuleViolation]) -> str | None:
    rules = ", ".join(dict.fromkeys(violation.rule for violation in violations))
    return f"It breaks the rules: {rules}." if violations else None
