"""The share of a follow-up's input that the model's prompt cache can serve.

A linked manager asks the reference questions, several to a chat. The scripted model applies the
API's rules of breakpoints and exact prefixes to the requests that it really gets.
"""

import re
from statistics import median

import httpx

from benchmarks.product import print_table
from tests.fakes.claude import Claude, Script
from tests.fakes.claude_rules import PromptCache
from tests.load.site import ENTRY_ID, site
from tests.needs import SHARED

TURNS_PER_CHAT = 5
ANSWER = "**A verdict first.** " + "Then a reason of the usual length. " * 12
KINDS = ("cache_read_input_tokens", "cache_creation_input_tokens", "input_tokens")


def main() -> None:
    listed = (SHARED / "cases/questions.md").read_text(encoding="utf-8")
    questions = re.findall(r"^\| \d+ \| (?:> )?(.+?) \|", listed, re.MULTILINE)
    claude = Claude()
    claude.otherwise = lambda request: Script(ANSWER)
    with site(ANTHROPIC_API_KEY="scripted", ANTHROPIC_BASE_URL=claude.url) as running:
        headers = {"Authorization": f"Bearer {running.token()}"}
        with httpx.Client(base_url=running.url, headers=headers, timeout=60) as client:
            client.post("/api/tools/link_team", json={"team": ENTRY_ID}).raise_for_status()
            for first in range(0, len(questions), TURNS_PER_CHAT):
                hold_chat(client, questions[first : first + TURNS_PER_CHAT])
    claude.close()
    cache = PromptCache()
    usages = [(len(request["messages"]), cache.usage_of(request)) for request in claude.requests]
    rows = [
        row("Follow-ups", "90%", [usage for messages, usage in usages if messages > 1]),
        row("First questions", "", [usage for messages, usage in usages[1:] if messages == 1]),
    ]
    print_table(["Requests", "Number", "Target", "Of all input", "Median", "Lowest"], rows)


def hold_chat(client: httpx.Client, questions: list[str]) -> None:
    conversation = None
    for question in questions:
        reply = client.post("/api/chat", json={"question": question, "conversation": conversation})
        conversation = reply.raise_for_status().json()["conversation"]


def row(what: str, target: str, usages: list[dict[str, int]]) -> list[object]:
    read = [usage[KINDS[0]] for usage in usages]
    whole = [sum(usage[kind] for kind in KINDS) for usage in usages]
    shares = [part / total for part, total in zip(read, whole, strict=True)]
    figures = (sum(read) / sum(whole), median(shares), min(shares))
    return [what, len(usages), target, *(f"{figure:.1%}" for figure in figures)]


if __name__ == "__main__":
    main()
