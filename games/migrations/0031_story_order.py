"""Gives each scene that has been played its place in the story: the tick at which it opened."""

from typing import Any

from django.db import migrations


def place_scenes(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    scenes = apps.get_model("games", "Scene").objects.using(database)
    entries = apps.get_model("games", "Entry").objects.using(database)
    for pk in list(scenes.filter(status__in=("open", "closed")).values_list("pk", flat=True)):
        ticks = entries.filter(scene=pk).order_by("seq").values_list("seq", flat=True)
        # An imported scene was never opened here, and begins with its first post.
        opened = ticks.filter(kind="event", data__event="opened").first() or ticks.first()
        scenes.filter(pk=pk).update(story_place=opened or 0)


class Migration(migrations.Migration):
    dependencies = [("games", "0030_everyday_play")]

    operations = [migrations.RunPython(place_scenes, migrations.RunPython.noop)]
