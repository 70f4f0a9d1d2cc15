"""Each channel against a service that checks what the real one does."""

import re
from urllib.parse import urlsplit

import pytest
from django.test import Client
from icalendar import Calendar

from accounts.alerts.channels.push import derive_public_key, is_known_service
from accounts.alerts.probe import probe_alerts
from accounts.deletion import delete_user
from accounts.models import AlertChannel, ChannelKind, Delivery, Subscriber
from chat.web.exports import export_account
from fpldata.errors import GameError
from tests.accounts.test_deletion import places_holding
from tests.alerts.conftest import INJURED, let_time_pass, run_worker

AWKWARD = "Guéhi\r\nBcc: x@example.com <b>"
NOBODY = Client(enforce_csrf_checks=True)


def add_browser(manager, push_service, **fields):
    browser = push_service.subscribe(derive_public_key())
    manager.client.post("/account/alerts/browser/", browser.fields | fields)
    return browser


def test_one_event_reaches_each_channel_once_and_names_stay_text(
    listener, game, ntfy, push_service, mailbox
):
    browsers = [add_browser(listener, push_service) for _ in range(2)]
    listener.choose(add_channel=ChannelKind.EMAIL)
    game.refresh({listener.starter.id: INJURED | {"name": AWKWARD}})
    run_worker()
    run_worker()
    [message], [mail] = ntfy.messages, mailbox.messages
    assert message["title"] == f"{AWKWARD} is out"
    for [pushed] in (browser.messages for browser in browsers):
        assert (pushed["title"], pushed["body"]) == (message["title"], message["message"])
        assert 0 < pushed["ttl"] <= (game.week.deadline - game.now).total_seconds()
    assert mail["Subject"] == "Guéhi Bcc: x@example.com <b> is out"
    assert (mail.recipients, mail["Bcc"]) == ([listener.user.email], None)
    assert mail.get_content_type() == "text/plain"
    assert message["click"] in mail.get_content()
    page = listener.client.get("/account/alerts/").text
    assert "&lt;b&gt; is out" in page


def test_news_of_a_whole_squad_fits_in_a_message(listener, game, ntfy, push_service):
    browser = add_browser(listener, push_service)
    game.refresh(dict.fromkeys(listener.state.owned_ids, INJURED | {"news": "Gêné " * 40}))
    run_worker()
    assert "And 7 more." in browser.messages[0]["body"]
    assert len(ntfy.messages) == 1


def test_one_tap_on_a_notification_mutes(listener, ntfy):
    listener.choose(test=True)
    listener.choose(test=True)
    run_worker()
    path = urlsplit(ntfy.messages[0]["actions"][0]["url"]).path
    assert "Mute all alerts?" in NOBODY.get(path).text
    assert NOBODY.post(path.replace(f"/{listener.user.pk}:", "/0:")).status_code == 404
    assert NOBODY.post(path.replace("mute", "unsubscribe", 1)).status_code == 404
    assert not Subscriber.objects.get().muted
    assert NOBODY.post(path).status_code == 200
    assert Subscriber.objects.get().muted


