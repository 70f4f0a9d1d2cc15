from datetime import date, timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts import budget
from accounts.models import DeletedAccountSpend, LinkedEntry, User
from accounts.tasks import purge_expired_data
from accounts.tokens import issue_token
from fpldata.connections import sync_redis
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.accounts.browsers import fields_of, new_browser
from tests.page.chats import store_chat
from tests.plugins.users import PASSWORD

pytestmark = pytest.mark.usefixtures("demo")


def everything_stored():
    """Every row, session and Redis entry as text, by where it is kept."""
    stored = {"sessions": str([session.get_decoded() for session in Session.objects.all()])}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            stored[table] = str(cursor.fetchall())
    redis = sync_redis()
    readers = {b"string": redis.get, b"hash": redis.hgetall, b"set": redis.smembers}
    stored["redis"] = str([(key, readers[redis.type(key)](key)) for key in redis.scan_iter()])
    return stored


def places_holding(texts):
    return {place for place, held in everything_stored().items() if any(t in held for t in texts)}


def signed_in_elsewhere(user):
    client = Client()
    client.post("/accounts/login/", {"login": user.email, "password": PASSWORD})
    return client


@pytest.mark.parametrize("by_operator", [False, True])
def test_nothing_of_a_deleted_account_is_left(alice, by_operator, caplog, capfd):
    operator = Client()
    operator.force_login(User.objects.create_superuser("operator@example.com"))
    phone, laptop = signed_in_elsewhere(alice), signed_in_elsewhere(alice)
    phone.post("/account/team/", {"team": DEMO_ENTRY_ID})
    store_chat(alice, "A private question")
    issue_token(alice, "A private name")
    budget.settle(budget.reserve(alice, 5000), 1200)
    operator.post(f"/admin/accounts/user/{alice.pk}/change/", {"is_active": "on"})
    team = LinkedEntry.objects.get().team
    hers = [alice.email, "A private", team.name, team.manager, f"entry/{DEMO_ENTRY_ID}/"]
    assert {"sessions", "django_admin_log", "accounts_linkedentry", "redis"} < places_holding(hers)
    if by_operator:
        operator.post(f"/admin/accounts/user/{alice.pk}/delete/", {"post": "yes"})
    else:
        browser = new_browser(alice)
        browser.post("/account/delete/", fields_of(browser.get("/account/"), password=PASSWORD))
    assert places_holding(hers) == set()
    logged = caplog.text + "".join(capfd.readouterr())
    assert [text for text in hers if text in logged] == []
    assert laptop.get("/account/").status_code == 302
    assert (operator.get("/admin/").status_code, LogEntry.objects.exists()) == (200, True)


def test_other_people_keep_their_sessions_and_a_team_that_they_share(alice):
    malice = User.objects.create_user(f"m{alice.email}", PASSWORD)
    hers, theirs = signed_in_elsewhere(alice), signed_in_elsewhere(malice)
    for client in (hers, theirs):
        client.post("/account/team/", {"team": DEMO_ENTRY_ID})
    hers.post("/account/delete/", {"password": PASSWORD})
    assert list(User.objects.all()) == [malice]
    assert f"Team {DEMO_ENTRY_ID}" in theirs.get("/account/").text


def test_only_what_has_expired_is_purged(transactional_db):
    now = timezone.now()
    for key, days in (("expired", -1), ("live", 1)):
        Session.objects.create(pk=key, expire_date=now + timedelta(days=days))
    for day in (date(2020, 1, 1), now.date()):
        DeletedAccountSpend.objects.create(day=day, email_digest=str(day), microdollars=1)
    for days in (0, 1):
        LinkedEntry.objects.create(
            season=2025, entry_id=days, fetched_at=now - timedelta(days=days)
        )
    purge_expired_data()
    assert Session.objects.get().pk == "live"
    assert DeletedAccountSpend.objects.get().day == now.date()
    assert LinkedEntry.objects.get().entry_id == 0
