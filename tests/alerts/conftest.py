"""The demo season in Postgres, a manager in it, and each channel's service on loopback."""

import email.policy
import re
import socket
from datetime import timedelta

import pytest
from aiosmtpd.controller import Controller
from asgiref.sync import async_to_sync
from django.db import transaction
from django.db.models import F
from django.test import Client
from msgspec.structs import replace

from accounts.alerts.preferences import AlertChanges, change_alerts
from accounts.alerts.tasks import send_alerts
from accounts.models import Alert, ChannelKind, Delivery
from accounts.team.state import load_team_state
from chat.tools.context import load_context
from fpldata.changes import record_changes
from fpldata.connections import async_redis
from fpldata.demo.calendar import BEFORE_DEADLINE
from fpldata.demo.people import DEMO_ENTRY_ID
from fpldata.game import Status
from fpldata.refresh.projections import update_projections
from fpldata.store import load_snapshot
from fpldata.store.database import load_season, save_season
from fpldata.store.publish import share
from tests.fakes.ntfy import Ntfy
from tests.fakes.push import PushService
from tests.plugins.forecast import projected
from tests.plugins.tools import Toolbox

INJURED = {"status": Status.INJURED, "chance_of_playing": 0, "news": "Hamstring injury"}
FIT = {"status": Status.AVAILABLE, "chance_of_playing": 100, "news": ""}


class Game:
    """FPL as a test edits it. Without match history, which is slow to store."""

    def __init__(self, settings):
        self.settings, season = settings, projected("demo")[0].season
        players = tuple(replace(p, **FIT, price_projections=()) for p in season.players)
        lean = replace(season, players=players, matches=(), past_seasons=(), price_change_times=())
        settings.DEMO, settings.FPL_NOW = True, BEFORE_DEADLINE
        self.season = share(save_season(lean, None))
        self.week = self.snapshot.next_gameweek(self.now)

    @property
    def snapshot(self):
        return load_snapshot()

    @property
    def now(self):
        return self.settings.FPL_NOW

    def go_to(self, moment):
        self.settings.FPL_NOW = moment

    def before_deadline(self, **span):
        self.go_to(self.week.deadline - timedelta(**span))

    def refresh(self, players=(), fixtures=(), gameweeks=(), **fields):
        """Each table's edits are new fields by id."""
        held = self.season
        for name, edits in {
            "players": players,
            "fixtures": fixtures,
            "gameweeks": gameweeks,
        }.items():
            rows = getattr(held, name)
            fields[name] = tuple(replace(r, **edits[r.id]) if r.id in edits else r for r in rows)
        with transaction.atomic():
            stored = save_season(replace(held, **fields), held)
            record_changes(held, stored, self.now)
        self.season = share(stored)

    def forecast(self):
        update_projections()
        self.season = load_season()


class Manager:
    def __init__(self, user, game):
        self.user, self.game, self.client = user, game, Client()
        self.client.force_login(user)
        self.client.post("/account/team/", {"team": DEMO_ENTRY_ID})
        players, lineup = game.snapshot.players, self.state.own.team.lineup
        self.captain = players[lineup.captain_id]
        self.starter = next(players[i] for i in lineup.starters[1:] if i != lineup.captain_id)
        self.substitute = players[lineup.bench[-1]]
        self.unowned = next(p for p in players.values() if p.id not in self.state.owned_ids)

    @property
    def state(self):
        return load_team_state(self.user, self.game.snapshot, self.game.now)

    def choose(self, **changes):
        return change_alerts(self.user, AlertChanges(**changes))

    def facts(self, tool, **arguments):
        return self.use_tools(lambda tools: tools.facts(tool, **arguments))

    def use_tools(self, use):
        async def run():
            async with async_redis():
                return await use(Toolbox(await load_context(snapshot, self.user)))

        snapshot = self.game.snapshot
        return async_to_sync(run)()


def let_time_pass(**span):
    """By the real clock, which the outbox's waits and leases keep."""
    Delivery.objects.update(attempt_at=F("attempt_at") - timedelta(**span))
    Alert.objects.update(publish_at=F("publish_at") - timedelta(**span))


def run_worker():
    """Two rounds, between which any wait for a plan runs out."""
    send_alerts()
    Alert.objects.update(publish_at=F("publish_at") - timedelta(minutes=1))
    send_alerts()


@pytest.fixture
def game(settings, transactional_db):
    return Game(settings)


@pytest.fixture
def ntfy(settings):
    with Ntfy() as service:
        settings.NTFY_URL = service.url
        yield service
    assert service.refusals == []


@pytest.fixture
def owner(alice, game):
    """Alice with the demo's team, and no channel."""
    return Manager(alice, game)


@pytest.fixture
def listener(owner, ntfy):
    owner.choose(add_channel=ChannelKind.NTFY)
    return owner


@pytest.fixture
def push_service(settings):
    with PushService() as service:
        settings.PUSH_ORIGINS = [re.escape(service.url)]
        yield service


class Mailbox:
    def __init__(self):
        self.messages, self.refusal = [], None

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos += [] if self.refusal else [address]
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        message.recipients, message.raw = envelope.rcpt_tos, envelope.content
        self.messages.append(message)
        return "250 OK"


@pytest.fixture
def mailbox(settings):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(Mailbox(), "127.0.0.1", port, server_hostname="localhost", ready_timeout=30)
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", port
    yield server.handler
    server.stop()
