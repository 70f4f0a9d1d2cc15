"""The environment that tests run in: no developer's key, data or settings, and no network."""

import atexit
import os
import shutil
import socket
import tempfile
from urllib.parse import parse_qs, urlencode, urlsplit

OUR_SETTINGS = ("ANTHROPIC_", "DATABASE_URL", "EMAIL_", "FPL_", "FPLCHAT_", "PORT", "PROMETHEUS_")
KEPT = ("FPLCHAT_SERVER_PATH",)


def isolate():
    # xdist's workers inherit this environment, so what was given is kept under other names.
    given_database = os.environ.setdefault("GIVEN_DATABASE_URL", os.getenv("DATABASE_URL", ""))
    given_redis = os.environ.setdefault("GIVEN_REDIS_URL", os.getenv("REDIS_URL", ""))
    for name in list(os.environ):
        if name.startswith(OUR_SETTINGS) and name not in KEPT:
            del os.environ[name]
    nowhere = _address_that_refuses()
    os.environ.update(
        FPLCHAT_HOME=_throwaway_folder(),
        DATABASE_URL=given_database,
        REDIS_URL=given_redis and _neighbouring_redis(given_redis),
        ANTHROPIC_BASE_URL=nowhere,
        FPLCHAT_NTFY_URL=nowhere,
        FPL_API_BASE=f"{nowhere}/api",
    )


def _throwaway_folder():
    folder = tempfile.mkdtemp(prefix="fplchat-tests-")
    atexit.register(shutil.rmtree, folder)
    return folder


def _address_that_refuses():
    reserved = socket.socket()
    reserved.bind(("127.0.0.1", 0))
    atexit.register(reserved.close)
    return f"http://127.0.0.1:{reserved.getsockname()[1]}"


def _neighbouring_redis(url):
    """The same server's next database, or the one after for each further xdist worker."""
    parts = urlsplit(url)
    query = parse_qs(parts.query)
    in_path = parts.path.strip("/") if parts.scheme != "unix" else ""
    own = int(query.pop("db", [in_path or 0])[0])
    number = own + 1 + int(os.getenv("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    if parts.scheme == "unix":
        return f"unix://{parts.netloc}{parts.path}?{urlencode(query | {'db': number}, True)}"
    return parts._replace(path=f"/{number}", query=urlencode(query, True)).geturl()
