"""A real web process, while its own Postgres or Redis is frozen with SIGSTOP."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest

from fplchat.local.home import Home
from fplchat.local.locks import wait_until
from tests.local.processes import TIMEOUT_SECONDS, Running, answers, embedded_in, run, submit

ALICE = {"login": "alice@example.com", "password": "a long, rare phrase"}


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    path = tmp_path_factory.mktemp("outages")
    environment = embedded_in(path) | {"FPLCHAT_DEMO": "1"}
    with Running("serve", "--port=0", **environment) as web:
        web.says("serving")
        token = run("create_token", "program@example.com", **environment).stdout.split()[-1]
        run("refresh_fpl", **environment).check_returncode()
        web.address, web.home = web.ready_at(), Home(path / "demo")
        account = {"email": ALICE["login"], "password1": ALICE["password"]}
        session = submit(web.address, "/accounts/signup/", account).cookies["sessionid"]
        web.headers = {"Authorization": f"Bearer {token}", "Cookie": f"sessionid={session}"}
        yield web


@contextmanager
def frozen(web, name):
    server = psutil.Process(int((web.home.private / f"{name}.pid").read_text()))
    server.suspend()
    processes = server.children(recursive=True)
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in (*processes, server):
            with suppress(psutil.NoSuchProcess):
                process.resume()
    assert wait_until(lambda: answers(f"{web.address}/ready"), TIMEOUT_SECONDS)


def send(web, route, body=None):
    method, path = route.split()
    return httpx.request(method, web.address + path, json=body, headers=web.headers, timeout=60)


def test_with_postgres_frozen_everything_is_a_503_that_says_so(web):
    routes = ["GET /", "GET /account/", "GET /api/conversations", "POST /api/tools/get_teams"]
    routes += ["POST /api/chat", "POST /agent/run", "POST /mcp"]
    with frozen(web, "postgres"), ThreadPoolExecutor(10) as threads:
        ready = threads.submit(send, web, "GET /ready")
        for reply in threads.map(lambda route: send(web, route), routes):
            assert (reply.status_code, reply.headers["Retry-After"]) == (503, "5"), reply.url
            assert "database is unavailable" in reply.text
        assert ready.result().json() == {"status": "no database"}
        assert answers(f"{web.address}/health")
        web.says('"cause": "no database"')
    assert send(web, "POST /api/chat", {"question": "/table"}).json()["status"] == "done"


def test_with_redis_frozen_signing_in_is_a_503_and_look_ups_go_on(web):
    with frozen(web, "redis"):
        refused = submit(web.address, "/accounts/login/", ALICE)
        assert (refused.status_code, "Redis server is unavailable" in refused.text) == (503, True)
        assert send(web, "GET /ready").json() == {"status": "no Redis"}
        assert send(web, "POST /api/tools/get_teams").json()["teams"]
        web.says('"cause": "no Redis"')
    # Thawed, Redis takes allauth's lock for the attempt that gave up. It lapses in seconds.
    assert wait_until(lambda: submit(web.address, "/accounts/login/", ALICE).is_redirect, 60)


def test_a_repeated_key_leaves_no_text_in_the_log_of_postgres(web):
    body = {"question": "private words", "idempotency_key": "private key"}
    assert [send(web, "POST /api/chat", body).status_code for _ in range(2)] == [200, 200]
    log = (web.home.private / "postgres.log").read_text()
    assert "ready to accept connections" in log
    assert not re.search("private (words|key)", log)
