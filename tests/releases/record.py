"""Store what a user of this release would have, for every later one to open.

Run `python -m tests.releases.record` at each release, and never again for an earlier one.
"""

import json
import tempfile
from importlib.metadata import version
from pathlib import Path

import httpx
import psycopg

from fplchat.local.home import Home
from tests.fakes.claude import Claude
from tests.local.processes import Running, embedded_in, run

FOLDER = Path(__file__).parent
EMAIL, PASSWORD = "alice@example.com", "a long test password"
SWAP = {"sell": ["Lindqvar"], "buy": ["Appleford"]}
ARGUMENTS = {
    "link_team": {"team": 101},
    "get_players": {"names": ["Håvardsen", "Okonedo"]},
    "check_transfers": SWAP,
    "compare_moves": {"ideas": [SWAP]},
    "time_chip": {"chip": "bboost"},
    "correct_squad": {"sold": SWAP["sell"], "bought": SWAP["buy"], "bank": 2.5},
}
LAST = ["correct_squad", "undo_corrections", "unlink_team", "link_team", "correct_squad"]


def sign_in(client, page="login"):
    address = f"/accounts/{page}/"
    form = {"login": EMAIL, "email": EMAIL, "password": PASSWORD, "password1": PASSWORD}
    form["csrfmiddlewaretoken"] = client.get(address).cookies["csrftoken"]
    assert client.post(address, data=form).status_code == 302


def use_every_tool(client, claude):
    """A chat for each, in which the model calls it."""
    paths = client.get("/api/openapi.json").json()["paths"]
    tools = [path.removeprefix("/api/tools/") for path in paths if "/tools/" in path]
    replies = []
    for name in ["link_team", *(tool for tool in tools if tool not in LAST), *LAST]:
        claude.will_call(name, **ARGUMENTS.get(name, {}))
        claude.will_say("**Noted.** You have 2 free transfers.")
        replies.append(client.post("/api/chat", json={"question": f"Deadline? {name}"}).json())
        assert "error" not in replies[-1]["tool_calls"][-1]["result"], replies[-1]
    return {reply["conversation"]: reply["question"] for reply in replies}


def main():
    claude, release = Claude(), version("fplchat")
    with tempfile.TemporaryDirectory() as folder:
        environment = embedded_in(folder) | {"FPLCHAT_DEMO": "1"}
        environment |= {"ANTHROPIC_API_KEY": "scripted", "ANTHROPIC_BASE_URL": claude.url}
        with Running("up", "--port=0", **environment) as up:
            client = httpx.Client(base_url=up.ready_at(), timeout=60)
            run("refresh_fpl", **environment).check_returncode()
            sign_in(client, "signup")
            token = run("create_token", EMAIL, **environment).stdout.split()[-1]
            client.headers["Authorization"] = f"Bearer {token}"
            kept = {"token": token, "chats": use_every_tool(client, claude)}
            kept["squad"] = client.post("/api/tools/get_squad").json()
            with psycopg.connect(Home(Path(folder, "demo")).database_url) as database:
                for bulk in ("matchrow", "projectionrow", "pastseasonrow"):  # Keeps the file small.
                    database.execute(f"DELETE FROM fpldata_{bulk} WHERE player_id > 30")
            run("backup", FOLDER / f"{release}.dump", **environment).check_returncode()
    (FOLDER / f"{release}.json").write_text(json.dumps(kept, indent=1) + "\n")
    claude.close()


if __name__ == "__main__":
    main()
