import pytest

from tests.views.homebrew import Parts, edit_sheet
from tests.views.test_homebrew import edit


@pytest.fixture
def playing(table_of):
    def start(preset):
        table = table_of("homebrew")
        edit(table, "presets", preset=preset)
        table.parts = Parts(table.campaign)
        if preset == "adventure":
            edit_sheet(table, table.anna, **{table.parts[n].key: 10 for n in ("Force", "Agility")})
        return table

    return start
