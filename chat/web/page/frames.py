"""What a socket sends: fragments that say how things stand, so that repeating one is harmless."""

from collections.abc import AsyncIterator
from uuid import UUID

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from accounts.models import User
from chat.models import AgentRun, Conversation
from chat.runs.follow import follow
from chat.tools.calls import Call
from chat.web.page.cards import render_card
from chat.web.page.status import read_game_status
from chat.web.page.turns import render_answer, render_turn
from fpldata.snapshot import Snapshot


def wrap_partial(target: str, swap: str, html: str = "") -> str:
    return f'<hx-partial hx-target="{target}" hx-swap="{swap}">{html}</hx-partial>'


def render_removal(run_id: UUID) -> str:
    return wrap_partial(f"#run-{run_id}", "delete")


def render_turn_frame(run: AgentRun, cards: list[SafeString] | None = None) -> str:
    removal = render_removal(run.replaces) if run.replaces and not run.keeps_earlier else ""
    if run.replaced:
        return removal + render_removal(run.pk)
    return removal + wrap_partial("#turns", "upsert", render_turn(run, cards))


def render_status(user: User, snapshot: Snapshot | None, load_step: str | None) -> str:
    context = {"user": user, "status": read_game_status(snapshot), "load_step": load_step}
    return wrap_partial("#status", "outerMorph", render_to_string("chat/_status.html", context))


def render_conversation(conversation: Conversation) -> str:
    """The chat's title, and its place at the top of the list."""
    context = {"conversation": conversation, "listed": conversation}
    return (
        wrap_partial("#heading", "outerMorph", render_to_string("chat/_heading.html", context))
        + wrap_partial(f"#chat-{conversation.pk}", "delete")
        + wrap_partial("#chats", "afterbegin", render_to_string("chat/_listed.html", context))
    )


def render_renamed(conversation: Conversation) -> str:
    html = render_to_string("chat/_listed.html", {"listed": conversation})
    return wrap_partial(f"#chat-{conversation.pk}", "outerMorph", html)


def render_toast(text: str, *, is_error: bool = False) -> str:
    html = format_html('<p class="toast{}">{}</p>', " bad" if is_error else "", text)
    return wrap_partial("#toasts", "innerHTML", html)


class DrawnCards:
    """A run's cards, each drawn only when it starts, makes progress or finishes."""

    def __init__(self) -> None:
        self.all: list[SafeString] = []
        self._drawn: dict[tuple[str, bool, float | None], SafeString] = {}

    def update(self, run: AgentRun) -> list[SafeString]:
        """Those that have changed."""
        before = self.all
        self.all = [self._draw(run, index, call) for index, call in enumerate(run.calls)]
        return [card for card in self.all if card not in before]

    def _draw(self, run: AgentRun, index: int, call: Call) -> SafeString:
        if (state := (call.id, call.finished, call.progress)) not in self._drawn:
            self._drawn[state] = render_card(run, index, call)
        return self._drawn[state]


async def stream_run(run: AgentRun, surroundings: str = "") -> AsyncIterator[str]:
    """The whole turn, then only its new cards and its answer, then the whole turn as stored.

    The first and last frames also carry `surroundings`, so either makes up for all the rest.
    """
    cards, trace, answer = DrawnCards(), None, ""
    # Only while the page shows it live, so that a late frame cannot spoil a finished turn.
    turn = f"#run-{run.pk}[data-status=live]"
    async for state in follow(run):
        frame = ""
        if trace is None or not state.is_live:
            cards.update(state)
            frame = surroundings + render_turn_frame(state, cards.all)
        else:
            if state.trace is not trace and (changed := cards.update(state)):
                frame = wrap_partial(f"{turn} .cards", "upsert", "".join(changed))
            if state.answer != answer:
                frame += wrap_partial(f"{turn} .answer", "innerMorph", render_answer(state))
        trace, answer = state.trace, state.answer
        if frame:
            yield frame
