from django.urls import path

from accounts import views
from accounts.oauth import views as oauth

urlpatterns = [
    path("", views.account, name="account"),
    path("apps/consent/", oauth.ask_consent, name="ask_consent"),
    path("apps/answer/", oauth.answer_consent, name="answer_consent"),
    path("apps/<int:grant_id>/revoke/", oauth.revoke_grant, name="revoke_grant"),
    path("join/<str:code>", views.join, name="join"),
    path("resend/", views.resend_confirmation, name="resend_confirmation"),
    path("team/", views.link_team, name="link_team"),
    path("team/unlink/", views.unlink_team, name="unlink_team"),
    path("time-zone/", views.set_time_zone, name="set_time_zone"),
    path("tokens/", views.create_token, name="create_token"),
    path("tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke_token"),
]
