"""Turns clues on in Wind and Enigma, and in any other campaign that has something of theirs."""

from typing import Any

from django.db import migrations, models


def turn_on(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("games", model).objects.using(schema_editor.connection.alias)

    campaigns = rows("Campaign")
    campaigns.filter(ruleset__in=("wind", "enigma")).update(has_clues=True)
    for holding in (
        rows("Clue").values("scene__campaign"),
        rows("Note").values("investigation__campaign"),
        rows("Knowledge").values("character__campaign"),
        rows("Stake").filter(kind="knowledge").values("character__campaign"),
        rows("Advance").filter(kind="knowledge").values("character__campaign"),
    ):
        campaigns.filter(pk__in=holding).update(has_clues=True)
    arcs = rows("Investigation").values("campaign").annotate(count=models.Count("pk"))
    campaigns.filter(pk__in=arcs.filter(count__gt=1).values("campaign")).update(has_clues=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0032_first_hour")]

    operations = [migrations.RunPython(turn_on, migrations.RunPython.noop)]
