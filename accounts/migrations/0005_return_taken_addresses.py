"""Undo the half-saved changes of address that the first release made to another account's."""

from typing import Any

from django.conf import settings
from django.db import migrations


def return_taken_addresses(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model(settings.AUTH_USER_MODEL).objects
    addresses = apps.get_model("account", "EmailAddress").objects
    for address in addresses.filter(email__in=users.values("email")).select_related("user"):
        if address.email != address.user.email:
            address.delete()
            addresses.filter(user=address.user, email=address.user.email).update(primary=True)


class Migration(migrations.Migration):
    dependencies = [
        ("account", "0009_emailaddress_unique_primary_email"),
        ("accounts", "0004_shared_and_carried_spend"),
    ]
    operations = [migrations.RunPython(return_taken_addresses, migrations.RunPython.noop)]
