"""The migration that renames the form fields in stored drafts."""

from importlib import import_module

from django.apps import apps
from django.db import connection

from games.models import Draft


def test_a_declaration_that_a_release_stored_keeps_its_choices(wind):
    wind.start()
    typed = wind.ann.page(wind.url).form("declare").fields | {
        "intention": "I talk",
        "skill": "Talk",
    }
    typed["at"], typed["ref"] = typed.pop("moment"), typed.pop("target_id")
    wind.ann.save_draft(wind.url, f"declare-{wind.anna.pk}-0", **typed)
    assert wind.ann.page(wind.url).form("declare").fields["skill"] == ["Sword"]

    migration = import_module("games.migrations.0029_draft_field_names")
    migration.rename_fields(apps, connection.schema_editor())

    fields = wind.ann.page(wind.url).form("declare").fields
    assert (fields["skill"], fields["intention"]) == (["Talk"], ["I talk"])
    assert not Draft.objects.get().fields.keys() & migration.RENAMED
