from typing import Any
from uuid import UUID

from asgiref.sync import async_to_sync
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.http import SignedInRequest, cleaned
from chat.commands.registry import all_commands
from chat.models import QUESTION_LENGTH, TITLE_LENGTH, AgentRunQuerySet, Conversation
from chat.runs.stop import delete_conversation, request_stop
from chat.web.forms import ListingForm, SoughtTurnForm, TitleForm, TurnPageForm
from chat.web.page import frames
from chat.web.page.listing import load_listing
from chat.web.page.status import read_game_status
from chat.web.page.turns import load_opening_pages, load_turn_page, runs_of
from chat.web.page.welcome import build_welcome
from fpldata.snapshot import Snapshot
from fpldata.store import load_snapshot, read_load_step, why_no_data

BAD_TITLE = f"A title needs 1 to {TITLE_LENGTH} characters."
DELETED = "Chat deleted."


def get_own_conversation(request: SignedInRequest, conversation_id: UUID) -> Conversation:
    return get_object_or_404(Conversation.objects.owned_by(request.user), pk=conversation_id)


def stop_all(runs: AgentRunQuerySet) -> None:
    """Nobody should pay for an answer that has nowhere to be kept."""
    for run in runs.live():
        async_to_sync(request_stop)(run)


def render_chat(
    request: SignedInRequest, snapshot: Snapshot | None, **context: Any
) -> HttpResponse:
    context |= {
        "status": read_game_status(snapshot),
        "load_step": read_load_step(),
        "commands": all_commands().values(),
        "question_length": QUESTION_LENGTH,
    }
    return render(request, "chat/chat.html", context)


@require_safe
@login_required
@never_cache
def new(request: SignedInRequest) -> HttpResponse:
    if (snapshot := load_snapshot()) is None:
        return render_chat(request, None, trouble=why_no_data())
    return render_chat(request, snapshot, welcome=build_welcome(request.user, snapshot))


@require_safe
@login_required
@never_cache
def show(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    conversation = get_own_conversation(request, conversation_id)
    turn_pages = load_opening_pages(conversation, cleaned(SoughtTurnForm(request.GET))["turn"])
    return render_chat(request, load_snapshot(), conversation=conversation, turn_pages=turn_pages)


@require_safe
@login_required
def earlier_turns(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    conversation = get_own_conversation(request, conversation_id)
    turn_page = load_turn_page(conversation, **cleaned(TurnPageForm(request.GET)))
    return render(
        request, "chat/_turn_page.html", {"conversation": conversation, "turn_page": turn_page}
    )


@require_safe
@login_required
def older(request: SignedInRequest) -> HttpResponse:
    listing = load_listing(request.user, **cleaned(ListingForm(request.GET)))
    return render(request, "chat/_listing.html", {"listing": listing})


@require_safe
@login_required
def options(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    conversation = get_own_conversation(request, conversation_id)
    is_open = str(conversation.pk) in request.headers.get("HX-Current-URL", "")
    context = {"conversation": conversation, "title_length": TITLE_LENGTH, "is_open": is_open}
    return render(request, "chat/_options.html", context)


@require_POST
@login_required
def rename(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    """From another page htmx sends the form, and only the list changes."""
    conversation = get_own_conversation(request, conversation_id)
    if (form := TitleForm(request.POST)).is_valid():
        conversation.rename(form.cleaned_data["title"])
    if "HX-Request" in request.headers:
        refusal = frames.render_toast(BAD_TITLE, is_error=True)
        return HttpResponse(refusal if form.errors else frames.render_renamed(conversation))
    if form.errors:
        messages.error(request, BAD_TITLE)
    return redirect("conversation", conversation.pk)


@require_POST
@login_required
def delete(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    if (
        conversation := Conversation.objects.owned_by(request.user)
        .filter(pk=conversation_id)
        .first()
    ):
        # Stored first, so that the second request of a double tap finds the chat or this.
        request.session["deleted_chat"] = str(conversation_id)
        request.session.save()
        stop_all(runs_of(conversation))
        delete_conversation(conversation)
    elif request.session.load().get("deleted_chat") != str(conversation_id):
        raise Http404
    if "HX-Request" in request.headers:
        removal = frames.wrap_partial(f"#chat-{conversation_id}", "delete")
        return HttpResponse(removal + frames.render_toast(DELETED))
    messages.success(request, DELETED)
    return redirect("new_conversation")
