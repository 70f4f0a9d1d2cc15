import stat

import psycopg
import pytest
from django.core.management import CommandError

from fplchat.backups.client import PostgresClient
from fplchat.cli import FOR_AN_EXISTING_SITE
from fplchat.local.embedded import EmbeddedServers
from fplchat.local.home import Home
from tests.local.processes import embedded_in, run
from tests.releases.record import FOLDER

ANOTHER_SITES_BACKUP = FOLDER / "0.1.0.dump"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A site with one account."""
    home = Home(tmp_path_factory.mktemp("site"))
    token = fplchat(home, "create_token", "alice@example.com")
    assert f"Making a new site in {home.path}, on Postgres" in token.stderr
    with EmbeddedServers(home):
        yield home


@pytest.fixture(scope="module")
def backup(home):
    done = fplchat(home, "backup", file := home.path / "fplchat.dump")
    assert done.returncode == 0, done.stderr
    return file


def fplchat(home, *arguments, **environment):
    return run(*arguments, **embedded_in(home.path) | environment)


def execute(url, statement):
    with psycopg.connect(url, autocommit=True) as database:
        cursor = database.execute(statement)
        return cursor.description and [row[0] for row in cursor]


def test_a_backup_is_restored_whole_and_only_when_that_is_safe(home, backup, tmp_path):
    def emails():
        return execute(home.database_url, "SELECT email FROM accounts_user")

    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    with psycopg.connect(home.database_url, autocommit=True) as in_use:
        in_use.execute("UPDATE accounts_user SET email = 'later@example.com'")
        assert "add --replace" in fplchat(home, "restore", backup).stderr
        assert "in use" in fplchat(home, "restore", "--replace", backup).stderr
    (cut := tmp_path / "cut.dump").write_bytes(backup.read_bytes()[:-200])
    assert "Nothing was changed" in fplchat(home, "restore", "--replace", cut).stderr
    assert emails() == ["later@example.com"]

    assert fplchat(home, "restore", "--replace", backup).returncode == 0
    assert emails() == ["alice@example.com"]
    assert fplchat(home, "backup", backup).returncode == 0  # It is still the same site.


@pytest.mark.parametrize("command", sorted(FOR_AN_EXISTING_SITE))
def test_without_its_site_a_command_is_refused_and_creates_nothing(command, tmp_path):
    (file := tmp_path / "good.dump").write_text("good")
    done = run(command, file, XDG_DATA_HOME=str(tmp_path), **embedded_in(""))
    assert (done.returncode, "There is no site in" in done.stderr) == (1, True)
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "good")


def test_another_sites_backup_is_not_overwritten(home, tmp_path):
    (file := tmp_path / "good.dump").write_bytes(good := ANOTHER_SITES_BACKUP.read_bytes())
    assert "backup of another site" in fplchat(home, "backup", file).stderr
    assert file.read_bytes() == good


def test_another_applications_database_is_neither_backed_up_nor_dropped(home, backup):
    execute(home.database_url, "CREATE DATABASE shop")
    shop = home.database_url.replace("/fplchat?", "/shop?")
    execute(shop, "CREATE TABLE accounts_user AS SELECT 'kept' AS name")
    assert "holds no FPL Chat site" in fplchat(home, "backup", backup, DATABASE_URL=shop).stderr
    refused = fplchat(home, "restore", "--replace", backup, DATABASE_URL=shop)
    assert "not FPL Chat's, such as accounts_user" in refused.stderr
    assert execute(shop, "SELECT name FROM accounts_user") == ["kept"]


@pytest.mark.parametrize("kind", ["TABLE", "VIEW"])
def test_what_someone_keeps_beside_our_tables_is_not_dropped(home, backup, kind):
    execute(home.database_url, f"CREATE {kind} report AS SELECT email FROM accounts_user")
    refused = fplchat(home, "restore", "--replace", backup)
    execute(home.database_url, f"DROP {kind} report")
    assert (refused.returncode, "report" in refused.stderr) == (1, True)


def test_a_later_format_is_read_by_a_later_client_or_refused_with_advice(db, tmp_path, monkeypatch):
    for major in (15, 18):
        (folder := tmp_path / str(major)).mkdir()
        for name in ("pg_dump", "pg_restore", "psql"):
            (folder / name).write_text(f"#!/bin/sh\necho {major}.1")
            (folder / name).chmod(0o755)
    monkeypatch.setenv("FPLCHAT_SERVER_PATH", f"{tmp_path}/15:{tmp_path}/18")
    (file := tmp_path / "later.dump").write_bytes(b"PGDMP\x01\x10")
    assert PostgresClient.for_reading(file).folder.name == "18"
    file.write_bytes(b"PGDMP\x01\x63")
    with pytest.raises(CommandError, match="from a later Postgres"):
        PostgresClient.for_reading(file)
