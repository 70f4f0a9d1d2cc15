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
    def namesakes(self) -> tuple[Named, ...]:
        """All whom it may mean, the match first. Those who only look alike are not among them."""
        if self.match is not None:
            return (self.match, *self.candidates)
        return () if self.guessed else self.candidates

    @property
    def ambiguous(self) -> bool:
        return self.match is None and bool(self.candidates) and not self.guessed
