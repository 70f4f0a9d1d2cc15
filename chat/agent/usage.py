"""What model calls use, and what that costs."""

import math
from dataclasses import dataclass

from django.conf import settings

from chat.tools.registry import Json

# As multiples of the price of input.
CACHE_WRITE_PRICE = 1.25
HOUR_CACHE_WRITE_PRICE = 2.0
# Where tokens must be guessed, guess high: prose has about four bytes to a token, our JSON three.
BYTES_PER_TOKEN = 2


@dataclass
class Usage:
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    microdollars: int = 0

    def add(self, reported: Json) -> None:
        """Count one model call, from the `usage` of its reply."""
        self.model_calls += 1
        self.input_tokens += reported.get("input_tokens", 0)
        self.output_tokens += reported.get("output_tokens", 0)
        self.cache_read_tokens += reported.get("cache_read_input_tokens", 0)
        self.cache_write_tokens += reported.get("cache_creation_input_tokens", 0)
        self.microdollars += cost_of(reported)


def cost_of(reported: Json) -> int:
    """In microdollars, which is what tokens times dollars per million come to."""
    for_an_hour = reported.get("cache_creation", {}).get("ephemeral_1h_input_tokens", 0)
    as_input = (
        reported.get("input_tokens", 0)
        + reported.get("cache_creation_input_tokens", 0) * CACHE_WRITE_PRICE
        + for_an_hour * (HOUR_CACHE_WRITE_PRICE - CACHE_WRITE_PRICE)
    )
    input_cost: float = as_input * settings.ANTHROPIC_INPUT_PRICE
    output_cost: float = reported.get("output_tokens", 0) * settings.ANTHROPIC_OUTPUT_PRICE
    read_cost: float = (
        reported.get("cache_read_input_tokens", 0) * settings.ANTHROPIC_CACHE_READ_PRICE
    )
    return math.ceil(input_cost + output_cost + read_cost)


def highest_cost(request_bytes: int, max_tokens: int) -> int:
    tokens = request_bytes // BYTES_PER_TOKEN
    return cost_of({"cache_creation_input_tokens": tokens, "output_tokens": max_tokens})
