"""What a page may send over its socket. Other fields, such as an owner, are ignored."""

from uuid import UUID

import msgspec

from chat.runs.refusal import RequestRejected

# Room for the longest question, even with every character escaped.
FRAME_LENGTH = 64_000


class Action(msgspec.Struct, tag_field="action", tag=str.lower, kw_only=True):
    pass


class Sync(Action, kw_only=True):
    """Send whatever this page has missed."""

    conversation: UUID | None = None
    since: UUID | None = None  # The page's unfinished turn, or else its last.
    unfinished: bool = False
    time_zone: str = ""


class Ask(Sync, kw_only=True):
    question: str
    key: str
    replaces: UUID | None = None
    button: str = ""


class Stop(Action):
    run: UUID


decoder: msgspec.json.Decoder[Sync | Ask | Stop] = msgspec.json.Decoder(Sync | Ask | Stop)


def parse_action(text: str | None) -> Sync | Ask | Stop:
    if text is None:
        raise RequestRejected("Send JSON as text, not as a binary frame.")
    if len(text) > FRAME_LENGTH:
        raise RequestRejected(
            f"A message can have {FRAME_LENGTH:,} characters; this has {len(text):,}."
        )
    try:
        return decoder.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RequestRejected(f"That message was not understood: {str(error)[:100]}.") from None
