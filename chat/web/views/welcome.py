from http import HTTPStatus

from django.contrib.auth.decorators import login_required
from django.db import close_old_connections
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.http import SignedInRequest
from chat.tools.calls import Call
from chat.web.views.runs import refresh_call


@require_safe
@login_required
@never_cache
def deadline_card(request: SignedInRequest) -> HttpResponse:
    """The new chat's card again, with whatever had to wait for FPL or the planner."""
    close_old_connections()  # Many may wait here at once, and the pool is small.
    call = refresh_call(request.user, Call("get_deadline_card"))
    if call is None:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)  # The page keeps what it has.
    return render(request, "chat/_opening_card.html", {"card": call.result, "error": call.error})
