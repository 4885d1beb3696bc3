"""The first of three. PostgreSQL cannot alter a table in the transaction that changed its rows."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0005_plainer_names")]

    operations = [
        migrations.RenameModel("Wound", "Condition"),
        migrations.AlterField(
            "condition",
            "character",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="conditions",
                to="games.character",
            ),
        ),
        migrations.AddField(
            "condition",
            "kind",
            models.CharField(default="wounds", max_length=20),
            preserve_default=False,
        ),
        migrations.AddField("character", "tracks", models.JSONField(default=dict)),
        migrations.AddField("character", "texts", models.JSONField(default=dict)),
        migrations.AlterField("skill", "rating", models.SmallIntegerField(verbose_name="Rating")),
        migrations.RenameField("entry", "mark", "step_id"),
        migrations.AddField("roll", "reading", models.CharField(default="count", max_length=10)),
        migrations.AddField("roll", "modifier", models.IntegerField(default=0)),
    ]
