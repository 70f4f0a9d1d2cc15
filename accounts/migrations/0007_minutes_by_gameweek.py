"""An assumption of minutes names its gameweeks. Until now it held for the coming one alone."""

from typing import Any

from django.db import migrations


def convert(apps: Any, schema_editor: Any) -> None:
    corrections = apps.get_model("accounts", "Correction").objects
    for correction in corrections.filter(subject__startswith="minutes ").iterator():
        gameweek = correction.gameweek
        correction.record |= {"first_gameweek": gameweek, "last_gameweek": gameweek}
        correction.subject += f" GW{gameweek}"
        correction.save(update_fields=["record", "subject"])


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_linked_entry")]
    operations = [migrations.RunPython(convert)]
