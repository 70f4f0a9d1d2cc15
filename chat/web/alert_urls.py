from django.urls import path

from chat.web.views import alert_links, alerts

urlpatterns = [
    path("account/alerts/", alerts.show, name="alerts"),
    path("account/alerts/change/", alerts.change, name="change_alerts"),
    path("account/alerts/choices/", alerts.save_choices, name="save_alert_choices"),
    path("account/alerts/browser/", alerts.subscribe_browser, name="subscribe_browser"),
    path("alerts/<uuid:alert_id>/", alert_links.open_alert, name="open_alert"),
    path("alerts/mute/<key>/", alert_links.silence, {"purpose": "mute"}, "mute_alerts"),
    path(
        "alerts/unsubscribe/<key>/", alert_links.silence, {"purpose": "unsubscribe"}, "unsubscribe"
    ),
    path("deadlines.ics", alert_links.calendar, name="calendar"),
]
