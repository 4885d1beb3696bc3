"""A stream's overlay has an address of its own, which opens nothing else."""

import re

import pytest

from games.actions.pictures import Redrawn, store_picture
from games.actions.scene.free_rolls import TypedRolls
from games.models import Character
from games.table.actions import screens
from tests import props
from tests.cast import Person


@pytest.fixture
def overlay(wind):
    wind.master.submit(f"{wind.home}screens/", "screen")
    return re.search(r'href="([^"]+/overlay/)"', wind.master.page(f"{wind.home}screens/").source)[1]


def roll(table, scene, label):
    table.post(scene, table.anna, "I try.", roll=TypedRolls("d6", label))


def test_its_address_opens_the_rolls_and_not_the_table(wind, overlay):
    picture, stream = props.picture(wind), Person()
    wind.post(wind.main, None, props.shown(picture))
    roll(wind, wind.main, "The leap")
    token = wind.campaign.screens.get().token
    for address in (overlay, f"{overlay}update/", f"/table/{token}/overlay/"):
        page = stream.page(address)
        assert ("The leap" in page.text, token in page.source) == (True, False)
    assert token not in overlay
    for path in ("", "update/", f"pictures/{picture.key}/", f"backdrops/{wind.main.pk}/"):
        assert stream.get(overlay.removesuffix("overlay/") + path).status_code == 404
    assert stream.get(re.sub(r"-\w+/", "-0/", overlay)).status_code == 404


def test_it_has_the_portraits_of_its_scene_alone(wind, overlay):
    elsewhere = wind.npc("The miller")
    Character.objects.update(portrait=store_picture(wind.viewer(), Redrawn(b"face", 4, 4), "p"))
    portraits = overlay.replace("overlay/", "portraits/")
    answers = [Person().get(f"{portraits}{c.pk}/").status_code for c in (wind.anna, elsewhere)]
    assert answers == [200, 404]


def test_a_private_scene_that_is_pinned_for_the_room_stays_off_the_stream(wind, overlay):
    cellar = wind.add_scene("Cellar", [wind.anna], private=True)
    roll(wind, cellar, "The poison")
    wind.run_action(None, screens.arrange_evening, cellar, False)
    assert "The poison" in Person().page(wind.campaign.screens.get().get_absolute_url()).text
    assert "The poison" not in Person().page(overlay).text


def test_it_is_live_until_its_link_is_revoked(wind, overlay, sockets):
    socket = sockets.connect(Person(), overlay.removesuffix("overlay/"))
    roll(wind, wind.main, "The leap")
    assert socket.take() == ["changed"]
    wind.run_action(None, screens.revoke_screen, wind.campaign.screens.get())
    assert Person().get(overlay).status_code == 404
