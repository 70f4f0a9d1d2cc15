from dataclasses import dataclass
from typing import Generic, TypeVar

Named = TypeVar("Named")


@dataclass(frozen=True)
class NameMatch(Generic[Named]):
    """What a name means. With no match and no candidates, it is nobody in this season's game."""

    match: Named | None = None
    # Likeliest first. Beside a match they are its namesakes; without one, the choices.
    candidates: tuple[Named, ...] = ()
    # Nobody bears the name as typed: the match is a misspelling, the candidates only look alike.
    guessed: bool = False
    # The match's name only starts with what was typed, or with its stem.
    completed: bool = False

    @property
    def ambiguous(self) -> bool:
        return self.match is None and bool(self.candidates) and not self.guessed
