"""A phone on the home network. Its browser maps the site's name to loopback."""

import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import httpx
import ifaddr
import pytest
import segno
from django.core.management import CommandError
from playwright.async_api import expect

from accounts.qr_codes import RESET, WHITE_ON_BLACK, draw_link
from fplchat.listener import find_site_url
from tests.local.processes import Running, run, submit
from tests.needs import chromium_path
from tests.plugins.browser import PHONE, last_turn, send
from tests.plugins.users import PASSWORD


@pytest.fixture(scope="module")
def lan(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    home, url = str(tmp_path_factory.mktemp("home")), f"http://laptop.test:{port}"
    command = ("up", "--demo", "--lan", "--host=127.0.0.1", f"--port={port}")
    with Running(*command, FPLCHAT_HOME=home, FPLCHAT_URL=url) as up:
        link = up.says(f"{url}/account/join/\\w+")[0]
        yield SimpleNamespace(address=up.ready_at(), url=url, link=link, home=home, up=up)


async def test_a_phone_scans_signs_up_asks_and_copies(lan, chromium):
    assert draw_link(lan.link) in lan.up.output
    rules = ["--host-resolver-rules=MAP laptop.test 127.0.0.1", "--no-proxy-server"]
    phone = await chromium.browser_type.launch(executable_path=chromium_path(), args=rules)
    async with phone:
        page, errors = await phone.new_page(viewport=PHONE), []
        page.on("pageerror", errors.append)
        await page.goto(lan.link)
        assert not await page.evaluate("isSecureContext")
        await expect(page.get_by_text("Not encrypted")).to_be_visible()
        await page.get_by_label("Email").fill("alice@example.com")
        await page.get_by_label("Password").fill(PASSWORD)
        await page.get_by_role("button", name="Sign up").click()
        await send(page, "/fixtures")
        await expect(last_turn(page)).to_be_visible()

        await page.goto(f"{lan.url}/account/")
        await page.get_by_role("button", name="Copy the command").click()
        await page.get_by_label("Team id or link").press("ControlOrMeta+v")
        pasted = await page.get_by_label("Team id or link").input_value()
        assert pasted == await page.locator("#mcp-line").inner_text()
    assert errors == []


def test_the_guards_hold_on_the_home_network(lan):
    ours = {"Host": lan.url.removeprefix("http://"), "Origin": lan.url}
    new = {"email": "uninvited@example.com", "password1": PASSWORD}
    token = httpx.get(f"{lan.address}/accounts/login/").cookies["csrftoken"]
    signed_up = httpx.post(
        f"{lan.address}/accounts/signup/",
        data=new,
        headers={"Cookie": f"csrftoken={token}", "X-CSRFToken": token},
    )
    assert "by invitation" in signed_up.text
    assert "Not encrypted" not in signed_up.text  # On the machine itself.
    assert httpx.get(f"{lan.address}/health", headers={"Host": "other.test"}).status_code == 400
    foreign = ours | {"Origin": "http://other.test"}
    assert submit(lan.address, "/accounts/login/", {}, foreign).status_code == 403

    for n in range(11):
        guess = {"login": f"{n}@example.com", "password": "wrong"}
        headers = ours | {"X-Forwarded-For": f"192.0.2.{n}"}
        refused = submit(lan.address, "/accounts/login/", guess, headers)
    assert "Too many" in refused.text


def test_another_terminal_links_to_the_running_site(lan):
    invited = run("invite", "--demo", FPLCHAT_HOME=lan.home)
    assert invited.stdout.splitlines()[-1].startswith(f"{lan.url}/account/join/"), invited.stderr


def test_the_drawing_is_the_links_code_dark_on_light():
    *rows, link = draw_link("http://192.168.1.5:8000/").splitlines()
    lines = [row.removeprefix(WHITE_ON_BLACK).removesuffix(RESET) for row in rows]
    dark = [[cell not in lit for cell in line] for line in lines for lit in ("▀█", "▄█")]
    expected = [[*map(bool, row)] for row in segno.make_qr(link).matrix_iter(border=3)]
    assert dark[: len(expected)] == expected


@pytest.mark.parametrize(
    ("interfaces", "host", "outcome"),
    [
        (
            {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "172.20.1.9"},
            "0.0.0.0",
            "172.20.1.9",
        ),
        (
            {"bridge100": "192.168.64.1", "utun3": "10.0.0.2", "en0": "10.1.1.4"},
            "0.0.0.0",
            "10.1.1.4",
        ),
        ({"eth0": "10.1.1.4", "wlan0": "192.168.1.5"}, "0.0.0.0", "192.168.1.5"),
        ({"eth0": "10.1.1.4", "wlan0": "192.168.1.5"}, "10.1.1.4", "10.1.1.4"),
        ({"wlan0": "192.168.1.5"}, "127.0.0.1", "--host must be one of 192.168.1.5"),
        ({"lo": "127.0.0.1", "en0": "169.254.3.3", "eth0": "11.0.0.1"}, "0.0.0.0", "no private"),
    ],
)
def test_the_address_is_the_one_a_phone_can_reach(interfaces, host, outcome, settings, monkeypatch):
    settings.LAN = True
    adapters = [
        ifaddr.Adapter(
            name, name, [ifaddr.IP(address, 24, name), ifaddr.IP(("::1", 0, 0), 64, name)]
        )
        for name, address in interfaces.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    listener = SimpleNamespace(getsockname=lambda: (host, 8000))
    if outcome in interfaces.values():
        assert find_site_url(listener) == f"http://{outcome}:8000"
    else:
        with pytest.raises(CommandError, match=outcome):
            find_site_url(listener)


def test_a_connection_from_the_internet_is_dropped(settings, web_server):
    from fplchat.web import BoundedFactory

    settings.LAN = True
    accept = BoundedFactory(SimpleNamespace()).buildProtocol
    assert accept(SimpleNamespace(host="11.0.0.1")) is None
    assert accept(SimpleNamespace(host="192.168.1.9")) is not None


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"FPLCHAT_URL": "http://fpl.test"}, ["open", "mandatory", False, 0]),
        ({"FPLCHAT_URL": "fpl.test", "FPLCHAT_SIGNUP": " Invite"}, ["invite", "none", True, 1]),
        (
            {"FPLCHAT_URL": "fpl.test", "FPLCHAT_SIGNUP": "invite", "EMAIL_URL": "smtp://x.test"},
            ["invite", "mandatory", True, 1],
        ),
        ({"FPLCHAT_LAN": "1"}, ["invite", "none", False, 0]),
        ({"FPLCHAT_LAN": "1", "EMAIL_URL": "smtp://x.test"}, ["invite", "mandatory", False, 0]),
        ({"FPLCHAT_LAN": "1", "FPLCHAT_URL": "fpl.test"}, "--lan serves plain HTTP"),
        ({"FPLCHAT_SIGNUP": "maybe"}, "FPLCHAT_SIGNUP must be one of open, invite, closed"),
    ],
)
def test_the_address_and_the_sign_up_mode_decide_the_guards(environment, expected):
    names = "SIGNUP, ACCOUNT_EMAIL_VERIFICATION, globals().get('SESSION_COOKIE_SECURE', False)"
    script = f"from fplchat.settings import *; print([{names}, ALLAUTH_TRUSTED_PROXY_COUNT])"
    read = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | environment, capture_output=True, text=True
    )
    assert str(expected) in read.stdout + read.stderr
