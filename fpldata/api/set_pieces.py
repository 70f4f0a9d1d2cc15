"""`team/set-piece-notes/`: FPL's prose on who takes what."""

import re

from msgspec import Struct

from fpldata.api.payloads import decode

SET_PIECE_NOTES = "team/set-piece-notes/"
# What FPL writes for a club until it has something to say.
PLACEHOLDER = re.compile(r"\s*check back for", re.IGNORECASE)


class Note(Struct):
    info_message: str | None = None

    @property
    def text(self) -> str | None:
        return None if PLACEHOLDER.match(self.info_message or "") else self.info_message


class ClubNotes(Struct):
    id: int
    notes: list[Note] = []


class SetPiecePayload(Struct):
    teams: list[ClubNotes]


def read_set_piece_notes(body: bytes) -> dict[int, tuple[str, ...]]:
    return {
        club.id: tuple(filter(None, (note.text for note in club.notes)))
        for club in decode(body, SetPiecePayload).teams
    }
