from django.db import models


class Invitation(models.Model):
    """Leave for one person to sign up. Only a digest of its code is kept, and using it ends it."""

    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation until {self.expires_at:%d %b %Y}"
