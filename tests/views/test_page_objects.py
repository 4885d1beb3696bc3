"""What the pages outside a scene hand to their templates: plain data, with no one else's secret."""

import re
from collections import defaultdict
from dataclasses import fields, is_dataclass
from datetime import datetime
from uuid import UUID

from games.actions import members
from games.models import Clue, Role
from tests.promises.world import World

GMS = {"gm", "cogm"}
PAGES = {
    "overview": "{home}",
    "search": "{home}?q=planted",
    "world": "{home}world/",
    "page": "{log}",
    "history": "{log}history/",
    "map": "{map}",
    "members": "{home}members/",
    "log": "{home}dice/",
    "board": "{home}board/",
    "grid": "{home}clues/",
    "inbox": "/inbox/",
    "public": "/inbox/",
}


def words_in(value):
    """Every string in it. A model row, through which a template could reach anything, fails."""
    if is_dataclass(value):
        assert value.__dataclass_params__.frozen, value
        return words_in(tuple(getattr(value, field.name) for field in fields(value)))
    if isinstance(value, tuple):
        return " ".join(map(words_in, value))
    assert isinstance(value, str | int | float | datetime | UUID | None), type(value)
    return str(value)


def handed(person, url, name):
    response = person.get(url)
    return words_in(response.context[name]) if response.status_code == 200 else ""


def test_each_secret_is_only_in_the_objects_of_those_who_may_see_it(db):
    world = World(public=True).plant()
    world.outsider.submit(f"{world.home}ask/", message="planted askingmarker")
    log = world.campaign.pages.get(title="Log").get_absolute_url()
    coast = world.campaign.maps.earliest("pk").get_absolute_url()
    holders = defaultdict(set)
    for role, person in world.people.items():
        for name, url in PAGES.items():
            words = handed(person, url.format(home=world.home, log=log, map=coast), name)
            for secret in re.findall(r"([a-z]+)marker", words):
                holders[secret].add(role)
    assert holders == {
        "open": set(world.people),
        **dict.fromkeys(("whisper", "whisperroll", "remark"), GMS | {"ann", "bo"}),
        **dict.fromkeys(("note", "hidden", "narrowed", "private", "privatetitle"), GMS | {"ann"}),
        **dict.fromkeys(("unshared", "inquiry", "given", "sheet"), GMS | {"ann"}),
        **dict.fromkeys(("gmpage", "gmpart", "ungiven", "pin", "map"), GMS),
        "partynote": GMS | {"ann", "bo", "watcher"},
        "ownnote": {"ann"},
        **dict.fromkeys(("npc", "secretroll", "unfound", "draftscene", "asking", "imported"), GMS),
        "draft": {"ann"},
        "news": {"ann"},
    }


def test_an_invite_link_is_handed_only_to_those_who_could_make_it(db):
    world = World()
    world.run_action(None, members.create_invite, Role.CO_GM)
    pages = {
        role: handed(person, f"{world.home}members/", "members")
        for role, person in world.people.items()
    }
    holders = {
        invite.role: {role for role, words in pages.items() if invite.token in words}
        for invite in world.campaign.invites.all()
    }
    assert holders == {Role.PLAYER: GMS, Role.CO_GM: {"gm"}}


def test_a_clue_shared_out_of_a_private_scene_comes_without_its_scene_and_spot(wind):
    private = wind.add_scene("The crypt", [wind.anna], private=True)
    wind.prepare("Wet ash", scene=private.pk, spot="the altar")
    wind.master.share(Clue.objects.get())

    def known_to(person):
        words = handed(person, f"{wind.home}board/", "board")
        return [text for text in ("Wet ash", "The crypt", "the altar") if text in words]

    assert known_to(wind.ann) == ["Wet ash", "The crypt", "the altar"]
    assert known_to(wind.bo) == ["Wet ash"]
