"""Fills a running site's database, through `fplchat shell`, by copying a run that it answered."""

import random
from datetime import timedelta
from uuid import uuid4

from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.models import User
from chat.models import AgentRun, Conversation
from fpldata.store import load_snapshot

TURNS_PER_CHAT = 4


def session_of(email: str) -> str:
    client = Client()
    client.force_login(User.objects.get_or_create(email=email)[0])
    return client.session.session_key


def store_chats(email: str, count: int, *, with_cards: bool = True) -> str:
    """Chats about the 40 most owned players, as everyone's are. Returns the id of the latest."""
    user = User.objects.get_or_create(email=email)[0]
    trace = AgentRun.objects.exclude(model="").first().trace if with_cards else []
    players = sorted(load_snapshot().players.values(), key=lambda p: -p.ownership_percent)
    names, draw = [player.name for player in players[:40]], random.Random(email)
    chats, runs = [], []
    for age in range(count):
        at = timezone.now() - timedelta(hours=age)
        pairs = [draw.sample(names, 2) for _ in range(TURNS_PER_CHAT)]
        title = "Captain {} or {}?".format(*pairs[0])
        chats.append(chat := Conversation(user=user, title=title, created_at=at, updated_at=at))
        for first, second in pairs:
            at += timedelta(seconds=1)
            text = {"question": f"Captain {first} or {second}?", "key": uuid4().hex}
            text["answer"] = f"**{first}.** He is at home, and {second} may be rested."
            times = dict.fromkeys(["created_at", "finished_at", "lease_until"], at)
            runs.append(
                AgentRun(user=user, conversation=chat, status="done", trace=trace, **text, **times)
            )
    Conversation.objects.bulk_create(chats)
    AgentRun.objects.bulk_create(runs, batch_size=1000)
    return str(chats[0].pk)


def crowd(runs: int) -> int:
    """Other users' chats, until the table has that many runs. The rest are copied in SQL."""
    store_chats("crowd@example.com", 25, with_cards=False)
    source = User.objects.get(email="crowd@example.com")
    copies = -((AgentRun.objects.count() - runs) // source.runs.count())
    users = User.objects.bulk_create(User(email=f"{n}@example.com") for n in range(copies))
    with connection.cursor() as cursor:
        for model in (Conversation, AgentRun):
            fresh = {"user_id": "copy"}
            fresh |= {
                name: f"md5({name} || '/' || copy)::uuid" for name in ("id", "conversation_id")
            }
            columns = [field.column for field in model._meta.concrete_fields]
            table, values = model._meta.db_table, ", ".join(fresh.get(c, c) for c in columns)
            cursor.execute(
                f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values}"
                f" FROM {table}, unnest(%s) AS copy WHERE user_id = %s",
                [[user.pk for user in users], source.pk],
            )
        cursor.execute("VACUUM ANALYZE")
    return AgentRun.objects.count()
