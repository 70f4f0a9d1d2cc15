"""A site with a public address, as the proxy in front of it calls it."""

import httpx
import pytest

from tests.local.processes import Running, submit

PUBLIC = "https://fpl.example.com"
PASSWORD = "a long, rare phrase"


def through_proxy(forwarded_for="192.0.2.1"):
    return {
        "Host": "fpl.example.com",
        "Origin": PUBLIC,
        "X-Forwarded-Proto": "https",
        "X-Forwarded-For": forwarded_for,
    }


@pytest.fixture(scope="module")
def serving(django_db_setup):
    with Running("serve", "--port=0", FPLCHAT_URL=PUBLIC, SECRET_KEY="") as web:
        web.address = web.says(r"http://127\.0\.0\.1:\d+")[0]
        yield web


@pytest.fixture
def web(serving, transactional_db):
    return serving


def test_signing_in_takes_a_verified_address_and_sets_secure_cookies(web):
    new = {"email": "new@example.com", "password1": PASSWORD}
    signed_up = submit(web.address, "/accounts/signup/", new, through_proxy())
    assert signed_up.headers["Location"] == "/accounts/confirm-email/"
    link = web.says(f"{PUBLIC}(/accounts/confirm-email/.+/)")[1]
    submit(web.address, link, {}, through_proxy())

    known = {"login": new["email"], "password": PASSWORD}
    signed_in = submit(web.address, "/accounts/login/", known, through_proxy())
    assert signed_in.headers["Location"] == "/"
    assert "max-age" in signed_in.headers["Strict-Transport-Security"]
    cookies = {cookie.name: cookie for cookie in signed_in.cookies.jar}
    assert cookies["sessionid"].secure
    assert cookies["sessionid"].has_nonstandard_attr("HttpOnly")
    assert cookies["csrftoken"].secure


def test_plain_http_is_sent_to_the_public_address_but_probes_are_not(web):
    page = httpx.get(f"{web.address}/accounts/login/", timeout=None)
    assert page.headers["Location"] == f"{PUBLIC}/accounts/login/"
    assert httpx.get(f"{web.address}/health", timeout=None).is_success


def test_limits_see_the_address_that_the_proxy_saw(web):
    def sign_up(forwarded_for):
        return submit(
            web.address, "/accounts/signup/", {}, through_proxy(forwarded_for)
        ).status_code

    # The proxy appends to whatever the client claims.
    assert [sign_up(f"198.51.100.{n}, 192.0.2.7") for n in range(11)] == [200] * 10 + [429]
    assert sign_up("192.0.2.7, 192.0.2.8") == 200


def test_no_header_can_redirect_the_link_in_a_password_reset(web, alice):
    headers = through_proxy() | {"Daphne-Root-Path": "https://elsewhere.invalid"}
    submit(web.address, "/accounts/password/reset/", {"email": alice.email}, headers)
    assert web.says(r"(\S+)/accounts/password/reset/key/")[1] == PUBLIC
