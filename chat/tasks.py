from celery import shared_task

from chat.models import AgentRun
from chat.runs.leases import sweep


@shared_task
def sweep_runs() -> None:
    """Followers sweep the runs that they watch. This ends those that nobody does."""
    sweep(AgentRun.objects.all())
