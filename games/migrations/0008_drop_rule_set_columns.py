from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_fill_tracks_and_conditions"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="character",
            name="effort",
        ),
        migrations.RemoveField(
            model_name="character",
            name="max_effort",
        ),
        migrations.RemoveField(
            model_name="character",
            name="out_in",
        ),
        migrations.RemoveField(
            model_name="character",
            name="scars",
        ),
        migrations.RemoveField(
            model_name="character",
            name="trumps",
        ),
        migrations.RemoveField(
            model_name="character",
            name="values",
        ),
        migrations.RemoveField(
            model_name="character",
            name="wind",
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
                    ("call_off", "Called off a conflict"),
                    ("rewind", "Rewound a step or a check"),
                    ("close", "Closed a scene"),
                    ("reopen", "Reopened a scene"),
                    ("clue", "Prepared or changed a clue"),
                    ("clue_delete", "Deleted a clue"),
                    ("reveal", "Revealed a clue"),
                    ("unlist", "Took the campaign off the front page"),
                    ("relist", "Let the campaign back on the front page"),
                    ("oversee", "Opened the campaign as the site's owner"),
                ],
                max_length=20,
                verbose_name="what",
            ),
        ),
        migrations.AlterField(
            model_name="talent",
            name="cost",
            field=models.PositiveSmallIntegerField(blank=True, default=0, verbose_name="Cost"),
        ),
    ]
