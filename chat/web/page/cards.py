"""A call as the page shows it: what is being looked up, then its card."""

from datetime import timedelta

import structlog
from django.conf import settings
from django.template.loader import get_template, render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from chat.models import AgentRun
from chat.tools.calls import Call
from chat.tools.registry import all_tools

log = structlog.get_logger(__name__)

# An older card is history: asked again, "this gameweek" could mean another.
LIVE_FOR = timedelta(hours=12)


def stays_live(run: AgentRun, call: Call) -> bool:
    """Whether the card is of matches in play, and may be looked up again unasked."""
    tool = all_tools().get(call.name)
    if tool is None or tool.writes or timezone.now() - run.created_at > LIVE_FOR:
        return False
    drawing = (call.result or {}).get("card")
    return isinstance(drawing, dict) and bool(drawing.get("live"))


def render_card(run: AgentRun, place: int, call: Call) -> SafeString:
    """The call at that place in the run's trace."""
    tool = all_tools().get(call.name)
    context = {"run": run, "place": place, "call": call, "tool": tool}
    if call.result is not None:
        context |= {"body": card_body(call), "live": stays_live(run, call)}
    return render_to_string("chat/_card.html", context)


def card_body(call: Call) -> SafeString | None:
    """None if it can't be drawn, as when a result was stored by an earlier version."""
    try:
        return render_to_string(all_tools()[call.name].card, {"result": call.result, "call": call})
    except Exception:
        log.exception("card crashed", tool=call.name)
        return None


def compile_templates() -> None:
    """Ahead of a process's first question, whose cards would otherwise wait for it."""
    folder = settings.ASSETS_DIR / "templates"
    for file in (*folder.glob("cards/*.html"), *folder.glob("chat/*.html")):
        get_template(file.relative_to(folder).as_posix())
