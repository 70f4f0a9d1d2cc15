from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_return_taken_addresses")]
    operations = [migrations.RenameModel("KnownTeam", "LinkedEntry")]
