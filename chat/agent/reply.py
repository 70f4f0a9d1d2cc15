"""One reply of the model, put together from its stream."""

from dataclasses import dataclass, field

import msgspec

from chat.agent.usage import BYTES_PER_TOKEN
from chat.tools.registry import Json


@dataclass
class Reply:
    """Blocks stay plain dictionaries, as the API wants them back exactly as it sent them."""

    blocks: list[Json] = field(default_factory=list)
    stop_reason: str | None = None
    error: Json | None = None
    reported: Json = field(default_factory=dict)
    malformed_ids: set[str] = field(default_factory=set)  # Of calls whose input is not JSON.
    # By the stream's index, as a server may have several blocks open at once.
    _open: dict[int, Json] = field(default_factory=dict)
    _input_json: dict[int, str] = field(default_factory=dict)

    def add_event(self, event: Json) -> str:
        """Add an event of the stream, and return the text that it brought."""
        match event.get("type", ""):
            case "content_block_delta":
                return self._extend(event["index"], event["delta"])
            case "content_block_start":
                self._open[event["index"]] = block = event["content_block"]
                self.blocks.append(block)
                return str(block.get("text", ""))
            case "message_start":
                self._report(event["message"].get("usage") or {})
            case "message_delta":
                self.stop_reason = event["delta"].get("stop_reason") or self.stop_reason
                self._report(event.get("usage") or {})
                self._decode_inputs()
            case kind if kind.endswith("error") or "error" in event:  # As servers variously say it.
                self.error = event
        return ""

    def _extend(self, index: int, delta: Json) -> str:
        block = self._open[index]
        match delta["type"]:
            case "text_delta":
                text: str = delta["text"]
                block["text"] += text
                return text
            case "input_json_delta":
                self._input_json[index] = self._input_json.get(index, "") + delta["partial_json"]
            case "thinking_delta":
                block["thinking"] += delta["thinking"]
            case "signature_delta":
                block["signature"] = delta["signature"]
        return ""

    def _decode_inputs(self) -> None:
        for index, block in self._open.items():
            if block["type"] == "tool_use":
                block.setdefault("input", {})
                try:
                    if text := self._input_json.get(index):
                        block["input"] = msgspec.json.decode(text, type=dict)
                except msgspec.DecodeError:
                    self.malformed_ids.add(block["id"])

    def _report(self, usage: Json) -> None:
        self.reported |= {name: count for name, count in usage.items() if count is not None}

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self.blocks if block["type"] == "text")

    @property
    def tool_uses(self) -> list[Json]:
        return [block for block in self.blocks if block["type"] == "tool_use"]

    @property
    def only_thought(self) -> bool:
        """Whether thinking took up all the tokens that the reply was allowed."""
        return self.stop_reason == "max_tokens" and not (self.text.strip() or self.tool_uses)

    @property
    def usage(self) -> Json:
        if self.stop_reason or not self.blocks:
            return self.reported
        # A stream that was cut is billed, but never got to say for how much.
        written = len(msgspec.json.encode(self.blocks)) // BYTES_PER_TOKEN
        return self.reported | {"output_tokens": written}