def test_a_site_that_checks_addresses_mails_no_alert_to_an_unchecked_one(owner, mailbox, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    address = owner.user.emailaddress_set.create(email=owner.user.email, primary=True)
    with pytest.raises(GameError, match="Confirm your address"):
        owner.choose(add_channel=ChannelKind.EMAIL)
    address.set_verified()
    owner.choose(add_channel=ChannelKind.EMAIL, test=True)
    run_worker()
    assert len(mailbox.messages) == 1


def test_mail_has_one_click_unsubscribe(listener, mailbox):
    listener.choose(add_channel=ChannelKind.EMAIL, test=True)
    run_worker()
    [mail] = mailbox.messages
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    # As sent: a header that was folded into encoded words would be no link to a mail app.
    url = re.search(rb"List-Unsubscribe:\s+<(\S+)>", mail.raw)[1].decode()
    assert NOBODY.post(urlsplit(url).path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert [channel.kind for channel in AlertChannel.objects.all()] == ["ntfy"]


@pytest.mark.parametrize(
    ("refusal", "status", "channels"),
    [
        ("451 4.3.0 Try later", "sent", 1),
        ("550 5.7.1 No relaying", "failed", 1),
        ("550 5.1.1 No such user", "failed", 0),
    ],
)
def test_refused_mail_is_retried_or_given_up(owner, mailbox, refusal, status, channels):
    mailbox.refusal = refusal
    owner.choose(add_channel=ChannelKind.EMAIL, test=True)
    run_worker()
    mailbox.refusal = None
    let_time_pass(minutes=1)
    run_worker()
    assert (Delivery.objects.get().status, AlertChannel.objects.count()) == (status, channels)


def test_a_dead_push_subscription_is_dropped(owner, push_service):
    dead, alive = (add_browser(owner, push_service) for _ in range(2))
    dead.subscribed = False
    owner.choose(test=True)
    run_worker()
    assert (AlertChannel.objects.get().address, len(alive.messages)) == (alive.endpoint, 1)


def test_the_push_service_refuses_a_token_of_another_key(owner, push_service):
    browser = push_service.subscribe(push_service.subscribe("").fields["p256dh"])
    owner.client.post("/account/alerts/browser/", browser.fields)
    owner.choose(test=True)
    run_worker()
    assert (browser.messages, Delivery.objects.get().error) == ([], "HTTP 403")


def test_only_a_known_push_service_is_ever_called(owner, push_service, ntfy):
    known, other = push_service.url, ntfy.url.removeprefix("http://")
    for endpoint in (f"{ntfy.url}/", f"{known}@{other}/", f"{ntfy.url}/{known}/", f"{known}/a b"):
        add_browser(owner, push_service, endpoint=endpoint)
    add_browser(owner, push_service, p256dh="AAAA")
    add_browser(owner, push_service, auth="é")
    assert not AlertChannel.objects.exists()
    add_browser(owner, push_service)
    push_service.fault = (307, {"Location": f"{ntfy.url}/"}, "")
    owner.choose(test=True)
    run_worker()
    assert (push_service.requests, ntfy.requests) == (1, 0)


def test_each_browsers_push_service_is_known():
    hosts = "fcm.googleapis.com updates.push.services.mozilla.com web.push.apple.com"
    for host in [*hosts.split(), "wns2-ln2p.notify.windows.com"]:
        assert is_known_service(f"https://{host}/w/?token=a%2Bb:c")


def test_the_calendar_moves_an_event_with_its_deadline(game, client):
    def read_events():
        events = Calendar.from_ical(client.get("/deadlines.ics").content).events
        return {str(event["uid"]): (str(event["summary"]), event.start) for event in events}

    before, later = read_events(), game.week.deadline.replace(minute=59)
    game.refresh(gameweeks={game.week.id: {"deadline": later}})
    after = read_events()
    assert (len(before), after.keys()) == (38, before.keys())
    assert {*after.values()} - {*before.values()} == {(f"FPL GW{game.week.id} deadline", later)}


def test_export_and_deletion_cover_alerts(listener, game, ntfy, push_service):
    browser = add_browser(listener, push_service)
    listener.choose(watch_codes=[listener.unowned.code])
    game.refresh({listener.unowned.id: INJURED})
    run_worker()
    hers = [ntfy.messages[0]["topic"], browser.endpoint, "on your watchlist"]
    exported = export_account(listener.user)["alerts"]
    assert [text for text in hers if text not in str(exported)] == []
    assert exported["settings"]["watched_codes"] == [listener.unowned.code]
    assert places_holding(hers) == {"accounts_alertchannel", "accounts_alert"}
    delete_user(listener.user)
    assert (places_holding(hers), Delivery.objects.count(), Subscriber.objects.count()) == (
        set(),
        0,
        0,
    )


def test_the_probe_tells_nobody_anything(ntfy, settings):
    settings.NTFY_URL = ntfy.url.replace("//", "//site:hush@")
    assert probe_alerts()[0] == ("ntfy", True, f"{ntfy.url} answers.")
    ntfy.fault = (502, {}, "")
    assert not probe_alerts()[0].works
    assert ntfy.messages == []
