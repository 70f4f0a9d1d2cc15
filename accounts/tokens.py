"""API tokens. A secret has 256 random bits, so a plain digest is enough to keep it."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from accounts.models import ApiToken, User

# Noting every use would turn each read into a write.
LAST_USE_PRECISION = timedelta(minutes=1)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(user: User, name: str) -> str:
    """The new token's secret, which cannot be had again."""
    secret = f"fplchat_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, digest=digest_of(secret))
    return secret


def bearer_of(authorization: str) -> User | None:
    """The active user whose token an Authorization header holds."""
    scheme, _, secret = authorization.strip().partition(" ")
    if scheme.lower() != "bearer":
        return None
    tokens = ApiToken.objects.filter(digest=digest_of(secret.strip()), user__is_active=True)
    if not (token := tokens.select_related("user").first()):
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION:
        tokens.update(last_used_at=now)
    return token.user
