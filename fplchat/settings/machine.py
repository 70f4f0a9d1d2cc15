"""Where this installation lives: its servers, its secret, its address and its FPL."""

from datetime import datetime
from pathlib import Path

from environ import Env

from fplchat.local.home import Home, default_home

env = Env()

DEMO = env.bool("FPLCHAT_DEMO", False)

_home_path = Path(env.str("FPLCHAT_HOME", "") or default_home()).expanduser().resolve()
FPLCHAT_HOME = _home_path / "demo" if DEMO else _home_path
_home = Home(FPLCHAT_HOME)
SECRET_KEY = env.str("SECRET_KEY", "") or _home.secret_key()

# The demo's fictional season must never reach a real database.
_database_url = "" if DEMO else env.str("DATABASE_URL", "").strip()
_redis_url = "" if DEMO else env.str("REDIS_URL", "").strip()
EMBEDDED_POSTGRES = not _database_url
EMBEDDED_REDIS = not _redis_url
DATABASE_URL = _database_url or _home.database_url
REDIS_URL = _redis_url or _home.redis_url
DATABASES = {"default": env.db_url_config(DATABASE_URL)}
DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
    "min_size": 1,
    "max_size": 12,
    "timeout": 5,
}

FPLCHAT_URL = env.str("FPLCHAT_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]

FPL_API_BASE = env.str("FPL_API_BASE", "https://fantasy.premierleague.com/api").rstrip("/")
FPL_NOW = datetime.fromisoformat(now) if (now := env.str("FPL_NOW", "")) else None
