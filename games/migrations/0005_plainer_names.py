from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0004_fill_new_fields")]

    operations = [
        migrations.RenameModel("Pulse", "DutyState"),
        migrations.RenameField("campaign", "look_clock", "appearance_clock"),
    ]
