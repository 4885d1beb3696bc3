"""The migration that turns clues on in the campaigns that had a use for them."""

from importlib import import_module

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from games.models import Campaign, Investigation, Knowledge
from tests.cast import Table


def test_a_campaign_that_had_any_keeps_them(db):
    games = {"wind": "wind", **dict.fromkeys(("bare", "knowing", "clue", "arcs"), "freeform")}
    tables = {name: Table(ruleset, name) for name, ruleset in games.items()}
    Knowledge.objects.exclude(character__campaign=tables["knowing"].campaign).delete()
    tables["clue"].prepare("Mud")
    Investigation.objects.create(campaign=tables["arcs"].campaign, title="Two")
    Campaign.objects.update(has_clues=False)

    old = MigrationLoader(connection).project_state(("games", "0032_first_hour")).apps
    import_module("games.migrations.0033_clues_in_use").turn_on(old, connection.schema_editor())

    assert Campaign.objects.get(has_clues=False) == tables["bare"].campaign
