"""Reads each sheet's scenes and conflicts out of the stored events, and counts the stored dice."""

from collections import Counter

from django.db import migrations

MOST_SIDES = 20
STARTS = {"started", "duel_started"}
ENDS = {"conflict_won", "conflict_lost", "conflict_taken", "called_off"}


def episodes_of(events, cast):
    """Yields a hero, an entry, a kind and what it was about."""
    came = {hero for _pk, hero, data in events if data["event"] == "entered"}
    went = {hero for _pk, hero, data in events if data["event"] == "left"}
    noted, about, parts = set(), "", set()
    for pk, hero, data in events:
        event = data["event"]
        arriving = {"opened": (cast | went) - came, "entered": {hero}}.get(event, set())
        yield from ((each, pk, "scene", "") for each in sorted(arriving - noted))
        noted |= arriving
        if event in STARTS:
            about, parts = data["text"], {*data["heroes"], *data["rivals"]}
        elif event == "joined_conflict":
            parts.add(hero)
        elif event in ("left_conflict", "declined"):
            parts.discard(hero)
        elif event in ENDS:
            for each in sorted(parts):
                won = "won" if each in data.get("heroes", ()) else "lost"
                yield each, pk, "called_off" if event == "called_off" else won, about


def fill(apps, schema_editor):
    def rows(name):
        return apps.get_model("games", name).objects.using(schema_editor.connection.alias)

    heroes = set(rows("Character").filter(is_npc=False).values_list("pk", flat=True))
    for scene in list(rows("Scene").values_list("pk", flat=True)):
        entries = rows("Entry").filter(scene=scene, kind="event", public=True).order_by("seq")
        inside = rows("Presence").filter(scene=scene, inside=True)
        cast = set(inside.values_list("character", flat=True))
        events = list(entries.values_list("pk", "character", "data"))
        rows("Episode").bulk_create(
            rows("Episode").model(
                character_id=hero, scene_id=scene, entry_id=entry, kind=kind, about=about
            )
            for hero, entry, kind, about in episodes_of(events, cast)
            if hero in heroes
        )
    rolls = rows("Roll").values_list("campaign", "number", "dice")
    faces = Counter(
        (campaign, number is not None, die["sides"], die["face"])
        for campaign, number, dice in rolls.iterator()
        for die in dice
        if die["sides"] <= MOST_SIDES
    )
    rows("FaceCount").bulk_create(
        rows("FaceCount").model(
            campaign_id=campaign, numbered=numbered, sides=sides, face=face, count=count
        )
        for (campaign, numbered, sides, face), count in faces.items()
    )


class Migration(migrations.Migration):
    dependencies = [("games", "0012_stakes_and_sandbox")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
