"""One turn as the model sees it, in a form that can be stored at any moment."""

from dataclasses import dataclass, field
from datetime import datetime

from chat.agent.prompt import text_block
from chat.agent.reply import Reply
from chat.agent.usage import Usage
from chat.commands.buttons import Offer
from chat.tools.calls import Call
from chat.tools.registry import Json


def without_thinking(message: Json) -> Json:
    return message | {"content": [b for b in message["content"] if "thinking" not in b["type"]]}


@dataclass(frozen=True)
class ChatHistory:
    """What the model can see of earlier turns: their messages, or else a digest of them."""

    messages: list[Json] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    digest: str = ""
    dates: dict[str, datetime] = field(default_factory=dict)  # When each call was made, by id.


@dataclass
class Turn:
    question: str
    messages: list[Json]
    button: str = ""  # Encoded, if the question is only a button's label.
    compacted: bool = False  # The messages open with a digest.
    dropped_thinking: bool = False  # The API refused earlier thinking, so it is never sent again.
    offers: list[Offer] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    # The round under way, not yet among the messages.
    reply: Reply = field(default_factory=Reply)
    calls: dict[str, Call] = field(default_factory=dict)

    def transcript(self) -> list[Json]:
        """The messages so far, closed so that a later request may follow them."""
        # Half a thought or half a call cannot be sent back.
        blocks = self.reply.blocks if self.reply.stop_reason else [text_block(self.reply.text)]
        blocks = [block for block in blocks if block["type"] != "text" or block["text"].strip()]
        if not any(block["type"] in ("text", "tool_use") for block in blocks):
            return list(self.messages)
        closing: list[Json] = [{"role": "assistant", "content": blocks}]
        if results := [self._result_of(block) for block in blocks if block["type"] == "tool_use"]:
            closing.append({"role": "user", "content": results})
        return self.messages + closing

    def close_round(self) -> None:
        self.messages = self.transcript()
        self.reply, self.calls = Reply(), {}

    def forget(self) -> None:
        """Leave this turn out of later requests."""
        self.messages, self.reply, self.compacted = [], Reply(), False

    def _result_of(self, tool_use: Json) -> Json:
        call = self.calls.get(tool_use["id"]) or Call(tool_use["name"])
        result = {"type": "tool_result", "tool_use_id": tool_use["id"], "content": call.text}
        return result | ({"is_error": True} if call.result is None else {})
