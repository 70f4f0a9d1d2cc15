"""What a pasted squad says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fpldata.game import Chip, Player
from fpldata.names import player_reference
from fpldata.parsing.cursor import Token
from fpldata.parsing.transfers import TypedMoves
from fpldata.rules.lineups import Lineup


class UnplacedName(NamedTuple):
    """A name that fits nobody, or several."""

    token: Token
    choices: Sequence[Player]  # Those who bear it or look like it, likeliest first.


@dataclass(frozen=True)
class ParsedSquad:
    players: Sequence[Player]
    lineup: Lineup | None  # None unless the layout shows who starts.
    text: str = ""  # The normalised text, in which tokens have their positions.
    unplaced: Sequence[UnplacedName] = ()
    bank_tenths: int | None = None
    free_transfers: int | None = None  # Those left.
    transfers_made: int | None = None
    purchase_tenths: Mapping[int, int] = field(default_factory=dict)
    chips_played: Mapping[int, Chip] = field(default_factory=dict)
    options: Sequence[TypedMoves] = ()  # Transfers that the writer is choosing between.
    unread_options: Sequence[str] = ()

    def text_with(self, name: UnplacedName, player: Player) -> str:
        """The text again, with the name replaced by one that can mean only this player."""
        before, after = self.text[: name.token.start], self.text[name.token.end :]
        return f"{before} {player_reference(player)} {after}"
