"""Taking one's data away, and having it removed."""

from uuid import UUID

from allauth.account.forms import ReauthenticateForm
from allauth.core import ratelimit
from anyascii import anyascii
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.deletion import delete_user
from accounts.http import SignedInRequest
from chat.models import AgentRun
from chat.web import exports
from chat.web.views.conversations import get_own_conversation, stop_all


def download(name: str, extension: str) -> dict[str, str]:
    kind = {"md": "text/markdown; charset=utf-8", "json": "application/json"}[extension]
    filename = f"{slugify(anyascii(name))[:80] or 'chat'}.{extension}"
    return {
        "Content-Type": kind,
        "Content-Disposition": content_disposition_header(True, filename) or "",
    }


@require_safe
@login_required
@never_cache
def export_markdown(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    conversation = get_own_conversation(request, conversation_id)
    text = exports.export_as_markdown(conversation)
    return HttpResponse(text, headers=download(conversation.title, "md"))


@require_safe
@login_required
@never_cache
def export_json(request: SignedInRequest, conversation_id: UUID) -> HttpResponse:
    conversation = get_own_conversation(request, conversation_id)
    text = exports.dump_json(exports.export_conversation(conversation))
    return HttpResponse(text, headers=download(conversation.title, "json"))


@require_safe
@login_required
@never_cache
def export_everything(request: SignedInRequest) -> StreamingHttpResponse:
    headers = download("fpl-chat-data", "json")
    return StreamingHttpResponse(exports.stream_everything(request.user), headers=headers)


@require_POST
@login_required(redirect_field_name=None)  # Signing in must not lead back here.
def delete_account(request: SignedInRequest) -> HttpResponse:
    user = request.user
    # allauth's form counts wrong passwords against the same limit as signing in.
    if not (form := ReauthenticateForm(request.POST, user=user)).is_valid():
        messages.error(request, f"Your account was not deleted. {form.errors['password'][0]}")
        return redirect("account")
    stop_all(AgentRun.objects.owned_by(user))
    logout(request)
    # Or signing up again within minutes would send no mail.
    ratelimit.clear(request, action="confirm_email", key=user.email)
    delete_user(user)
    messages.success(request, "Your account and all its chats have been deleted.")
    return redirect("account_login")
