"""Where this installation lives: its servers, its secret, its address and its FPL."""

from datetime import datetime
from pathlib import Path

from environ import Env

env = Env()

FPLCHAT_HOME = Path(env.str("FPLCHAT_HOME"))
SECRET_KEY = env.str("SECRET_KEY")
DATABASES = {"default": env.db("DATABASE_URL")}
DATABASES["default"]["OPTIONS"] = {"pool": {"min_size": 1, "max_size": 12, "timeout": 5}}
REDIS_URL = env.str("REDIS_URL")

FPLCHAT_URL = env.str("FPLCHAT_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

DEMO = False
FPL_API_BASE = env.str("FPL_API_BASE", "https://fantasy.premierleague.com/api").rstrip("/")
FPL_NOW = datetime.fromisoformat(now) if (now := env.str("FPL_NOW", "")) else None
