"""What happens while a question is answered. Every door is a follower of these."""

from dataclasses import dataclass

from chat.tools.calls import Call


@dataclass(frozen=True)
class CallStarted:
    call: Call


@dataclass(frozen=True)
class CallFinished:
    call: Call


@dataclass(frozen=True)
class Text:
    """More of the answer, as Markdown."""

    delta: str


Event = CallStarted | CallFinished | Text
