"""Reading the body of an AG-UI request."""

from typing import Annotated

import msgspec

from chat.api.limits import MAX_PARSED_BYTES
from chat.runs.refusal import RequestRejected

# Counted by their opening braces, before parsing. A real history that fills a body has far fewer.
MAX_OBJECTS = 100_000


class InputMessage(msgspec.Struct, gc=False):
    role: str = ""
    content: msgspec.Raw = msgspec.field(default_factory=msgspec.Raw)  # Left unparsed.


class RunInput(msgspec.Struct, rename="camel"):
    """The part of AG-UI's RunAgentInput that we trust. History, tools and state are ours.

    Clients send their whole history each time. msgspec skips it without building objects.
    """

    thread_id: Annotated[str, msgspec.Meta(description="Names the conversation.")]
    run_id: Annotated[str, msgspec.Meta(description="The idempotency key.")]
    messages: Annotated[
        list[InputMessage],
        msgspec.Meta(description="Only the user's last one is read."),
    ]

    @property
    def question(self) -> str:
        last = next((m for m in reversed(self.messages) if m.role == "user"), InputMessage())
        if len(last.content) > MAX_PARSED_BYTES:
            raise RequestRejected(f"messages: A message may be at most {MAX_PARSED_BYTES:,} bytes.")
        try:
            content = msgspec.json.decode(last.content, type=str | list[InputPart])
        except (msgspec.DecodeError, UnicodeError):
            why = "messages: There must be a message with the role `user`."
            raise RequestRejected(why) from None
        if isinstance(content, str):
            return content
        return "\n".join(part.text for part in content if part.type == "text")


class InputPart(msgspec.Struct):
    type: str
    text: str = ""


def parse_run_input(body: bytes) -> RunInput:
    if body.count(b"{") > MAX_OBJECTS:
        raise RequestRejected(f"The body may hold at most {MAX_OBJECTS:,} objects.", 413)
    try:
        return msgspec.json.decode(body, type=RunInput)
    except msgspec.ValidationError as error:
        raise RequestRejected(f"{error}.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise RequestRejected("The body must be JSON.", 400) from None


(INPUT_SCHEMA,), INPUT_COMPONENTS = msgspec.json.schema_components(
    [RunInput], ref_template="#/components/schemas/{name}"
)
