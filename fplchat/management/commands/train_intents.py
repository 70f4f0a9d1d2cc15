from typing import Any

from django.core.management.base import BaseCommand

from chat.agent.intents.classifier import MODEL_FILE
from chat.agent.intents.training import train_classifier


class Command(BaseCommand):
    help = "Rebuild the classifier that routes questions, after a change to its training files."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        training = train_classifier()
        training.classifier.save(MODEL_FILE)
        self.stdout.write(
            f"Trained on {training.examples:,} examples of {training.patterns:,} patterns."
            f" A trial fit got {training.held_out_accuracy:.1%} of held-out sentences right."
        )
