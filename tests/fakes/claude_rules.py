"""What the real Messages API refuses, and what it would serve from its cache."""

import hashlib
import json

SCHEMA_KEYWORDS = {
    "$defs", "$ref", "additionalProperties", "allOf", "anyOf", "const", "description", "enum",
    "format", "items", "minItems", "properties", "required", "title", "type",
}  # fmt: skip
BYTES_PER_TOKEN = 3
SMALLEST_CACHED_TOKENS = 512
LOOK_BACK_BLOCKS = 20
STALE_THINKING = (
    "Invalid `signature` in `thinking` block. The block is bound to a different conversation."
)


class Invalid(Exception):
    pass


def require(holds, message):
    if not holds:
        raise Invalid(message)


def signature_for(request, messages):
    """A thinking block is bound to everything before it."""
    before = [request["model"], request.get("tools"), request.get("system"), messages]
    return hashlib.sha256(json.dumps(before).encode()).hexdigest()


def blocks_of(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def validate(request):
    for name in ("model", "max_tokens", "messages"):
        require(request.get(name), f"{name}: field required")
    for name in ("temperature", "top_p", "top_k"):
        require(name not in request, f"{name}: not supported by this model")
    thinking = request.get("thinking", {}).get("type")
    require(thinking not in ("disabled", "enabled"), "thinking: only adaptive is supported")
    lacks_effort = request["model"].startswith("claude-haiku-4-5") and "output_config" in request
    require(not lacks_effort, "This model does not support the effort parameter.")
    choice = request.get("tool_choice", {}).get("type", "auto")
    require(choice in ("auto", "none"), "tool_choice: a tool cannot be forced")
    require(json.dumps(request).count('"cache_control":') <= 4, "too many cache breakpoints")
    for tool in request.get("tools", []):
        validate_schema(tool["input_schema"])
    validate_messages(request)


def validate_schema(schema):
    require(set(schema) <= SCHEMA_KEYWORDS, f"unknown keywords {set(schema) - SCHEMA_KEYWORDS}")
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for part in named + schema.get("anyOf", []) + ([schema["items"]] if "items" in schema else []):
        validate_schema(part)


def validate_messages(request):
    messages = request["messages"]
    require(messages[0]["role"] == "user", "the first message must be the user's")
    require(messages[-1]["role"] == "user", "this model does not support a prefilled reply")
    awaited, seen = [], set()
    for place, message in enumerate(messages):
        blocks = blocks_of(message)
        require(blocks, f"messages.{place}: content must not be empty")
        results = [b["tool_use_id"] for b in blocks if b["type"] == "tool_result"]
        require(sorted(results) == sorted(awaited), f"messages.{place}: unpaired tool_use ids")
        first = blocks[: len(results)]
        require(all(b["type"] == "tool_result" for b in first), "tool results must come first")
        awaited = [b["id"] for b in blocks if b["type"] == "tool_use"]
        require(seen.isdisjoint(awaited), "tool_use ids must be unique")
        seen.update(awaited)
        for block in blocks:
            if block["type"] == "text":
                require(block["text"].strip(), f"messages.{place}: text must not be blank")
            if block["type"] == "tool_use":
                require(request.get("tools"), "tool_use blocks need tools")
            if block["type"] == "thinking":
                valid = block["signature"] == signature_for(request, messages[:place])
                require(valid, f"messages.{place}: {STALE_THINKING}")


class PromptCache:
    """Exact prefixes, written at breakpoints and found by looking back from them."""

    def __init__(self):
        self.prefixes = set()

    def usage_of(self, request):
        static = [*request.get("tools", []), *request.get("system", [])]
        blocks = static + [b for message in request["messages"] for b in blocks_of(message)]
        digest, size, prefixes = hashlib.sha256(request["model"].encode()), 0, []
        for place, block in enumerate(blocks):
            if place == len(static):
                digest.update(json.dumps(request.get("tool_choice")).encode())
            encoded = json.dumps(block, ensure_ascii=False).encode()
            digest.update(encoded)
            size += len(encoded)
            prefixes.append((digest.digest(), size // BYTES_PER_TOKEN))
        marks = [place for place, block in enumerate(blocks) if "cache_control" in block]
        marks += [len(blocks) - 1] if "cache_control" in request else []
        marks = [mark for mark in marks if prefixes[mark][1] >= SMALLEST_CACHED_TOKENS]
        in_reach = [p for m in marks for p in prefixes[max(0, m - LOOK_BACK_BLOCKS + 1) : m + 1]]
        read = max((tokens for key, tokens in in_reach if key in self.prefixes), default=0)
        cached = max((prefixes[mark][1] for mark in marks), default=0)
        self.prefixes.update(prefixes[mark][0] for mark in marks)
        return {
            "input_tokens": prefixes[-1][1] - cached,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": cached - read,
        }
