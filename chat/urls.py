from django.urls import include, path

from chat.web.views import (
    assets,
    conversations,
    forecast_accuracy,
    personal_data,
    projections,
    runs,
    search,
    welcome,
)

conversation_patterns = [
    path("", conversations.show, name="conversation"),
    path("turns/", conversations.earlier_turns, name="earlier_turns"),
    path("options/", conversations.options, name="conversation_options"),
    path("rename/", conversations.rename, name="rename_conversation"),
    path("delete/", conversations.delete, name="delete_conversation"),
    path("export.md", personal_data.export_markdown, name="export_markdown"),
    path("export.json", personal_data.export_json, name="export_json"),
]

run_patterns = [
    path("trace/", runs.trace, name="trace"),
    path("rating/", runs.rate, name="rate"),
    path("cards/<int:index>/", runs.live_card, name="live_card"),
]

urlpatterns = [
    path("", conversations.new, name="new_conversation"),
    path("welcome/deadline/", welcome.deadline_card, name="deadline_card"),
    path("chats/", conversations.older, name="older_conversations"),
    path("chats/<uuid:conversation_id>/", include(conversation_patterns)),
    path("runs/<uuid:run_id>/", include(run_patterns)),
    path("", include("chat.web.alert_urls")),
    path("forecast/", forecast_accuracy.show, name="forecast_record"),
    path("projections/", projections.show, name="projections"),
    path("projections/remove/", projections.remove, name="remove_projections"),
    path("plan/", include("chat.web.plan.urls")),
    path("search/", search.find, name="search"),
    path("account/export.json", personal_data.export_everything, name="export_everything"),
    path("account/delete/", personal_data.delete_account, name="delete_account"),
    path("styles.css", assets.styles, name="stylesheet"),
]
