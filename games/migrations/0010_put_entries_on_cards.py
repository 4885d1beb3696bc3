"""Puts stored entries on the cards of their steps and checks."""

from collections import defaultdict

from django.db import migrations

ENDS = {"conflict_won", "conflict_lost", "conflict_taken", "called_off", "conceded"}
STAND_ALONE = {*ENDS, "died"}
# These name no step, and are of the one that was locked next.
OPEN_PHASE = {
    *("terms", "duel_terms", "lead_named", "gear_given", "ready_cleared"),
    *("declared", "revised", "asked", "answered", "unanswered"),
}


def cards_of(entries, step_under_way):
    cards, waiting = defaultdict(list), []
    for pk, step_id, data in entries:
        event = data.get("event")
        if event in OPEN_PHASE:
            waiting.append(pk)
        elif step_id and event not in STAND_ALONE:
            cards[step_id].append(pk)
        if event in ("locked", "locked_without") and step_id:
            cards[step_id] += waiting
        if event in ("locked", "locked_without", *ENDS):
            waiting = []
    if step_under_way:
        cards[step_under_way] += waiting
    return cards


def fill(apps, schema_editor):
    def rows(name):
        return apps.get_model("games", name).objects.using(schema_editor.connection.alias)

    for scene, play in list(rows("Scene").values_list("pk", "play")):
        entries = rows("Entry").filter(scene=scene, public=True).exclude(kind="post")
        stored = entries.order_by("seq").values_list("pk", "step_id", "data")
        conflict = (play or {}).get("conflict") or {}
        for step_id, pks in cards_of(stored, conflict.get("step")).items():
            rows("Entry").filter(pk__in=pks).update(shown_under=step_id)


class Migration(migrations.Migration):
    dependencies = [("games", "0009_cards_and_draft_versions")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
