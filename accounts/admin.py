from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.budget import MICRODOLLARS
from accounts.deletion import delete_user
from accounts.models import DailySpend, User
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
