import random
import sys
import time

import pytest

from tests.promises.load import Load, finish_conflict
from tests.server import at_once, eventually


def test_twenty_kills_lose_nothing_acknowledged_and_half_apply_nothing(demo):
    load, rng = Load(demo), random.Random(0)
    for _ in range(20):
        so_far = len(load.acknowledged)
        with load:
            eventually(lambda wanted=so_far + 4: len(load.acknowledged) >= wanted)
            time.sleep(rng.random() * 0.2)
            demo.kill()
        demo.start()
        for person, form, values in load.unanswered:
            assert person.send(form, **values).status_code in (302, 422)
        load.unanswered.clear()
    rolls = demo.count("roll")
    for person, form, values in load.acknowledged:
        assert person.send(form, **values).status_code == 302
    assert demo.count("roll") == rolls

    bodies = [body for (body,) in demo.sql("SELECT body FROM games_entry WHERE body LIKE 'load %'")]
    labels = [
        label for (label,) in demo.sql("SELECT label FROM games_roll WHERE label LIKE 'load %'")
    ]
    assert sorted(bodies) == sorted(labels) == sorted(set(bodies))
    assert {values["body"] for _, form, values in load.acknowledged if form.name == "post"} <= set(
        bodies
    )
    assert any(form.name == "roll" for _, form, _ in load.acknowledged)
    assert demo.sql("SELECT count(*) FROM games_entry WHERE kind = 'roll'") == [(rolls,)]
    highest = demo.sql("SELECT max(number) FROM games_roll GROUP BY campaign_id")
    assert sum(number for (number,) in highest) == rolls
    # No hero rolled twice in one phase, as they could if a roll had been stored without its state.
    assert not demo.sql(
        """SELECT 1 FROM games_roll r JOIN games_entry e ON e.id = r.entry_id
        WHERE occasion <> 'free'
        GROUP BY scene_id, step_id, character_id, occasion HAVING count(*) > 1"""
    )
    finish_conflict([*load.players, load.gm], load.scene, demo)


def test_rolls_at_the_same_instant_both_count_and_copies_of_one_make_one(demo):
    scene, before = demo.demo["wind"]["scene"], demo.count("roll")
    marta, osip, lark = map(demo.play_as, demo.demo["wind"]["players"])
    demo.script([1, 8, 9], [1, 8, 9], [9, 9, 9])
    forms = {person: person.page(scene).form("roll") for person in (marta, osip, lark)}
    at_once([lambda person=person: person.send(forms[person]) for person in (marta, osip)])
    assert "Successes: 2 of 3" in lark.page(scene).text
    answers = at_once([lambda: lark.send(forms[lark])] * 20)
    assert {answer.status_code for answer in answers} == {302}
    assert demo.count("roll") == before + 3


@pytest.mark.skipif(sys.platform != "linux", reason="it limits a running process's file size")
def test_a_full_disk_gives_a_clear_error_and_keeps_the_text(launch):
    import resource

    server = launch(sqlite=True)
    marta, scene = server.play_as("marta"), server.demo["wind"]["scene"]
    form = marta.page(scene).form("post")
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, limits[1]))
    refused = marta.send(form, body="Years of writing")
    assert refused.status_code == 507
    assert "disk is full" in refused.text
    assert "Years of writing" in refused.text
    assert "Years of writing" not in marta.page(scene).text
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
    assert marta.send(form, body="Years of writing").status_code == 302
