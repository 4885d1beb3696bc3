"""The migration that fills in pages' former names, and counts Fudge dice apart."""

from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from games.models import FaceCount, FormerName
from tests import props
from tests.views.test_dice_log import D3, FUDGE, charts, roll_both
from tests.world.test_links import follow


@pytest.fixture
def versions_with_keys(db):
    """Asked for first, as PostgreSQL alters no table that has checks pending."""
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE games_pageversion ADD COLUMN link_key text DEFAULT ''")


def test_what_a_release_stored_is_carried_over(versions_with_keys, wind, dice):
    page = props.page(wind, "Traitor", "Text", audience="gms")
    for fields in ({"title": "Mill"}, {"title": "Ruin"}):
        wind.master.submit(f"{page.get_absolute_url()}edit/", **fields)
    roll_both(wind, dice)
    old = MigrationLoader(connection).project_state(("games", "0023_former_names")).apps
    old.get_model("games", "PageVersion").objects.filter(title="Mill").update(link_key="mill")
    type(page).objects.update(audience="all")
    FormerName.objects.all().delete()
    FaceCount.objects.filter(sides=FaceCount.FUDGE).delete()

    migration = import_module("games.migrations.0024_fill_former_names_and_fudge")
    migration.fill(old, connection.schema_editor())

    assert follow(wind.ann, wind, "Mill") == page.get_absolute_url()
    assert follow(wind.ann, wind, "Traitor") == []
    assert charts(wind) == [FUDGE, D3]
