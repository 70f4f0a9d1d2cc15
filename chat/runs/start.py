"""Asking a question. Every door comes through `ask`, so its limits are written once."""

import asyncio
import re
from dataclasses import dataclass
from uuid import UUID, uuid4, uuid5

from django.db import Error as DatabaseError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.text import Truncator

from accounts.limits import RateLimited, throttle
from accounts.models import User
from chat.agent.prompt import static_prefix, user_message
from chat.models import (
    KEY_LENGTH,
    QUESTION_LENGTH,
    TITLE_LENGTH,
    TURNS_PER_CONVERSATION,
    AgentRun,
    Conversation,
)
from chat.runs import leases
from chat.runs.refusal import RequestRejected
from chat.runs.runner import this_runner
from fpldata.connections import db_sync_to_async

THREADS = UUID("5d0c6a0e-3c1b-4c56-9d5e-0b7f6f1f2a44")
# Control characters and halves of surrogate pairs: not text, and some cannot be stored.
NOT_TEXT = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class RunRequest:
    user: User
    text: str
    key: str
    conversation_id: UUID | None
    may_create: bool  # The conversation, if there is none by that id.
    replaces: UUID | None


async def ask(
    user: User,
    question: str,
    *,
    key: str | None = None,
    conversation_id: UUID | None = None,
    thread: str | None = None,
    replaces: UUID | None = None,
) -> AgentRun:
    """Start a run, or find the one that this key started.

    A `thread` is a program's own name for a conversation. `replaces` is the conversation's last
    run, for a retry or an edit.
    """
    if thread is not None:
        conversation_id = await db_sync_to_async(conversation_of)(
            user, checked_key(thread, "thread id")
        )
    key = uuid4().hex if key is None else checked_key(key, "idempotency key")
    may_create = conversation_id is None or thread is not None
    wanted = RunRequest(user, checked_text(question), key, conversation_id, may_create, replaces)
    try:
        # Shielded: a run that is stored must be launched, even if the asker has gone.
        return await asyncio.shield(admit(wanted))
    except DatabaseError as error:
        raise RequestRejected(
            "We can't save questions just now. Try again shortly.", 503, 5
        ) from error


def checked_text(typed: str) -> str:
    if len(typed) > QUESTION_LENGTH:
        raise RequestRejected(
            f"A question can have {QUESTION_LENGTH:,} characters; this has {len(typed):,}."
        )
    if not (text := NOT_TEXT.sub("", typed.replace("\r\n", "\n")).strip()):
        raise RequestRejected("The question is empty.")
    return text


def checked_key(key: str, name: str) -> str:
    if not 0 < len(key) <= KEY_LENGTH or NOT_TEXT.search(key):
        raise RequestRejected(f"The {name} must have 1 to {KEY_LENGTH} printable characters.")
    return key


def conversation_of(user: User, thread: str) -> UUID:
    """One of the user's conversations, by its id, or else an id that only this user can get."""
    try:
        return Conversation.objects.owned_by(user).get(pk=UUID(thread)).pk
    except (ValueError, Conversation.DoesNotExist):
        return uuid5(THREADS, f"{user.pk}:{thread}")


async def admit(question: RunRequest) -> AgentRun:
    runner = this_runner()
    try:
        await throttle(question.user, "questions")
        with runner.place_for(question.user):
            run, place = await db_sync_to_async(store)(question)
            if place is not None:
                runner.launch(run, question.user, opens_conversation=place == 0)
            return run
    except RateLimited as error:
        refusal = RequestRejected(str(error), 429, error.retry_seconds)
    except RequestRejected as error:
        refusal = error
    # A repeat costs nothing, so no limit stands between a user and an answer they already have.
    if earlier := await db_sync_to_async(asked_before)(question):
        return earlier
    raise refusal


def asked_before(question: RunRequest) -> AgentRun | None:
    run = AgentRun.objects.owned_by(question.user).filter(key=question.key).first()
    if run and (
        run.question != question.text or question.conversation_id not in (None, run.conversation_id)
    ):
        raise RequestRejected("That idempotency key was used for another question.", 409)
    return run


def store(question: RunRequest) -> tuple[AgentRun, int | None]:
    """The question's run and, if it is new, the number of turns before it."""
    try:
        with transaction.atomic():
            return create_run(question)
    except IntegrityError:
        # The database settles races: the key is taken, or the conversation has a live run.
        if earlier := asked_before(question):
            return earlier, None
        mine = AgentRun.objects.owned_by(question.user)
        if leases.sweep(mine.filter(conversation=question.conversation_id)):
            return store(question)
        raise RequestRejected("This chat is still answering. Wait, or stop it.", 409) from None


def create_run(question: RunRequest) -> tuple[AgentRun, int]:
    conversation, is_new = open_conversation(question)
    turns = conversation.runs.shown()
    turn_id = retire(question, conversation) if question.replaces else uuid4()
    place = 0 if is_new else turns.count()
    if place >= TURNS_PER_CONVERSATION:
        raise RequestRejected(
            f"A chat holds {TURNS_PER_CONVERSATION:,} questions. Start a new one."
        )
    prefix = static_prefix()
    run = AgentRun.objects.create(
        user=question.user,
        conversation=conversation,
        key=question.key,
        turn_id=turn_id,
        question=question.text,
        transcript=[user_message(question.text)],
        prefix=prefix.digest,
        model=prefix.fields["model"],
        lease_until=leases.lease_end(),
    )
    return run, place


def open_conversation(question: RunRequest) -> tuple[Conversation, bool]:
    pk = question.conversation_id or uuid4()
    mine = Conversation.objects.owned_by(question.user).filter(pk=pk)
    # The update also locks the row, so that a conversation's questions are stored one by one.
    if question.conversation_id and mine.update(updated_at=timezone.now()):
        return mine.get(), False
    if not question.may_create:
        raise RequestRejected("There is no such conversation.", 404)
    title = Truncator(" ".join(question.text.split())).chars(TITLE_LENGTH)[:TITLE_LENGTH]
    return Conversation.objects.create(pk=pk, user=question.user, title=title), True


def retire(question: RunRequest, conversation: Conversation) -> UUID:
    """Mark the last run as replaced. A retry keeps its turn, so that its writes happen once."""
    last = conversation.runs.shown().only("question", "turn_id", "conversation").last()
    if last is None or last.pk != question.replaces:
        raise RequestRejected("Only a chat's last question can be retried or edited.", 409)
    conversation.runs.filter(pk=last.pk).update(replaced=True)
    return last.turn_id if last.question == question.text else uuid4()
