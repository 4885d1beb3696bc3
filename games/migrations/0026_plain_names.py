"""Takes line breaks, control characters and marks of direction out of stored names and titles."""

import re

from django.db import migrations, models

BREAKS = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]+")
UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# Columns, and keys inside JSON, that hold a name or a list of names.
NAMES = {
    *("name", "title", "label", "skill", "field", "spot", "action", "place"),
    *("skill_list", "knowledge_list", "found_by", "open_spots"),
    *("rolled", "failed", "repeat", "second_repeat", "talent", "stat_name", "clock", "changes"),
    *("track", "risk", "first", "second", "third"),
    *("former_author", "subject", "scene", "arc", "hero"),
}
HOLD_NAMES = {"rule_settings", "named_rolls", "play", "data", "pool", "values"}


def cleaned(value, key):
    if isinstance(value, dict):
        return {inner: cleaned(item, inner) for inner, item in value.items()}
    if isinstance(value, list):
        return [cleaned(item, key) for item in value]
    if not (isinstance(value, str) and key in NAMES):
        return value
    plain = UNSEEN.sub("", BREAKS.sub(" ", value))
    return value if plain == value else plain.strip() or "—"


def clean(apps, schema_editor):
    for model in apps.get_app_config("games").get_models():
        rows = model._base_manager.using(schema_editor.connection.alias)
        for field in model._meta.fields:
            is_short = isinstance(field, models.CharField | models.JSONField)
            if is_short and field.name in NAMES | HOLD_NAMES:
                stored = rows.values_list("pk", field.name).iterator(500)
                changes = [
                    (pk, new) for pk, old in stored if (new := cleaned(old, field.name)) != old
                ]
                for pk, new in changes:
                    rows.filter(pk=pk).update(**{field.name: new})


class Migration(migrations.Migration):
    dependencies = [("games", "0025_remove_pageversion_link_key")]
    operations = [migrations.RunPython(clean, migrations.RunPython.noop)]
