"""Whom allauth lets sign up, and what it does when an address is taken or mail is refused."""

from http import HTTPStatus
from typing import Any

import structlog
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib import messages
from django.core import signing
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect, render

from accounts.invitations import may_sign_up, use_invitation
from accounts.models import User

log = structlog.get_logger(__name__)

RESEND_SALT = "resend confirmation"
RESET_MAILS = ("account/email/password_reset_key", "account/email/unknown_account")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return may_sign_up(request)

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> Any:
        try:
            with transaction.atomic():
                if not use_invitation(request):
                    raise ImmediateHttpResponse(redirect("account_signup"))
                return super().save_user(request, user, form, commit)
        except IntegrityError:  # Another browser has signed up with it since the form was checked.
            messages.info(request, "That address has just signed up. Sign in.")
            raise ImmediateHttpResponse(redirect("account_login")) from None

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        """allauth guards only verified addresses, and not every site verifies them."""
        try:
            with transaction.atomic():
                return bool(super().confirm_email(request, email_address))
        except IntegrityError:
            email_address.delete()
            messages.error(request, "Another account has that address, so yours has not changed.")
            return False

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:  # Which smtplib's errors are. Their text can quote the address.
            code = getattr(error, "smtp_code", None)
            log.error("mail was not sent", error=type(error).__name__, smtp_code=code)
            self.refuse_for_mail(email, is_reset=template_prefix in RESET_MAILS)

    def refuse_for_mail(self, email: str, is_reset: bool) -> None:
        request = self.request
        # Or allauth would skip the next try as too soon, and say that it had been sent.
        ratelimit.clear(request, action="confirm_email", key=email.lower())
        signed_email = signing.dumps(email, salt=RESEND_SALT)
        context = {"email": email, "signed_email": signed_email, "is_reset": is_reset}
        status = HTTPStatus.SERVICE_UNAVAILABLE
        page = render(request, "account/mail_failed.html", context, status=status)
        raise ImmediateHttpResponse(page)
