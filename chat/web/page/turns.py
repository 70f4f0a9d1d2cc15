"""A turn on the page: the question, then its cards, then the answer."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Subquery
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from chat.markdown import render_checked, render_unfinished
from chat.models import AgentRun, AgentRunQuerySet, Conversation
from chat.web.page.cards import render_card
from chat.web.page.follow_ups import suggest_follow_ups

TURNS_PER_PAGE = 10


def render_answer(run: AgentRun) -> SafeString:
    if run.is_live:
        return render_unfinished(run.answer)
    return render_checked(run.answer, run.figures)


def list_unchecked_figures(run: AgentRun) -> list[str]:
    return [figure["text"] for figure in run.figures if not figure["checked"]]


def render_turn(run: AgentRun, cards: list[SafeString] | None = None) -> SafeString:
    if cards is None:
        cards = [render_card(run, index, call) for index, call in enumerate(run.calls)]
    context = {"run": run, "cards": cards, "answer": render_answer(run)}
    context |= {"unchecked": list_unchecked_figures(run), "follow_ups": suggest_follow_ups(run)}
    return render_to_string("chat/_turn.html", context)


@dataclass(frozen=True)
class TurnPage:
    """Turns in a row, and whether more lie between them and `after`, or the chat's start."""

    runs: list[AgentRun]
    has_earlier: bool
    after: UUID | None = None

    @property
    def turns(self) -> list[SafeString]:
        return [render_turn(run) for run in self.runs]


def runs_of(conversation: Conversation) -> AgentRunQuerySet:
    return AgentRun.objects.filter(conversation=conversation).defer("transcript", "words")


def time_of(conversation: Conversation, run_id: UUID) -> Subquery:
    return Subquery(runs_of(conversation).filter(pk=run_id).values("created_at"))


def load_turn_page(
    conversation: Conversation, before: UUID | None = None, after: UUID | None = None
) -> TurnPage:
    """The latest page of the turns between two runs."""
    runs = runs_of(conversation).shown()
    if before:
        runs = runs.filter(created_at__lt=time_of(conversation, before))
    if after:
        runs = runs.filter(created_at__gt=time_of(conversation, after))
    latest = list(runs.reverse()[: TURNS_PER_PAGE + 1])
    return TurnPage(latest[:TURNS_PER_PAGE][::-1], len(latest) > TURNS_PER_PAGE, after)


def load_opening_pages(conversation: Conversation, sought: UUID | None) -> list[TurnPage]:
    """The end of a chat and, if it lies further back, the turn that a search found."""
    shown = runs_of(conversation).shown()
    if not (found := sought and shown.filter(pk=sought).first()):
        return [load_turn_page(conversation)]
    has_earlier = shown.filter(created_at__lt=found.created_at).exists()
    return [TurnPage([found], has_earlier), load_turn_page(conversation, after=found.pk)]
