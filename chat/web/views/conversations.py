from typing import Any
from uuid import UUID

from asgiref.sync import async_to_sync
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.http import SignedInRequest, cleaned
from chat.commands.registry import all_commands
from chat.models import QUESTION_LENGTH, TITLE_LENGTH, AgentRunQuerySet, Conversation
from chat.runs.stop import request_stop
from chat.web.forms import ListingForm, SoughtTurnForm, TitleForm, TurnPageForm
from chat.web.page.listing import listing_of
from chat.web.page.status import game_status
from chat.web.page.turns import opening_stretches, runs_of, stretch_of
from chat.web.page.welcome import welcome_for
from fpldata.snapshot import Snapshot
from fpldata.store import load_snapshot, why_no_data


def own_conversation(request: SignedInRequest, conversation_id: UUID) -> Conversation:
    return get_object_or_404(Conversation.objects.owned_by(request.user), pk=conversation_id)


def stop_all(runs: AgentRunQuerySet) -> None:
    """Nobody should pay for an answer that has nowhere to be kept."""
    for run in runs.live():
        async_to_sync(request_stop)(run)


def chat_page(request: SignedInRequest, snapshot: Snapshot | None, **context: Any) -> HttpResponse:
    context |= {
        "status": game_status(snapshot),
        "commands": all_commands().values(),
        "question_length": QUESTION_LENGTH,
    }
    return render(request, "chat/chat.html", context)


@require_safe
@login_required
@never_cache
def new(request: SignedInRequest) -> HttpResponse:
    if (snapshot := load_snapshot()) is None:
        return chat_page(request, None, trouble=why_no_data())
    return chat_page(request, snapshot, welcome=welcome_for(request.user, snapshot))


@require_safe
@login_required
@never_cache
def show(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    conversation = own_conversation(request, conversation_id)
    stretches = opening_stretches(conversation, cleaned(SoughtTurnForm(request.GET))["turn"])
    return chat_page(request, load_snapshot(), conversation=conversation, stretches=stretches)


@require_safe
@login_required
def earlier_turns(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    conversation = own_conversation(request, conversation_id)
    stretch = stretch_of(conversation, **cleaned(TurnPageForm(request.GET)))
    return render(request, "chat/_stretch.html", {"conversation": conversation, "stretch": stretch})


@require_safe
@login_required
def older(request: SignedInRequest) -> HttpResponse:
    listing = listing_of(request.user, **cleaned(ListingForm(request.GET)))
    return render(request, "chat/_listing.html", {"listing": listing})


@require_safe
@login_required
def options(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    conversation = own_conversation(request, conversation_id)
    context = {"conversation": conversation, "title_length": TITLE_LENGTH}
    return render(request, "chat/_options.html", context)


@require_POST
@login_required
def rename(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    conversation = own_conversation(request, conversation_id)
    if (form := TitleForm(request.POST)).is_valid():
        conversation.title = form.cleaned_data["title"]
        conversation.save(update_fields=["title"])
    else:
        messages.error(request, f"A title needs 1 to {TITLE_LENGTH} characters.")
    return redirect("conversation", conversation.pk)


@require_POST
@login_required
def delete(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    conversation = own_conversation(request, conversation_id)
    stop_all(runs_of(conversation))
    conversation.delete()
    messages.success(request, "Chat deleted.")
    return redirect("new_conversation")
