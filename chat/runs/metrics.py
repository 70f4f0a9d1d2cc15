from prometheus_client import Counter, Histogram

from chat.models import AgentRun

WAIT_BUCKETS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16)

RUNS = Counter("fplchat_runs", "Runs that have ended.", ["outcome"])
MODEL_CALLS = Histogram(
    "fplchat_run_model_calls", "Model calls in a run.", buckets=(0, 1, 2, 3, 4, 6)
)
FIRST_CARD = Histogram(
    "fplchat_first_card_seconds", "From a question to its first card.", buckets=WAIT_BUCKETS
)
FIRST_TOKEN = Histogram(
    "fplchat_first_token_seconds", "From a question to its first word.", buckets=WAIT_BUCKETS
)
TOKENS = {
    "input_tokens": Counter("anthropic_input_tokens", "Input tokens outside the cache."),
    "output_tokens": Counter("anthropic_output_tokens", "Output tokens, thinking included."),
    "cache_read_tokens": Counter("anthropic_cache_read_tokens", "Tokens read from the cache."),
    "cache_write_tokens": Counter("anthropic_cache_write_tokens", "Tokens written to the cache."),
}


def count_usage(run: AgentRun) -> None:
    MODEL_CALLS.observe(run.model_calls)
    for histogram, ms in ((FIRST_CARD, run.first_card_ms), (FIRST_TOKEN, run.first_token_ms)):
        if ms is not None:
            histogram.observe(ms / 1000)
    for field, counter in TOKENS.items():
        counter.inc(getattr(run, field))
