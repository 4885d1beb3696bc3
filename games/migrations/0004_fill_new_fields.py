"""Gives stored rows the values that the fields of 0003 would have had."""

import json

from django.db import migrations


def fill(apps, schema_editor):
    def rows(name):
        return apps.get_model("games", name).objects.using(schema_editor.connection.alias)

    # Narration that is overdue passes on, and marks nobody away.
    rows("Wait").filter(kind="narrate").update(forfeits=False)
    for campaign, user in rows("Membership").filter(role="gm").values_list("campaign", "user"):
        rows("Campaign").filter(pk=campaign).update(founder=user)
    for draft in rows("Draft").iterator():
        rows("Draft").filter(pk=draft.pk).update(size=max(len(json.dumps(draft.fields)), 1024))
    for clue in rows("Clue").filter(shared=True):
        sharings = rows("Entry").filter(
            scene=clue.scene_id, data__event="clue_shared", character__in=clue.finders.all()
        )
        # The event has the clue's text as it then was. If that has been edited, nobody is named.
        sharer = sharings.filter(data__text=clue.text).values_list("character", flat=True).first()
        rows("Clue").filter(pk=clue.pk).update(shared_by=sharer)


class Migration(migrations.Migration):
    dependencies = [("games", "0003_news_and_clocks")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
