"""What is taken from a reader leaves their open pages at once."""

import pytest

from games.table.actions import screens
from tests import props
from tests.cast import Person


@pytest.mark.parametrize("happening", ["edit", "delete"])
def test_the_table_hears_when_a_pins_page_goes(wind, sockets, happening):
    page, coast = props.page(wind, "The mill"), props.world_map(wind)
    props.pin(wind, coast, target=f"page-{page.pk}")
    wind.run_action(None, screens.create_screen)
    wind.run_action(None, screens.put_on_table, f"map-{coast.pk}")
    table = wind.campaign.screens.get().get_absolute_url()
    socket = sockets.connect(Person(), table)
    assert "The mill" in Person().page(table).text
    wind.master.submit(f"{page.get_absolute_url()}{happening}/", audience="gms")
    assert socket.take() == ["changed"]
    assert "The mill" not in Person().page(table).text


@pytest.mark.parametrize(("was", "now"), [("co_gm", "player"), ("player", "co_gm")])
def test_an_open_scene_loads_again_when_its_readers_role_changes(wind, sockets, was, now):
    def give(role):
        wind.master.submit(f"/members/{wind.member(wind.bo).pk}/role/", role=role)

    give(was)
    held = wind.bo.page(wind.url).by_id["entries"]
    update = f"{wind.url}update/?since={held['data-cursor']}&reader={held['data-reader']}"
    socket = sockets.connect(wind.bo, f"{wind.url}?language=en")
    assert "HX-Refresh" not in wind.bo.get(update)
    give(now)
    assert "changed" in socket.take()
    assert wind.bo.get(update)["HX-Refresh"] == "true"
