import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0034_world_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="taken_as",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="games.character",
            ),
        ),
        migrations.AlterField(
            model_name="character",
            name="status",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("submitted", "Awaiting the GM"),
                    ("returned", "Returned for changes"),
                    ("approved", "In play"),
                    ("retired", "Retired"),
                    ("ready", "Ready-made"),
                ],
                default="draft",
                max_length=10,
                verbose_name="status",
            ),
        ),
    ]
