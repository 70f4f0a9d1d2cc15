"""FPL's `my-team` page. It needs a login, so we see it only when a manager pastes it."""

from typing import Annotated

from msgspec import Meta, field

from fpldata.game import Record

Figure = Annotated[int, Meta(ge=0, le=1000)]  # Bounded, since anyone can edit a paste.


class OwnPick(Record, frozen=True, kw_only=True):
    player_id: int = field(name="element")
    place: int = field(name="position", default=0)  # 1 to 11 start.
    purchase_tenths: Figure | None = field(name="purchase_price", default=None)
    selling_tenths: Figure | None = field(name="selling_price", default=None)
    is_captain: bool = False
    is_vice: bool = field(name="is_vice_captain", default=False)


class OwnChip(Record, frozen=True, kw_only=True):
    name: str
    status: str = field(name="status_for_entry", default="")  # "active" is for the next deadline.
    played_in: tuple[int, ...] = field(name="played_by_entry", default=())


class OwnTransfers(Record, frozen=True, kw_only=True):
    bank_tenths: Figure | None = field(name="bank", default=None)
    banked: Figure | None = field(name="limit", default=None)  # None while they are unlimited.
    made: Figure | None = None


class MyTeam(Record, frozen=True, kw_only=True):
    picks: tuple[OwnPick, ...]
    chips: tuple[OwnChip, ...] = ()
    transfers: OwnTransfers = OwnTransfers()
