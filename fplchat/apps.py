from importlib import import_module

from django.apps import AppConfig


class FplChatConfig(AppConfig):
    name = "fplchat"

    def ready(self) -> None:
        import_module("fplchat.checks")
        # Every process that queues a task needs the configured app, not Celery's fallback.
        import_module("fplchat.celery")
