"""What a migration would add for a new kind, for the length of one test's transaction."""

from contextlib import contextmanager

from django.apps import apps
from django.db import connection, models

from games.models import WorldText


@contextmanager
def temporary_model(name, fields, world_text_column):
    model = type(name, (models.Model,), {"__module__": "games.models", **fields})
    owner = models.ForeignKey(model, models.CASCADE, null=True, related_name="+")
    WorldText.add_to_class(world_text_column, owner)
    apps.clear_cache()
    editor = connection.schema_editor()  # Not entered, which SQLite forbids in a transaction.
    editor.deferred_sql = []
    try:
        connection.check_constraints()  # PostgreSQL alters no table that has checks pending.
        with connection.cursor() as cursor:
            cursor.execute(editor.table_sql(model)[0])
            cursor.execute(f"ALTER TABLE games_worldtext ADD COLUMN {owner.column} bigint")
        yield model
    finally:
        WorldText._meta.local_fields.remove(owner)
        delattr(WorldText, owner.name)
        delattr(WorldText, owner.attname)
        del apps.all_models["games"][name.lower()]
        apps.clear_cache()
