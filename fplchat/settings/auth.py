"""Accounts: sign-in by email, through allauth."""

from urllib.parse import urlsplit

from environ import Env

from fplchat.settings.deployment import FPLCHAT_URL, HTTPS, LAN, SERVES_OTHER_MACHINES
from fplchat.settings.environment import choice, read_url, text, whole_number

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
# A season is long, and nobody wants a sign-in form two minutes before the deadline.
SESSION_COOKIE_AGE = 90 * 24 * 3600

SIGNUP = choice("FPLCHAT_SIGNUP", ("open", "invite", "closed"), "invite" if LAN else "open")
_email_url = read_url("EMAIL_URL", "smtp+tls", *Env.EMAIL_SCHEMES)

ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_FORMS = {
    "add_email": "accounts.forms.NewEmailForm",
    "reset_password_from_key": "accounts.forms.NewPasswordForm",
}
# Or whoever finds a signed-in phone could move the account to their own address.
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_SESSION_REMEMBER = True
# Where the operator chooses who joins, a site can do without a mail server.
_verifies = (FPLCHAT_URL and SIGNUP == "open") or (SERVES_OTHER_MACHINES and _email_url)
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if _verifies else "none"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "FPL Chat: "
ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https" if HTTPS else "http"
# Each account brings a daily budget. On loopback all come from one address, and one person.
ACCOUNT_RATE_LIMITS = {"signup": "10/m/ip,50/d/ip"} if SERVES_OTHER_MACHINES else {}
# The client is this many entries from the end of X-Forwarded-For; earlier ones can be forged.
# Only HTTPS implies a proxy. With none, the whole header is the client's own.
ALLAUTH_TRUSTED_PROXY_COUNT = whole_number("FPLCHAT_PROXIES", 1 if HTTPS else 0)

# With no mail server, a password reset's link goes to the terminal of whoever runs the site.
vars().update(Env.email_url_config(_email_url or "consolemail://"))
EMAIL_TIMEOUT = 10
_host = urlsplit(FPLCHAT_URL).hostname or "localhost"
DEFAULT_FROM_EMAIL = text("DEFAULT_FROM_EMAIL", f"FPL Chat <noreply@{_host}>")
