"""The consent page, and revoking from the account page."""

from csp.decorators import csp_replace
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.http import SignedInRequest
from accounts.oauth.consent import ConsentRequest
from accounts.oauth.grants import TooManyGrants, grant_access

EXPIRED = "That request to connect has expired. Start again in the app that sent you."


@require_safe
@login_required
@never_cache
# Browsers apply form-action to the redirects after a form too, and those are the app's.
@csp_replace({"form-action": None})  # type: ignore[arg-type]
def ask_consent(request: SignedInRequest) -> HttpResponse:
    signed = request.GET.get("request", "")
    if (asking := ConsentRequest.from_signed(signed)) is None:
        return refuse(request, EXPIRED)
    return render(request, "accounts/consent.html", {"asking": asking, "signed": signed})


@require_POST
@login_required(redirect_field_name=None)  # Signing in must not lead back here.
@never_cache
def answer_consent(request: SignedInRequest) -> HttpResponse:
    if (asking := ConsentRequest.from_signed(request.POST.get("request", ""))) is None:
        return refuse(request, EXPIRED)
    if (allowed := request.POST.get("allow")) not in ("read", "write"):
        return redirect(asking.build_reply_url(error="access_denied"))
    try:
        code = grant_access(request.user, asking, may_write=allowed == "write")
    except TooManyGrants as error:
        return refuse(request, str(error))
    return redirect(asking.build_reply_url(code=code))


def refuse(request: SignedInRequest, reason: str) -> HttpResponse:
    messages.error(request, reason)
    return redirect("account")


@require_POST
@login_required
def revoke_grant(request: SignedInRequest, grant_id: int) -> HttpResponse:
    if grant := request.user.oauth_grants.filter(pk=grant_id).first():
        grant.delete()
    messages.success(request, f"Revoked “{grant}”." if grant else "You have no such app now.")
    return redirect("account")
