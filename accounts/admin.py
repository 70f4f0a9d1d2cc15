from datetime import datetime

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.budget import MICRODOLLARS
from accounts.deletion import delete_user
from accounts.models import DailySpend, Delivery, User
from fpldata.admin import RecordAdmin


def dollars(microdollars: int) -> str:
    return f"${microdollars / MICRODOLLARS:,.4f}"


@admin.register(User)
class UserAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["email", "date_joined", "last_login", "is_active", "is_staff"]
    list_filter = ["is_active", "is_staff"]
    search_fields = ["email"]
    fields = ["email", "is_active", "is_staff", "is_superuser", "groups", "date_joined"]
    readonly_fields = ["email", "date_joined"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_user(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            delete_user(user)


@admin.register(DailySpend)
class DailySpendAdmin(RecordAdmin):
    list_display = ["day", "who", "calls", "cost"]
    list_filter = [("user", admin.EmptyFieldListFilter)]
    list_select_related = ["user"]
    date_hierarchy = "day"
    ordering = ["-day", "-microdollars"]
    search_fields = ["user__email"]

    @admin.display(ordering="user__email")
    def who(self, spend: DailySpend) -> str:
        return str(spend.user or "Whole site")

    @admin.display(ordering="microdollars")
    def cost(self, spend: DailySpend) -> str:
        return dollars(spend.microdollars)


@admin.register(Delivery)
class DeliveryAdmin(RecordAdmin):
    """An alert's words, and a channel's address, are the user's own and are not shown."""

    list_display = ["created", "who", "alert", "kind", "status", "attempts", "attempt_at", "error"]
    fields = ["who", "kind", "status", "attempts", "attempt_at", "finished_at", "error"]
    list_filter = ["status", "kind", "alert__kind"]
    list_select_related = ["alert__subscriber__user"]
    ordering = ["-pk"]
    search_fields = ["alert__subscriber__user__email"]

    def created(self, delivery: Delivery) -> datetime:
        return delivery.alert.created_at

    def who(self, delivery: Delivery) -> str:
        return str(delivery.alert.subscriber.user)
