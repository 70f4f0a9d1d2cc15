"""Corrections get tags of their own in place of class names, and the steps that led to them."""

from typing import Any

from django.db import migrations

TAGS = {
    "Link": "link",
    "Minutes": "minutes",
    "TransferMade": "transfer",
    "TypedSquad": "squad",
    "Paid": "purchase_price",
    "ChipPlayed": "chip",
    "FreeTransfers": "free_transfers",
    "Bank": "bank",
}


def convert(apps: Any, schema_editor: Any) -> None:
    steps = apps.get_model("accounts", "CorrectionStep").objects
    for correction in apps.get_model("accounts", "Correction").objects.iterator():
        tag = TAGS[correction.record["type"]]
        correction.record["type"] = tag
        correction.subject = " ".join([tag, *correction.subject.split()[1:]])
        correction.save(update_fields=["record", "subject"])
        steps.create(correction=correction, turn_id=correction.turn_id)
        if correction.undone_in:
            steps.create(correction=correction, turn_id=correction.undone_in, is_undo=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_correction_steps")]
    operations = [migrations.RunPython(convert)]
