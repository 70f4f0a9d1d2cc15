import re
import socket
from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps

from accounts.mail import is_verified
from accounts.models import User
from accounts.tokens import bearer_of, issue_token
from tests.accounts.browsers import double_tap, fields_of, link_in, new_browser
from tests.plugins.users import PASSWORD

pytestmark = pytest.mark.usefixtures("transactional_db", "demo")

NEW = {"email": "new@example.com", "password1": PASSWORD}
NEW_PASSWORD = {"password1": "another long one", "password2": "another long one"}


def submit(browser, address, follow=False, **typed):
    return browser.post(address, fields_of(browser.get(address), **typed), follow=follow)


def is_signed_in(browser):
    return browser.get("/account/").status_code == 200


def secret_in(page):
    return re.search(r'id="secret">(.+?)<', page.text)[1]


def test_a_double_tap_signs_up_once_and_signs_in():
    browser = new_browser()
    fields = fields_of(browser.get("/accounts/signup/"), **NEW)
    for twin, response in double_tap(browser, "/accounts/signup/", fields):
        assert (response.url, is_signed_in(twin)) == ("/", True)
        assert twin.post("/accounts/signup/", fields).url == "/"  # With the new CSRF cookie.
    assert User.objects.count() == 1


def test_another_browser_is_not_given_the_replay(alice):
    browser, other = new_browser(), new_browser()
    fields = fields_of(browser.get("/accounts/login/"), login=alice.email, password=PASSWORD)
    browser.post("/accounts/login/", fields)
    other.get("/accounts/login/")
    assert other.post("/accounts/login/", fields).status_code == 403
    assert not is_signed_in(other)


def test_a_double_tap_or_a_reload_makes_one_token_and_shows_it(alice):
    browser = new_browser(alice)
    fields = fields_of(browser.get("/account/"), name="Laptop")
    pages = [page for _, page in double_tap(browser, "/account/tokens/", fields)]
    [secret] = {secret_in(page) for page in (*pages, browser.post("/account/tokens/", fields))}
    assert (bearer_of(f"Bearer {secret}"), alice.tokens.count()) == (alice, 1)
    browser.post("/account/tokens/", fields_of(pages[0], name="Laptop"))
    assert alice.tokens.count() == 2
    alice.tokens.all().delete()
    browser.post("/account/tokens/", fields)
    assert bearer_of(f"Bearer {secret}") is None


def test_revoking_and_deleting_can_be_sent_twice(alice):
    issue_token(alice, "Laptop")
    browser, revoke = new_browser(alice), f"/account/tokens/{alice.tokens.get().pk}/revoke/"
    for twin, response in double_tap(browser, revoke, fields_of(browser.get("/account/"))):
        assert "Revoked “Laptop”" in twin.get(response.url).text
    assert browser.post(revoke, fields_of(browser.get("/account/"))).url == "/account/"
    fields = fields_of(browser.get("/account/"), password=PASSWORD)
    for twin, response in double_tap(browser, "/account/delete/", fields):
        assert "have been deleted" in twin.get(response.url).text


def test_a_password_change_sent_twice_stays_signed_in(alice):
    browser, address = new_browser(alice), "/accounts/password/change/"
    fields = fields_of(browser.get(address), oldpassword=PASSWORD, **NEW_PASSWORD)
    assert [is_signed_in(twin) for twin, _ in double_tap(browser, address, fields)] == [True] * 2


def test_a_reset_sent_twice_mails_once_and_ends_at_sign_in(alice, mailoutbox):
    browser, address = new_browser(), "/accounts/password/reset/"
    double_tap(browser, address, fields_of(browser.get(address), email=alice.email))
    [mail] = mailoutbox
    form = browser.get(link_in(mail)).url
    fields = fields_of(browser.get(form), next="", **NEW_PASSWORD)  # Only Cancel has a next.
    for twin, response in double_tap(browser, form, fields):
        assert 'href="/accounts/login/">Sign in' in twin.get(response.url).text


