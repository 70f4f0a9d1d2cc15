"""ntfy's publishing as JSON, and polling, by the rules at https://docs.ntfy.sh/publish/."""

import json
import re
import time

from tests.fakes.web_service import WebService

NAME = re.compile(r"[-_A-Za-z0-9]{1,64}")
FIELDS = {"topic", "message", "title", "tags", "priority", "actions", "click", "sequence_id"}
MAX_MESSAGE_BYTES = 4096


def find_fault(message):
    actions = message.get("actions", [])
    rules = {
        "unknown field": message.keys() <= FIELDS,
        "topic invalid": NAME.fullmatch(message.get("topic", "")),
        "sequence ID invalid": NAME.fullmatch(message.get("sequence_id", "none")),
        "message too large": len(message.get("message", "").encode()) <= MAX_MESSAGE_BYTES,
        "invalid priority": message.get("priority", 3) in range(1, 6),
        "only 3 actions allowed": len(actions) <= 3,
        "action invalid": all(
            each["action"] in ("view", "http") and each.get("label") and each.get("url")
            for each in actions
        ),
    }
    return next((fault for fault, holds in rules.items() if not holds), None)


class Ntfy(WebService):
    def __init__(self):
        super().__init__()
        self.messages = []

    def answer(self, request, body):
        if request.path == "/v1/health":
            return 200, {}, '{"healthy":true}'
        if polled := re.fullmatch(r"/(.+)/json\?poll=1", request.path):
            cached = (each for each in self.messages if each["topic"] == polled[1])
            return 200, {}, "".join(f"{json.dumps(each)}\n" for each in cached)
        if (request.command, request.path) != ("POST", "/"):
            return 404, {}, "page not found"
        if fault := find_fault(message := json.loads(body)):
            return 400, {}, fault
        self.messages.append(message | {"event": "message", "time": time.time()})
        return 200, {}, json.dumps(message)

    @property
    def titles(self):
        return [message["title"] for message in self.messages]
