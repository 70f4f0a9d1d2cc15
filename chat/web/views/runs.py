import json
from http import HTTPStatus
from uuid import UUID

from asgiref.sync import async_to_sync
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from accounts.http import SignedInRequest, cleaned
from accounts.models import User
from chat.models import AgentRun
from chat.runs.direct import admit_tool_call
from chat.runs.refusal import RequestRejected
from chat.tools.calls import Call, call_tool
from chat.web.forms import RatingForm
from chat.web.page.cards import can_refresh, pin_gameweek, render_card


def get_own_run(request: SignedInRequest, run_id: UUID) -> AgentRun:
    return get_object_or_404(AgentRun.objects.owned_by(request.user).defer("transcript"), pk=run_id)


@require_safe
@login_required
def trace(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_own_run(request, run_id)
    steps = [(call, format_json(call.arguments), format_json(call.facts)) for call in run.calls]
    return render(request, "chat/_trace.html", {"run": run, "steps": steps})


def format_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1)


@require_POST
@login_required
def rate(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_own_run(request, run_id)
    run.rating = cleaned(RatingForm(request.POST))["rating"]
    AgentRun.objects.filter(pk=run.pk).update(rating=run.rating)
    return render(request, "chat/_rating.html", {"run": run})


@require_safe
@login_required
def live_card(request: SignedInRequest, run_id: UUID, index: int) -> HttpResponse:
    """The card as it would be now. The stored result stays, as the answer was written from it."""
    run = get_own_run(request, run_id)
    if index >= len(run.trace) or not can_refresh(run, stored := run.calls[index]):
        raise Http404
    fresh = refresh_call(request.user, pin_gameweek(stored))
    if fresh is None or fresh.error:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)  # The page keeps what it has.
    with timezone.override(request.user.time_zone):
        if fresh.facts.get("gameweek") != stored.facts.get("gameweek"):
            return HttpResponse(render_card(run, index, stored, may_refresh=False))
        return HttpResponse(render_card(run, index, fresh, is_fresh=True))


@async_to_sync
async def refresh_call(user: User, call: Call) -> Call | None:
    """None if the user is over their limit, or there is no data."""
    try:
        return await call_tool(await admit_tool_call(user), call)
    except RequestRejected:
        return None
