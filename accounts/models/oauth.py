from urllib.parse import urlsplit

from django.conf import settings
from django.db import models

CLIENT_NAME_LENGTH = 60


class OAuthGrant(models.Model):
    """A user's consent for one app to call /mcp as them. Deleting it ends all its secrets."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="oauth_grants")
    client_id = models.TextField()
    client_name = models.CharField(max_length=CLIENT_NAME_LENGTH)
    may_write = models.BooleanField()
    # From the authorization request. The exchange of its code must agree with them.
    redirect_uri = models.TextField()
    is_redirect_explicit = models.BooleanField()
    code_challenge = models.CharField(max_length=43)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.client_name

    @property
    def redirect_host(self) -> str:
        return urlsplit(self.redirect_uri).hostname or ""


class OAuthSecret(models.Model):
    """The digest of a code or token. A spent one is kept for a while, to notice it being reused."""

    class Kind(models.TextChoices):
        CODE = "code"
        ACCESS = "access"
        REFRESH = "refresh"

    grant = models.ForeignKey(OAuthGrant, models.CASCADE, related_name="secrets")
    kind = models.CharField(max_length=7, choices=Kind)
    digest = models.CharField(max_length=64, unique=True)
    may_write = models.BooleanField()
    expires_at = models.DateTimeField()
    spent_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.kind
