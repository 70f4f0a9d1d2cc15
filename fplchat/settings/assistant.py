"""The model, and the limits on using it. Each limit is well above real use."""

from fplchat.settings.environment import number, read_url, text, whole_number

CLAUDE_API_URL = "https://api.anthropic.com"
CHEAP_CACHE_MODELS = ("claude-sonnet-5-5", "claude-sonnet-5-6", "claude-opus-5-5")

LOCAL_MODEL_URL = read_url("FPLCHAT_LOCAL_MODEL_URL", "http", "https").rstrip("/")
if LOCAL_MODEL_URL:
    ANTHROPIC_API_KEY = "local"  # The SDK insists on one, and a real key must not go there.
    ANTHROPIC_BASE_URL = LOCAL_MODEL_URL.removesuffix("/v1")
    ANTHROPIC_MODEL = text("ANTHROPIC_MODEL", "local")
    ANTHROPIC_EFFORT = "none"
    # On a CPU, reading the prompt for the first time takes minutes.
    ANTHROPIC_STALL_SECONDS = number("ANTHROPIC_STALL_SECONDS", 600)
    ANTHROPIC_INPUT_PRICE = ANTHROPIC_OUTPUT_PRICE = ANTHROPIC_CACHE_READ_PRICE = 0.0
else:
    ANTHROPIC_API_KEY = text("ANTHROPIC_API_KEY")
    ANTHROPIC_BASE_URL = read_url("ANTHROPIC_BASE_URL", "https", "http") or CLAUDE_API_URL
    ANTHROPIC_MODEL = text("ANTHROPIC_MODEL", "claude-sonnet-5-6")
    ANTHROPIC_EFFORT = text("ANTHROPIC_EFFORT", "low").lower()
    # While the model thinks, the API sends only a ping about every 30 seconds.
    ANTHROPIC_STALL_SECONDS = number("ANTHROPIC_STALL_SECONDS", 75)
    # Dollars per million tokens. The defaults are the default model's.
    ANTHROPIC_INPUT_PRICE = number("ANTHROPIC_INPUT_PRICE", 2.0)
    ANTHROPIC_OUTPUT_PRICE = number("ANTHROPIC_OUTPUT_PRICE", 10.0)
    _has_cheap_reads = ANTHROPIC_MODEL.startswith(CHEAP_CACHE_MODELS)
    ANTHROPIC_CACHE_READ_PRICE = number(
        "ANTHROPIC_CACHE_READ_PRICE", ANTHROPIC_INPUT_PRICE * (0.05 if _has_cheap_reads else 0.1)
    )
ANTHROPIC_MAX_TOKENS = whole_number("ANTHROPIC_MAX_TOKENS", 4096)  # Thinking counts towards it.
MAX_RUN_SECONDS = max(180, 2 * ANTHROPIC_STALL_SECONDS)

USER_DAILY_DOLLARS = number("FPLCHAT_USER_DAILY_DOLLARS", 2.0)
SITE_DAILY_DOLLARS = number("FPLCHAT_SITE_DAILY_DOLLARS", 50.0)

MAX_RUNS_PER_PROCESS = whole_number("FPLCHAT_MAX_RUNS", 300)
# How many of each a user may ask for in a minute, through all interfaces together.
RATE_LIMITS = {
    "questions": whole_number("FPLCHAT_QUESTIONS_PER_MINUTE", 120),
    "tool calls": whole_number("FPLCHAT_TOOL_CALLS_PER_MINUTE", 6000),
    "plans": whole_number("FPLCHAT_PLANS_PER_MINUTE", 60),
    "uploads": 20,
    "requests to FPL": whole_number("FPLCHAT_FPL_REQUESTS_PER_MINUTE", 600),
}
SITE_FPL_REQUESTS_PER_MINUTE = whole_number("FPLCHAT_SITE_FPL_REQUESTS_PER_MINUTE", 2400)

CORS_ORIGINS = [
    o.rstrip("/") for o in text("FPLCHAT_CORS_ORIGINS").lower().replace(",", " ").split()
]
METRICS_TOKEN = text("FPLCHAT_METRICS_TOKEN")
