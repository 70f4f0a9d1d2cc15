import os
import signal
import stat

import psutil
import psycopg
import pytest
from django.core.management import CommandError

from fplchat.local import programs
from fplchat.local.embedded import EmbeddedServers
from fplchat.local.home import Home
from fplchat.local.locks import wait_until


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    # Too long for a socket's path, and with what a URL or a list of paths would split at.
    home = Home(tmp_path_factory.mktemp("home") / f"Ødegaard's files, 100% {'long' * 25}")
    yield home
    home.socket_folder.unlink()


def query(home, statement):
    with psycopg.connect(home.database_url) as database:
        cursor = database.execute(statement)
        return cursor.fetchone()[0] if cursor.description else None


def process_of(server):
    return psutil.Process(int(server.pid_file.read_text()))


def test_commands_share_the_servers_and_the_last_one_out_stops_them(home):
    first = EmbeddedServers(home).__enter__()
    started = [process_of(server) for server in first.servers]
    with EmbeddedServers(home) as second:
        assert [process_of(server) for server in second.servers] == started
        first.__exit__()
        assert all(server.answers() for server in second.servers)
    assert not any(server.is_running() for server in first.servers)


def test_servers_come_back_after_a_hard_kill_with_their_data(home):
    with EmbeddedServers(home) as embedded:
        query(home, "CREATE TABLE kept AS SELECT 'Saka' AS name")
        for server in embedded.servers:
            process_of(server).send_signal(signal.SIGKILL)
        assert wait_until(lambda: not any(s.is_running() for s in embedded.servers), 30)
        assert embedded.revive() == ["Postgres", "Redis"]
        assert query(home, "SELECT name FROM kept") == "Saka"


def test_the_logs_outlast_a_restart_and_never_hold_what_a_statement_said(home):
    with EmbeddedServers(home) as embedded, pytest.raises(psycopg.DataError, match="private"):
        query(home, "SELECT 'private words'::uuid")
    postgres, redis = (server.log_file for server in embedded.servers)
    before = postgres.read_text(), redis.read_text()
    assert "private words" not in before[0]
    with postgres.open("a") as log:
        log.write("2026-01-01 10:00:00.000 UTC [1] STATEMENT:  SELECT\n\t'private words'\n")
    with EmbeddedServers(home):
        assert postgres.read_text().startswith(before[0])
        assert redis.read_text().startswith(before[1])
    assert "private words" not in postgres.read_text()


def test_asking_for_another_version_of_postgres_says_how_to_move(home, settings):
    with EmbeddedServers(home, redis=False):
        settings.POSTGRES_VERSION = home.postgres_major() + 1
    with pytest.raises(CommandError, match="restore into a new FPLCHAT_HOME"):
        EmbeddedServers(home, redis=False).__enter__()


def test_other_users_have_no_way_in(home):
    with EmbeddedServers(home) as embedded:
        assert stat.S_IMODE(home.private.stat().st_mode) == 0o700
        for server in embedded.servers:
            assert process_of(server).net_connections("inet") == []
        assert process_of(embedded.servers[0]).uids().real != 0


def test_the_database_folds_the_case_of_accented_letters(home):
    with EmbeddedServers(home, redis=False):
        assert query(home, "SELECT upper('ødegaard')") == "ØDEGAARD"


def fake_redis(folder, version, then="exit 1"):
    folder.mkdir()
    script = folder / "redis-server"
    script.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo v={version}\n{then}\n')
    script.chmod(0o755)
    return str(folder)


def test_a_server_that_cannot_start_is_quoted_and_one_too_old_is_passed_over(tmp_path, monkeypatch):
    old = fake_redis(tmp_path / "old", "5.0.7", then="echo Too old")
    broken = fake_redis(tmp_path / "broken", "8.0.1", then="echo No space left on device")
    monkeypatch.setenv("FPLCHAT_SERVER_PATH", os.pathsep.join([old, broken]))
    with pytest.raises(CommandError, match=r"Redis did not start.*\nNo space left"):
        EmbeddedServers(Home(tmp_path), postgres=False).__enter__()


def test_a_failed_download_says_what_to_do_instead(tmp_path, monkeypatch):
    async def offline(*_):
        raise OSError("no route")

    monkeypatch.setenv("FPLCHAT_SERVER_PATH", str(tmp_path))
    monkeypatch.setattr(programs, "_downloads", lambda: tmp_path)
    monkeypatch.setattr(programs, "_install", offline)
    with pytest.raises(CommandError, match=r"no route\n.*package manager, or set DATABASE_URL"):
        EmbeddedServers(Home(tmp_path)).__enter__()
