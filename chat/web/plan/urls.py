from django.urls import path

from chat.web.plan import sheets, views

urlpatterns = [
    path("", views.show, name="plan"),
    path("solved/", views.solve, name="plan_solved"),
    path("change/", views.change, name="plan_change"),
    path("saved/", views.saved, name="plan_saved"),
    path("certainty/", sheets.certainty, name="plan_certainty"),
    path("certainty/events/", views.certainty_events, name="plan_certainty_events"),
    path("players/", sheets.search, name="plan_search"),
    path("players/<int:player_code>/", sheets.player, name="plan_player"),
    path("chips/<slug:chip>/", sheets.chip, name="plan_chip"),
    path("clubs/", sheets.clubs, name="plan_clubs"),
    path("limits/", sheets.limits, name="plan_limits"),
]
