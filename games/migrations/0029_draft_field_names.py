"""A stored draft holds its form's field names, so it must follow those that were renamed."""

from typing import Any

from django.db import migrations

RENAMED = {
    "at": "moment",
    "ref": "target_id",
    "mark": "step_id",
    "initial-cast": "was_ticked-cast",
    "initial-came_true": "was_ticked-came_true",
}


def rename_fields(apps: Any, schema_editor: Any) -> None:
    drafts = apps.get_model("games", "Draft").objects.using(schema_editor.connection.alias)
    for pk in list(drafts.values_list("pk", flat=True)):
        fields = drafts.get(pk=pk).fields
        if fields.keys() & RENAMED:
            drafts.filter(pk=pk).update(fields={RENAMED.get(k, k): v for k, v in fields.items()})


class Migration(migrations.Migration):
    dependencies = [("games", "0028_ticks")]

    operations = [migrations.RunPython(rename_fields, migrations.RunPython.noop)]
