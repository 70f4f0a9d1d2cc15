"""The record of refreshes, to read and not to edit. Beat's own calls are under Periodic tasks."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from fpldata.models import Change, Refresh, SeasonRow
from fpldata.refresh.schedule import next_due


class RecordAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """For what the site recorded: to be read, not made up or changed."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnlyAdmin(RecordAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Refresh)
class RefreshAdmin(ReadOnlyAdmin):
    list_display = ["started_at", "status", "seconds", "requests", "progress", "missing", "error"]
    list_filter = ["status"]
    search_fields = ["error"]
    date_hierarchy = "started_at"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        due = next_due()
        later = due and due > timezone.now()
        when = f"at {timezone.localtime(due):%H:%M:%S %Z}" if later else "now"
        return super().changelist_view(request, {"title": f"Refreshes. The next is due {when}."})

    def seconds(self, log: Refresh) -> str | None:
        if log.finished_at is None:
            return None
        return f"{(log.finished_at - log.started_at).total_seconds():.1f}"

    def missing(self, log: Refresh) -> str:
        return " ".join(log.gaps)


@admin.register(SeasonRow)
class SeasonAdmin(ReadOnlyAdmin):
    list_display = fields = ("start_year", "version", "fetched_at", "first_read_at")


@admin.register(Change)
class ChangeAdmin(ReadOnlyAdmin):
    list_display = ["at", "kind", "player_id", "fixture_id", "gameweek", "before", "after"]
    list_filter = ["kind", "season"]
    ordering = ["-at", "-id"]
