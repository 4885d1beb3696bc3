import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0031_story_order"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="cover",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="games.picture",
                verbose_name="Cover",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="has_clues",
            field=models.BooleanField(
                default=False,
                help_text="For mysteries: heroes find the clues that you prepare by what they know.",
                verbose_name="Clues and knowledge",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="open_sheets",
            field=models.BooleanField(
                default=False,
                help_text="Those that are waiting come in too. You can still change any sheet.",
                verbose_name="Let sheets in without approval",
            ),
        ),
        migrations.AddField(
            model_name="scene",
            name="gathering",
            field=models.BooleanField(
                default=False,
                help_text="Each comes in as soon as the sheet is approved, unless the scene is private.",
                verbose_name="New players' heroes join it",
            ),
        ),
        migrations.AlterField(
            model_name="scene",
            name="goal",
            field=models.TextField(blank=True, max_length=2000, verbose_name="goal"),
        ),
    ]
