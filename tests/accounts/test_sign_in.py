import pytest

from accounts.models import User
from tests.plugins.users import PASSWORD


def sign_up(client, email, **headers):
    return client.post(
        "/accounts/signup/", {"email": email, "password1": PASSWORD}, headers=headers
    )


def test_on_loopback_signing_up_needs_no_mail(client, db, mailoutbox):
    assert sign_up(client, " New@Example.com ").url == "/"
    assert client.session["_auth_user_id"] == str(User.objects.get(email="new@example.com").pk)
    assert mailoutbox == []


def test_on_a_public_site_the_address_must_be_verified(client, db, mailoutbox, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    sign_up(client, "new@example.com")
    assert "_auth_user_id" not in client.session
    [link] = [word for word in mailoutbox[0].body.split() if "/confirm-email/" in word]
    client.post(link)
    assert "_auth_user_id" in client.session


def test_the_address_is_the_same_in_any_case(client, alice):
    client.post("/accounts/login/", {"login": " ALICE@example.com", "password": PASSWORD})
    assert client.session["_auth_user_id"] == str(alice.pk)


@pytest.mark.parametrize(
    ("second", "status"), [("198.51.100.7, 203.0.113.1", 429), ("203.0.113.2", 302)]
)
def test_limits_see_the_real_address_behind_a_proxy(client, db, settings, second, status):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    settings.ACCOUNT_RATE_LIMITS = {"signup": "1/m/ip"}
    sign_up(client, "one@example.com", x_forwarded_for="203.0.113.1")
    client.logout()
    assert sign_up(client, "two@example.com", x_forwarded_for=second).status_code == status
