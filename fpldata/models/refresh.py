from django.db import models
from django.utils import timezone


class Refresh(models.Model):
    """One attempt to bring our data up to FPL's."""

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    status = models.CharField(choices=Status, default=Status.RUNNING)
    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    progress = models.TextField(blank=True, help_text="Its latest step, in words.")
    requests = models.PositiveIntegerField(default=0)
    gaps = models.JSONField(default=list, blank=True, help_text="What FPL did not have, in words.")
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "refreshes"
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Refresh at {self.started_at:%d %b %H:%M:%S}"
