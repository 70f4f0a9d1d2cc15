"""Editing or retrying a chat's last turn. Each function runs in its caller's transaction.

An edit replaces the turn at once. A retry leaves a useful answer in place until it has one of
its own. Either way the old turn's writes are withdrawn first, so that the question is judged
without them, and a retry that fails restores them.
"""

from uuid import UUID

from accounts.team.store import restore_turn, withdraw_turn
from chat.models import AgentRun, RunStatus
from chat.runs.refusal import RequestRejected
from chat.runs.titles import make_title

KEPT = "The earlier answer stands."


def replace_last_turn(run: AgentRun, last_id: UUID) -> None:
    """Make way for a run that is about to be saved."""
    turns = run.conversation.runs.shown().defer("transcript")
    if (last := turns.last()) is None or last.pk != last_id:
        raise RequestRejected("Only a chat's last question can be retried or edited.", 409)
    earlier = turns.get(pk=last.replaces) if last.replaces and last.keeps_earlier else last
    run.replaces = earlier.pk
    if run.question == earlier.question:
        run.button = earlier.button
    run.keeps_earlier = run.question == earlier.question and is_worth_keeping(earlier)
    gone = {last.pk} - {earlier.pk} if run.keeps_earlier else {last.pk, earlier.pk}
    turns.filter(pk__in=gone).update(replaced=True)
    withdraw_turn(run.user, earlier.turn_id)
    has_default_title = run.conversation.title == make_title(earlier.question)
    if has_default_title and not turns.exists():
        run.conversation.rename(make_title(run.question))


def is_worth_keeping(run: AgentRun) -> bool:
    wrote = any(call.writes for call in run.cards)
    return bool(run.answer or wrote or (run.status == RunStatus.DONE and run.cards))


def settle_retry(retry: AgentRun) -> None:
    """Once a retry has ended, either it or the earlier answer stands, with its writes."""
    runs = AgentRun.objects.filter(conversation=retry.conversation_id)
    earlier = runs.only("answer", "turn_id").get(pk__in=[retry.replaces])
    has_answered = retry.answer or (retry.cards and not earlier.answer)
    if retry.status == RunStatus.DONE and has_answered:
        runs.filter(pk=earlier.pk).update(replaced=True)
        runs.filter(pk=retry.pk).update(keeps_earlier=False)
        return
    withdraw_turn(retry.user, retry.turn_id)
    restore_turn(retry.user, earlier.turn_id)
    errors = (call.error for call in retry.calls if call.error and not call.background)
    why = "Stopped." if retry.status == RunStatus.STOPPED else retry.notice or next(errors, "")
    # Its cards and messages go too, as they may tell of writes that no longer hold.
    runs.filter(pk=retry.pk).update(
        notice=f"{why} {KEPT}".strip(), trace=[], transcript=[], compacted=False, words=""
    )
