"""The model, and the limits on using it. Each limit is well above real use."""

from fplchat.settings.environment import number, text, whole_number

ANTHROPIC_API_KEY = text("ANTHROPIC_API_KEY")
ANTHROPIC_BASE_URL = text("ANTHROPIC_BASE_URL", "https://api.anthropic.com")
ANTHROPIC_MODEL = text("ANTHROPIC_MODEL", "claude-sonnet-5-6")
ANTHROPIC_EFFORT = text("ANTHROPIC_EFFORT", "low")
ANTHROPIC_STALL_SECONDS = number("ANTHROPIC_STALL_SECONDS", 20)
# Dollars per million tokens. The defaults are the default model's.
ANTHROPIC_INPUT_PRICE = number("ANTHROPIC_INPUT_PRICE", 2.0)
ANTHROPIC_OUTPUT_PRICE = number("ANTHROPIC_OUTPUT_PRICE", 10.0)

USER_DAILY_DOLLARS = number("FPLCHAT_USER_DAILY_DOLLARS", 2.0)
SITE_DAILY_DOLLARS = number("FPLCHAT_SITE_DAILY_DOLLARS", 50.0)

MAX_RUNS_PER_PROCESS = whole_number("FPLCHAT_MAX_RUNS", 300)
# How many of each a user may ask for in a minute, through all doors together.
RATE_LIMITS = {
    "questions": whole_number("FPLCHAT_QUESTIONS_PER_MINUTE", 120),
    "tool calls": whole_number("FPLCHAT_TOOL_CALLS_PER_MINUTE", 6000),
    "plans": whole_number("FPLCHAT_PLANS_PER_MINUTE", 60),
    "requests to FPL": whole_number("FPLCHAT_FPL_REQUESTS_PER_MINUTE", 600),
}
SITE_FPL_REQUESTS_PER_MINUTE = whole_number("FPLCHAT_SITE_FPL_REQUESTS_PER_MINUTE", 2400)

CORS_ORIGINS = [
    o.rstrip("/") for o in text("FPLCHAT_CORS_ORIGINS").lower().replace(",", " ").split()
]
METRICS_TOKEN = text("FPLCHAT_METRICS_TOKEN")
