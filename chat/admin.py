import json
from uuid import UUID

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from accounts.admin import dollars
from chat.models import AgentRun
from fpldata.admin import RecordAdmin


@admin.register(AgentRun)
class AgentRunAdmin(RecordAdmin):
    list_display = [
        "created_at",
        "user",
        "question_start",
        "status",
        "rating",
        "model_calls",
        "first_token_ms",
        "cache_read_tokens",
        "cost",
    ]
    list_filter = ["status", "rating", "created_at", "replaced"]
    list_select_related = ["user"]
    ordering = ["-created_at"]
    search_fields = ["question", "user__email", "error"]
    search_help_text = "A question's words, an email address, an error, or a run's or chat's id."
    fieldsets = [
        (None, {"fields": ["id", "user", "status", "question", "answer", "notice", "error"]}),
        ("Checks", {"fields": ["rating", "figures"]}),
        ("Trace", {"fields": ["tool_calls"]}),
        ("Usage", {"fields": ["model", "model_calls", "cost", ("input_tokens", "output_tokens")]}),
        ("Cache", {"fields": [("cache_read_tokens", "cache_write_tokens"), "compacted"]}),
        ("Timing", {"fields": ["created_at", "first_card_ms", "first_token_ms", "duration"]}),
        ("Identity", {"fields": ["conversation", "key", "replaced"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AgentRun]:
        return AgentRun.objects.defer("trace", "transcript")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[AgentRun], search_term: str
    ) -> tuple[QuerySet[AgentRun], bool]:
        try:
            wanted = UUID(search_term.strip())
        except ValueError:
            return super().get_search_results(request, queryset, search_term)
        return queryset.filter(Q(pk=wanted) | Q(conversation=wanted)), False

    @admin.display(description="question")
    def question_start(self, run: AgentRun) -> str:
        return run.question[:80]

    @admin.display(ordering="microdollars")
    def cost(self, run: AgentRun) -> str:
        return dollars(run.microdollars)

    def tool_calls(self, run: AgentRun) -> str:
        return format_html_join(
            "\n",
            "<details><summary>Round {}: {} {} in {} ms</summary><pre>{}</pre></details>",
            (
                (c.round, c.name, pretty(c.arguments), c.milliseconds, pretty(c.facts))
                for c in run.calls
            ),
        )


def pretty(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
