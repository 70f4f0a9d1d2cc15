"""`team/set-piece-notes/`: FPL's prose on who takes what."""

from msgspec import Struct

from fpldata.api.payloads import decode

SET_PIECE_NOTES = "team/set-piece-notes/"


class Note(Struct):
    info_message: str | None = None


class ClubNotes(Struct):
    id: int
    notes: list[Note] = []


class SetPiecePayload(Struct):
    teams: list[ClubNotes]


def read_set_piece_notes(body: bytes) -> dict[int, tuple[str, ...]]:
    return {
        club.id: tuple(note.info_message for note in club.notes if note.info_message)
        for club in decode(body, SetPiecePayload).teams
    }
