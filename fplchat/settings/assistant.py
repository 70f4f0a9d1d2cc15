"""The model, and the limits on using it. Each limit is well above real use."""

from environ import Env

env = Env()

ANTHROPIC_API_KEY = env.str("ANTHROPIC_API_KEY", "").strip()
ANTHROPIC_BASE_URL = env.str("ANTHROPIC_BASE_URL", "") or None
ANTHROPIC_MODEL = env.str("ANTHROPIC_MODEL", "") or "claude-sonnet-5-6"
ANTHROPIC_EFFORT = env.str("ANTHROPIC_EFFORT", "low")
# Dollars per million tokens. The defaults are the default model's.
ANTHROPIC_INPUT_PRICE = env.float("ANTHROPIC_INPUT_PRICE", 2.0)
ANTHROPIC_OUTPUT_PRICE = env.float("ANTHROPIC_OUTPUT_PRICE", 10.0)

USER_DAILY_DOLLARS = env.float("FPLCHAT_USER_DAILY_DOLLARS", 2.0)
SITE_DAILY_DOLLARS = env.float("FPLCHAT_SITE_DAILY_DOLLARS", 25.0)

MAX_RUNS_PER_PROCESS = env.int("FPLCHAT_MAX_RUNS", 300)
# How many of each a user may ask for in a minute, through all doors together.
RATE_LIMITS = {
    "questions": env.int("FPLCHAT_QUESTIONS_PER_MINUTE", 120),
    "tool calls": env.int("FPLCHAT_TOOL_CALLS_PER_MINUTE", 6000),
    "plans": env.int("FPLCHAT_PLANS_PER_MINUTE", 60),
    "requests to FPL": env.int("FPLCHAT_FPL_REQUESTS_PER_MINUTE", 3000),
}

CORS_ORIGINS = env.list("FPLCHAT_CORS_ORIGINS", default=[])
METRICS_TOKEN = env.str("FPLCHAT_METRICS_TOKEN", "")