@pytest.fixture
def mail_server(settings):
    """Starts as a port that refuses connections. Call it to bring mail back."""
    working = settings.EMAIL_BACKEND
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = refusing.getsockname()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        yield lambda: setattr(settings, "EMAIL_BACKEND", working)


def resend(browser, page):
    assert (page.status_code, "was not sent" in page.text) == (503, True)
    action = re.search(r'<form method="post" action="(.+?)"', page.text)[1]
    return browser.post(action, fields_of(page, action_send=""))


@pytest.mark.parametrize(
    ("address", "typed", "link"),
    [
        ("/accounts/signup/", NEW, "/confirm-email/"),
        ("/accounts/password/reset/", {"email": "alice@example.com"}, "/reset/key/"),
        ("/accounts/email/", {"email": "new@example.com", "action_add": ""}, "/confirm-email/"),
    ],
)
def test_refused_mail_is_owned_up_to_and_can_be_resent(
    alice, settings, mail_server, mailoutbox, address, typed, link
):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    settings.ACCOUNT_REAUTHENTICATION_REQUIRED = False
    browser = new_browser(alice if "action_add" in typed else None)
    refused_again = resend(browser, submit(browser, address, **typed))
    mail_server()
    assert resend(browser, refused_again).status_code == 302
    [mail] = mailoutbox
    assert (mail.to, link in link_in(mail)) == ([typed["email"]], True)


def addresses():
    return set(EmailAddress.objects.values_list("user__email", "email", "primary"))


@pytest.fixture
def changing(alice, settings):
    settings.ACCOUNT_REAUTHENTICATION_REQUIRED = False
    EmailAddress.objects.create(user=alice, email=alice.email, primary=True)
    return new_browser(alice)


@pytest.mark.parametrize("verification", ["none", "mandatory"])
def test_another_accounts_address_is_refused(changing, stranger, settings, verification):
    settings.ACCOUNT_EMAIL_VERIFICATION, before = verification, addresses()
    page = submit(changing, "/accounts/email/", email=stranger.email.upper(), action_add="")
    assert "Another account has that address" in page.text
    assert addresses() == before


def test_an_address_taken_before_its_link_is_opened_changes_nothing(changing, mailoutbox):
    before = addresses()
    submit(changing, "/accounts/email/", email="new@example.com", action_add="")
    User.objects.create_user("new@example.com")
    page = submit(changing, link_in(mailoutbox[0]), follow=True)
    assert "yours has not changed" in page.text
    assert addresses() == before


def test_asking_for_a_new_address_does_not_verify_the_old(changing, alice, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION, before = "mandatory", addresses()
    for email in ("typo@example.com", "new@example.com"):
        submit(changing, "/accounts/email/", email=email, action_add="")
    assert addresses() == before | {(alice.email, "new@example.com", False)}
    assert not is_verified(alice.email)
    submit(changing, "/accounts/email/", email="new@example.com", action_remove="")
    assert addresses() == before


def test_the_upgrade_returns_an_address_that_was_taken(alice, stranger):
    EmailAddress.objects.create(user=alice, email=alice.email, verified=True)
    EmailAddress.objects.create(user=alice, email=stranger.email, verified=True, primary=True)
    EmailAddress.objects.create(user=stranger, email=stranger.email, primary=True)
    migration = import_module("accounts.migrations.0005_return_taken_addresses")
    migration.return_taken_addresses(apps, None)
    assert addresses() == {(user.email, user.email, True) for user in (alice, stranger)}


@pytest.mark.parametrize(("sent", "shown"), [("Europe/Oslo", "Europe/Oslo"), ("", "Europe/London")])
def test_going_back_to_the_browsers_time_zone_drops_the_choice(client, alice, sent, shown):
    client.force_login(alice)
    client.post("/account/time-zone/", {"time_zone": "Asia/Kolkata"})
    page = client.post("/account/time-zone/", {"browser_time_zone": sent}, follow=True)
    assert f"are in {shown} time" in page.text
