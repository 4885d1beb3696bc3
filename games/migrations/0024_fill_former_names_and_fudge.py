"""Takes pages' former titles from their versions, and counts Fudge dice apart from d3."""

import re
from collections import Counter

from django.db import migrations
from django.db.models import F

FUDGE = 0


def sides_of(die, formula):
    kinds = set(re.findall(r"\dd(F|3(?!\d))", formula))
    is_fudge = "F" in kinds if len(kinds) == 1 else die["shown"] != str(die["face"])
    return FUDGE if is_fudge else 3


def fill(apps, schema_editor):
    def rows(name):
        return apps.get_model("games", name).objects.using(schema_editor.connection.alias)

    renamed = rows("PageVersion").exclude(link_key="").exclude(title=F("page__title"))
    titles = renamed.order_by("saved").values_list("page", "title", "link_key")
    for page, title, key in dict.fromkeys(titles.iterator()):
        if text := rows("WorldText").filter(page=page, is_secret_part=False).first():
            rows("FormerName").create(text=text, name=title, link_key=key)

    for campaign in set(rows("FaceCount").filter(sides=3).values_list("campaign", flat=True)):
        rolls = rows("Roll").filter(campaign=campaign, imported=False)
        faces = Counter(
            (number is not None, sides_of(die, formula), die["face"])
            for number, formula, dice in rolls.values_list("number", "formula", "dice").iterator()
            for die in dice
            if die["sides"] == 3
        )
        rows("FaceCount").filter(campaign=campaign, sides=3).delete()
        for (numbered, sides, face), count in faces.items():
            rows("FaceCount").create(
                campaign_id=campaign, numbered=numbered, sides=sides, face=face, count=count
            )


class Migration(migrations.Migration):
    dependencies = [("games", "0023_former_names")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
