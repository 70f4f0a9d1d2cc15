"""Where this installation lives: its home, its servers, its secret, its FPL and its address."""

from datetime import UTC, datetime
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port
from environ import Env

from fplchat.local.home import Home, has_external_database, is_demo, is_live_demo
from fplchat.local.network import get_mdns_name, list_lan_addresses
from fplchat.settings.environment import parsed, read_url, switch, text, whole_number
from fpldata.demo import DEMO_NOW, LIVE_DEMO_NOW
from fpldata.outages import SYNC_REDIS_OPTIONS


def _parse_time(value: str) -> datetime:
    moment = datetime.fromisoformat(value)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


DEMO = is_demo()

_home = Home.from_environment()
FPLCHAT_HOME = _home.path
SECRET_KEY = text("SECRET_KEY") or _home.secret_key()

_database_url = (
    read_url("DATABASE_URL", "postgres", "postgresql") if has_external_database() else ""
)
_redis_url = "" if DEMO else read_url("REDIS_URL", "redis", "rediss", "unix")
EMBEDDED_POSTGRES = not _database_url
EMBEDDED_REDIS = not _redis_url
DATABASE_URL = _database_url or _home.database_url
REDIS_URL = _redis_url or _home.redis_url
POSTGRES_VERSION = whole_number("FPLCHAT_POSTGRES_VERSION", 0)

# allauth counts attempts here, so its limits hold across processes.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": [REDIS_URL],
        "KEY_PREFIX": "cache",
        "OPTIONS": SYNC_REDIS_OPTIONS,
    }
}

DATABASES = {"default": Env.db_url_config(DATABASE_URL)}
DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
DATABASES["default"]["OPTIONS"] = {
    "connect_timeout": 5,
    **DATABASES["default"].get("OPTIONS", {}),
    "pool": {
        "min_size": 1,
        "max_size": 12,
        "timeout": 5,
        # A pool's pauses double: between attempts to connect, and between connections found dead.
        # So it starts afresh often, and keeps few spare.
        "reconnect_timeout": 2,
        "max_idle": 10,
    },
}

FPL_API_BASE = (
    read_url("FPL_API_BASE", "https", "http").rstrip("/") or "https://fantasy.premierleague.com/api"
)
FPL_NOW = parsed("FPL_NOW", _parse_time, None, "a time such as 2026-04-10T17:00Z")
if DEMO:
    FPL_NOW = LIVE_DEMO_NOW if is_live_demo() else DEMO_NOW
SAMPLE_TOP_MANAGERS = switch("FPLCHAT_TOP_MANAGERS", True)


def _parse_origin(value: str) -> str:
    """The address as a browser writes it in an Origin header."""
    parts = urlsplit(value.lower() if "://" in value else f"https://{value.lower()}")
    default_port = {"http": 80, "https": 443}[parts.scheme]
    if not parts.hostname or parts.path.strip("/") or parts.query or parts.username:
        raise ValueError(value)
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    port = "" if parts.port in (None, default_port) else f":{parts.port}"
    return f"{parts.scheme}://{host.encode('idna').decode()}{port}"


PORT = whole_number("PORT", 8000)
FPLCHAT_URL = parsed(
    "FPLCHAT_URL", _parse_origin, "", "an address with no path: https://example.com"
)
# The address in links that leave the site: invitations, password resets and alerts.
SITE_URL = FPLCHAT_URL or _home.read_published_url() or f"http://localhost:{PORT}"
HTTPS = FPLCHAT_URL.startswith("https:")
LAN = switch("FPLCHAT_LAN", False)
if LAN and HTTPS:
    raise ImproperlyConfigured(
        "--lan serves plain HTTP, but FPLCHAT_URL is https. Unset it, or leave out --lan."
    )
SERVES_OTHER_MACHINES = LAN or bool(FPLCHAT_URL)

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = [*LOOPBACK_HOSTS]
if LAN:
    ALLOWED_HOSTS += [*list_lan_addresses(), get_mdns_name()]
if FPLCHAT_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(FPLCHAT_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [FPLCHAT_URL]
if HTTPS:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(FPLCHAT_URL).netloc
    # Probes and Prometheus do not come through the proxy.
    SECURE_REDIRECT_EXEMPT = [r"^(health|ready|metrics)$"]
    SECURE_HSTS_SECONDS = whole_number("FPLCHAT_HSTS_SECONDS", 180 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
