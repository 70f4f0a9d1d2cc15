import stat

import psycopg

from fplchat.local.embedded import EmbeddedServers
from fplchat.local.home import Home
from tests.local.processes import embedded_in, run


def test_a_backup_is_restored_whole_and_only_when_that_is_safe(tmp_path):
    home, backup = Home(tmp_path), tmp_path / "fplchat.dump"

    def fplchat(*arguments):
        return run(*arguments, **embedded_in(home.path))

    def emails():
        with psycopg.connect(home.database_url) as database:
            return [email for (email,) in database.execute("SELECT email FROM accounts_user")]

    token = fplchat("create_token", "alice@example.com")
    assert token.stdout.splitlines()[-1].startswith("fplchat_"), token.stderr
    with EmbeddedServers(home):
        assert fplchat("backup", backup).returncode == 0
        assert stat.S_IMODE(backup.stat().st_mode) == 0o600
        with psycopg.connect(home.database_url, autocommit=True) as in_use:
            in_use.execute("UPDATE accounts_user SET email = 'later@example.com'")
            assert "add --replace" in fplchat("restore", backup).stderr
            assert "in use" in fplchat("restore", "--replace", backup).stderr
        (cut := tmp_path / "cut.dump").write_bytes(backup.read_bytes()[:-200])
        assert "Nothing was changed" in fplchat("restore", "--replace", cut).stderr
        assert emails() == ["later@example.com"]

        assert fplchat("restore", "--replace", backup).returncode == 0
        assert emails() == ["alice@example.com"]
