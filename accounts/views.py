"""The account page and its forms."""

from typing import Any

from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.budget import dollars_spent_today
from accounts.forms import TeamForm, TimeZoneForm, TokenForm, time_zone_choices
from accounts.http import SignedInRequest, cleaned
from accounts.limits import RateLimited
from accounts.team.state import load_team_state
from accounts.team.store import CorrectionStore
from accounts.tokens import issue_token
from fpldata.api.errors import FplError
from fpldata.clock import game_now
from fpldata.demo.people import DEMO_ENTRY_ID
from fpldata.errors import GameError
from fpldata.store import load_snapshot

TOKENS_PER_USER = 50
NO_DATA = "FPL’s data has not loaded yet. Try again in a moment."


def account_page(request: SignedInRequest, **context: Any) -> HttpResponse:
    user, snapshot = request.user, load_snapshot()
    defaults = {
        "linked": snapshot and load_team_state(user, snapshot, game_now()).linked,
        "demo_entry_id": DEMO_ENTRY_ID if settings.DEMO else None,
        "team_form": TeamForm(),
        "time_zones": time_zone_choices(),
        "token_form": TokenForm(),
        "tokens": user.tokens.all(),
        "mcp_url": request.build_absolute_uri(f"{settings.FPLCHAT_URL}/mcp"),
        "spent_dollars": dollars_spent_today(user),
        "daily_dollars": settings.USER_DAILY_DOLLARS,
    }
    return render(request, "accounts/account.html", defaults | context)


@require_safe
@login_required
@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    return account_page(request)


def writer_for(request: SignedInRequest) -> CorrectionStore:
    if (snapshot := load_snapshot()) is None:
        raise FplError(NO_DATA)
    return CorrectionStore(request.user, snapshot, game_now())


@require_POST
@login_required
def link_team(request: SignedInRequest) -> HttpResponse:
    if (form := TeamForm(request.POST)).is_valid():
        try:
            entry, _ = async_to_sync(writer_for(request).link)(form.cleaned_data["team"])
        except (FplError, GameError, RateLimited) as error:
            form.add_error("team", str(error))
        else:
            messages.success(request, f"Linked to “{entry.name}”.")
            return redirect(settings.LOGIN_REDIRECT_URL)
    return account_page(request, team_form=form)


@require_POST
@login_required
def unlink_team(request: SignedInRequest) -> HttpResponse:
    try:
        async_to_sync(writer_for(request).unlink)()
        messages.success(request, "Team unlinked.")
    except (FplError, GameError) as error:
        messages.error(request, str(error))
    return redirect("account")


@require_POST
@login_required
def set_time_zone(request: SignedInRequest) -> HttpResponse:
    user, chosen = request.user, cleaned(TimeZoneForm(request.POST))["time_zone"]
    user.time_zone, user.time_zone_chosen = chosen or user.time_zone, bool(chosen)
    user.save(update_fields=["time_zone", "time_zone_chosen"])
    messages.success(request, "Time zone saved.")
    return redirect("account")


@require_POST
@login_required
@never_cache
def create_token(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(request.POST)
    if request.user.tokens.count() >= TOKENS_PER_USER:
        form.add_error(None, f"An account can have {TOKENS_PER_USER} tokens. Revoke one first.")
    if not form.is_valid():
        return account_page(request, token_form=form)
    # No redirect: the secret would have to be stored somewhere on the way.
    return account_page(request, secret=issue_token(request.user, form.cleaned_data["name"]))


@require_POST
@login_required
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=token_id)
    token.delete()
    messages.success(request, f"Revoked “{token.name}”.")
    return redirect("account")
