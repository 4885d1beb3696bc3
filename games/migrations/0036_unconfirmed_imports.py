"""Ends the imports of posts that were read but not written, as their scratch files have changed."""

from typing import Any

from django.db import migrations


def end_them(apps: Any, schema_editor: Any) -> None:
    imports = apps.get_model("games", "Import").objects.using(schema_editor.connection.alias)
    unwritten = imports.filter(state__in=("asking", "writing"), found__kind="posts")
    unwritten.update(state="failed", begun=True, fault="")


class Migration(migrations.Migration):
    dependencies = [("games", "0035_ready_made_heroes")]

    operations = [migrations.RunPython(end_them, migrations.RunPython.noop)]
