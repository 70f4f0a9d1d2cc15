"""All that alerts hold on a user, for their export."""

from typing import Any

from accounts.models import Alert, AlertChannel, Delivery, Subscriber, User

CHOICES = ("kinds", "reminder_minutes", "watched_codes", "quiet_from", "quiet_until", "muted")


def export_alerts(user: User) -> dict[str, Any]:
    channels = AlertChannel.objects.filter(subscriber=user.pk)
    alerts = Alert.objects.owned_by(user).exclude(body="").order_by("created_at")
    deliveries = Delivery.objects.filter(alert__subscriber=user.pk).order_by("pk")
    return {
        "settings": Subscriber.objects.filter(pk=user.pk).values(*CHOICES, "plan").first(),
        "channels": list(channels.values("kind", "address", "created_at")),
        "messages": list(alerts.values("id", "kind", "title", "body", "advice", "published_at")),
        "deliveries": list(deliveries.values("alert", "kind", "status", "finished_at", "error")),
    }
