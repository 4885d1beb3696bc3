import re

import pytest

from games.models import User
from games.moderation.admin import queue, site
from tests.promises.world import Watch, World, body_of


@pytest.mark.slow
@pytest.mark.once
def test_another_campaigns_gm_reads_and_changes_nothing(db):
    world = World(public=True).plant()
    world.ann.submit(f"{world.home}scenes/new/", title="Asked", place="P")
    world.ann.submit_sample(world.home, name="Asked")
    world.outsider.submit(f"{world.home}ask/")
    rival, watch = world.people["rival"], Watch()

    def check(method, address, data):
        with watch():
            response = getattr(rival, method)(address, data)
            shown = body_of(response) + body_of(rival.get("/admin/"))
        assert not watch.changed, (address, data)
        assert not re.search(r"marker|Saga|Anna|Asked|The gate|>ann<|/join/|/table/", shown), (
            address,
            data,
        )

    forged = {
        "key": "k" * 16,
        "confirmed": "1",
        "reason": "x",
        "amount": 1,
        "role": "gm",
        "post": "yes",
        "name": "x",
    }
    forged |= {"scene": world.main.pk, "text": "x", "found_by": "Law", "player": rival.user.pk}
    for name, addresses in world.addresses().items():
        for address in (
            addresses if addresses[0].startswith("/admin/") and name != "admin:logout" else ()
        ):
            for query in ({}, {"q": "planted"}, {"campaign": world.campaign.pk}, {"all": ""}):
                check("get", address, query)
            check("post", address, forged)
    for model, admin in site._registry.items():
        rows = [row.pk for row in world.rows_of(model)]
        assert rows, f"the world needs a {model.__name__} for this test to try"
        for action in (
            "delete_selected",
            *(command.name for command in getattr(admin, "commands", ())),
        ):
            check(
                "post",
                f"/admin/games/{model._meta.model_name}/",
                {**forged, "action": action, "_selected_action": rows},
            )
    for section in queue.SECTIONS:
        rows = list(section.rows(type(world.campaign).objects.all()).values_list("pk", flat=True))
        assert rows
        for command in section.commands:
            check(
                "post",
                "/admin/queue/",
                {**forged, "section": section.name, "command": command.name, "row": rows},
            )
    assert User in site._registry
    assert rival.get("/admin/games/user/").status_code == 403


def test_an_empty_to_field_is_no_failure(wind):
    url = f"/admin/games/character/{wind.anna.pk}/change/?_to_field="
    assert wind.master.get(url).status_code == 200
