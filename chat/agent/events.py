"""What happens while a question is answered."""

from dataclasses import dataclass

from chat.tools.calls import Call


@dataclass(frozen=True, slots=True)
class ToolCallEvent:
    """A call has begun or, if it has a result or an error, ended."""

    call: Call


@dataclass(frozen=True, slots=True)
class Text:
    """More of the answer, as Markdown."""

    delta: str


@dataclass(frozen=True, slots=True)
class Notice:
    """Our own line on why the answer is missing or short. Asking again would not help."""

    text: str


Event = ToolCallEvent | Text | Notice


class RunFailed(Exception):
    """The turn failed, and may work if retried. The message is for the user, and the
    cause for the operator.
    """

    def __init__(self, notice: str, cause: str = "") -> None:
        super().__init__(notice)
        self.cause = cause or notice
