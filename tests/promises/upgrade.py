"""Upgrades the release's SQLite file in place or, with DATABASE_URL, a copy of it in PostgreSQL.

Prints each character as the export has it, and each scene's state as the rules read it.
"""

import json
import os
import sys
from pathlib import Path

import django

RELEASED = ("games", "0002_search_index")


def copy_released_rows(source):
    from django.core.management import call_command
    from django.core.management.color import no_style
    from django.db import connection, transaction
    from django.db.migrations.loader import MigrationLoader

    from config.commands.database import temporary_alias

    call_command("migrate", *RELEASED, verbosity=0)
    apps = MigrationLoader(connection).project_state(RELEASED).apps
    models = list(apps.get_app_config("games").get_models())
    with temporary_alias(source) as alias, transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            model._base_manager.bulk_create(model._base_manager.using(alias))
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def main(source):
    from django.core.management import call_command

    from games.models import Character, Membership, Roll, Scene
    from games.rules import codec
    from games.rules.state import SceneContext
    from games.transfer.queries.archive import exported_character

    if "DATABASE_URL" in os.environ:
        copy_released_rows(source)
    call_command("migrate", verbosity=0)
    found = {
        "characters": [exported_character(c.campaign, c) for c in Character.objects.all()],
        "plays": {
            s.pk: codec.dump(codec.load(SceneContext(s.campaign.ruleset, s.pk, {}), s.play))
            for s in Scene.objects.select_related("campaign")
        },
        "last_acted": {m.pk: m.last_acted.isoformat(" ")[:19] for m in Membership.objects.all()},
        "readings": dict(Roll.objects.values_list("pk", "reading")),
    }
    print(json.dumps(found, default=str))


if __name__ == "__main__":
    django.setup()
    main(Path(sys.argv[1]))
