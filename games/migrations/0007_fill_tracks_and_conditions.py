"""Moves what Wind and Enigma stored to its general place, and scenes' state to version 2."""

from django.db import migrations

RENAMED = {"own": "ruleset_state", "mark": "step_id"}
# In version 1, terms, orders and costs had the fields of both rule sets. These meant nothing.
FOREIGN = {
    "wind": {"terms": ("gear", "leads"), "orders": ("effort",), "costs": ("effort",)},
    "enigma": {
        "terms": ("stake",),
        "orders": ("repeat", "second_repeat"),
        "costs": ("wind", "out", "retired"),
    },
}
SAME_SHAPE = {"last_terms": "terms", "cost": "costs"}


def upgraded(value, foreign, key=""):
    if isinstance(value, list):
        return [upgraded(item, foreign, key) for item in value]
    if not isinstance(value, dict):
        return value
    dropped = foreign.get(SAME_SHAPE.get(key, key), ())
    kept = {
        RENAMED.get(name, name): upgraded(item, foreign, name)
        for name, item in value.items()
        if name not in dropped
    }
    return None if key == "orders" and not any(kept.values()) else kept


def tracks_of(character, ruleset):
    tracks = {}
    if ruleset == "wind" or character.wind:
        tracks["wind"] = {"value": character.wind}
    if ruleset == "enigma" or character.max_effort:
        tracks["effort"] = {"value": character.effort, "size": character.max_effort}
    return tracks


def fill(apps, schema_editor):
    def rows(name):
        return apps.get_model("games", name).objects.using(schema_editor.connection.alias)

    for campaign, ruleset in list(rows("Campaign").values_list("pk", "ruleset")):
        for character in rows("Character").filter(campaign=campaign):
            texts = {name: getattr(character, name) for name in ("scars", "values", "trumps")}
            rows("Character").filter(pk=character.pk).update(
                tracks=tracks_of(character, ruleset),
                texts={name: text for name, text in texts.items() if text},
            )
            if character.out_in_id:
                rows("Condition").create(
                    character_id=character.pk,
                    kind="out_in",
                    scene_id=character.out_in_id,
                    passing=True,
                )
        for scene, play in rows("Scene").filter(campaign=campaign).values_list("pk", "play"):
            if play:
                play = {**upgraded(play, FOREIGN[ruleset]), "version": 2}
                rows("Scene").filter(pk=scene).update(play=play)
    rows("Roll").exclude(formula="").update(reading="sum")


class Migration(migrations.Migration):
    dependencies = [("games", "0006_add_tracks_and_conditions")]
    operations = [migrations.RunPython(fill)]
