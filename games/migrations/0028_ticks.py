from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0027_lapsed_members")]

    operations = [
        migrations.RenameField("campaign", "clock", "last_tick"),
        migrations.RenameField("campaign", "state_clock", "state_tick"),
        migrations.RenameField("campaign", "appearance_clock", "appearance_tick"),
    ]
