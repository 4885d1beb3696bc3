from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0036_unconfirmed_imports"),
    ]

    operations = [
        migrations.CreateModel(
            name="SiteOption",
            fields=[
                ("name", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("value", models.JSONField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="channelstate",
            name="is_lasting",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="allowed_to_found",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="chose_a_channel",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="logrecord",
            name="deed",
            field=models.CharField(
                choices=[
                    ("approve", "Approved"),
                    ("return", "Returned for changes"),
                    ("reject", "Rejected"),
                    ("hide", "Hid a post"),
                    ("restore", "Restored a post"),
                    ("dismiss", "Dismissed a report"),
                    ("mute", "Muted a member"),
                    ("unmute", "Let a member write again"),
                    ("remove", "Removed a member"),
                    ("ban", "Banned a member"),
                    ("unban", "Lifted a ban"),
                    ("role", "Changed a role"),
                    ("hand_over", "Handed over"),
                    ("sheet", "Changed a sheet"),
                    ("sheet_delete", "Deleted a character"),
                    ("heal", "Healed a character"),
                    ("revive", "Brought back into action"),
                    ("correct", "Corrected a number on a sheet"),
                    ("grant", "Granted something"),
                    ("take_back", "Took something back"),
                    ("call_off", "Called off a conflict"),
                    ("rewind", "Rewound a step or a check"),
                    ("rules", "Changed the rules"),
                    ("import", "Imported from a file"),
                    ("undo_import", "Undid an import"),
                    ("close", "Closed a scene"),
                    ("reopen", "Reopened a scene"),
                    ("clue", "Prepared or changed a clue"),
                    ("clue_delete", "Deleted a clue"),
                    ("reveal", "Revealed a clue"),
                    ("unlist", "Took the campaign off the front page"),
                    ("relist", "Let the campaign back on the front page"),
                    ("oversee", "Opened the campaign as the site's owner"),
                    ("connect", "Connected a chat"),
                    ("disconnect", "Disconnected a chat"),
                    ("suspend", "Suspended an account"),
                    ("reinstate", "Lifted a suspension"),
                    ("make_owner", "Made someone an owner"),
                    ("unmake_owner", "Took away the owner's role"),
                    ("second_factor", "Turned off someone's second factor"),
                    ("password", "Set someone's password"),
                    ("reset_link", "Made a link that resets a password"),
                    ("delete_account", "Deleted an account"),
                    ("options", "Changed the site's settings"),
                    ("backup", "Downloaded a backup"),
                ],
                max_length=20,
                verbose_name="what",
            ),
        ),
    ]
