"""The real `@ag-ui/client`, against a real port."""

import json
import shutil
import subprocess
from pathlib import Path

from accounts.tokens import issue_token
from tests.needs import missing

CLIENTS = Path(__file__).parents[1] / "clients"


def test_the_real_client_holds_a_conversation(site, alice, claude, stars):
    if not (shutil.which("node") and (CLIENTS / "node_modules/@ag-ui/client").is_dir()):
        missing("Needs Node.js and `npm install --prefix tests/clients`.")
    claude.will(text="Let me look.", calls=[("get_teams", {})])
    claude.will_say("He is good.")
    claude.will_say("Still", fault="cut", hold_after=1)
    arguments = [f"{site}/agent/run", issue_token(alice, "Test"), f"who is {stars[0]}?", "sure?"]
    command = ["node", CLIENTS / "run_agent.mjs", *arguments]
    seen = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    said = [m["content"] for m in seen["messages"] if m["role"] == "assistant" and m.get("content")]
    assert said == ["Let me look.\n\nHe is good.", "Still"]
    results = [json.loads(m["content"]) for m in seen["messages"] if m["role"] == "tool"]
    assert "players" in results[0]
    assert any("teams" in result for result in results)
    assert seen["endings"][0]["conversation"] == str(alice.conversations.get().pk)
    assert "broke off" in seen["endings"][1]["error"]
