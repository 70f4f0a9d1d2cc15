"""One reply of the model, put together from its stream."""

from contextlib import suppress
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
    _input_json: str = ""

    def add_event(self, event: Json) -> str:
        """Add an event of the stream, and return the text that it brought."""
        match event.get("type"):
            case "content_block_delta":
                return self._extend(self.blocks[-1], event["delta"])
            case "content_block_start":
                self.blocks.append(event["content_block"])
                self._input_json = ""
                return str(self.blocks[-1].get("text", ""))
            case "content_block_stop" if self._input_json:
                # Broken JSON comes with a stop reason under which no tool is run.
                with suppress(msgspec.DecodeError):
                    self.blocks[-1]["input"] = msgspec.json.decode(self._input_json, type=dict)
            case "message_start":
                self._report(event["message"]["usage"])
            case "message_delta":
                self.stop_reason = event["delta"].get("stop_reason") or self.stop_reason
                self._report(event.get("usage") or {})
            case "error":
                self.error = event
        return ""

    def _extend(self, block: Json, delta: Json) -> str:
        match delta["type"]:
            case "text_delta":
                text: str = delta["text"]
                block["text"] += text
                return text
            case "input_json_delta":
                self._input_json += delta["partial_json"]
            case "thinking_delta":
                block["thinking"] += delta["thinking"]
            case "signature_delta":
                block["signature"] = delta["signature"]
        return ""

    def _report(self, usage: Json) -> None:
        self.reported |= {name: count for name, count in usage.items() if count is not None}

    @property
    def text(self) -> str:
        return "".join(block["text"] for block in self.blocks if block["type"] == "text")

    @property
    def tool_uses(self) -> list[Json]:
        return [block for block in self.blocks if block["type"] == "tool_use"]

    @property
    def usage(self) -> Json:
        if self.stop_reason or not self.blocks:
            return self.reported
        # A stream that was cut is billed, but never got to say for how much.
        written = len(msgspec.json.encode(self.blocks)) // BYTES_PER_TOKEN
        return self.reported | {"output_tokens": written}
