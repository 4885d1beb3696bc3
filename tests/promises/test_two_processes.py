"""Two servers on one PostgreSQL and one Redis."""

import re
import shutil
import subprocess
from collections import Counter
from types import SimpleNamespace

import pytest

from tests.pages import Page
from tests.server import Remote, at_once, eventually, frames, free_port, listening

WORDS = {"goal": "g", "intention": "Revised", "at_lock": None}


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()

    def start(self):
        command = ["redis-server", "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(lambda: listening(self.port))

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def pair(launch, tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("there is no redis-server on PATH")
    redis = Redis(tmp_path)
    redis.start()
    try:
        one = launch(postgres=True, REDIS_URL=f"redis://127.0.0.1:{redis.port}/0")
        two = launch(folder=one.folder, **one.env)
        wind = one.demo["wind"]
        people = {name: one.play_as(name) for name in (*wind["players"], wind["gm"])}
        elsewhere = {
            name: Remote(two.url, cookies=person.http.cookies) for name, person in people.items()
        }
        yield SimpleNamespace(one=one, two=two, redis=redis, here=people, there=elsewhere, **wind)
    finally:
        redis.kill()


def test_a_roll_on_one_reaches_the_other_and_fifty_copies_make_one(pair):
    form, before = pair.here["marta"].page(pair.scene).form("roll"), pair.one.count("roll")
    with pair.there["osip"].socket(pair.scene) as socket:
        answers = at_once(
            [lambda side=side: side["marta"].send(form) for side in (pair.here, pair.there) * 25]
        )
        eventually(lambda: "Seafaring" in "".join(frames(socket)))
    assert {answer.status_code for answer in answers} == {302}
    assert pair.one.count("roll") == before + 1


def test_lock_against_revise_ends_in_one_state(pair):
    gm, marta = pair.here["ferryman"], pair.there["marta"]
    for _ in range(8):
        gm.submit(f"{pair.scene}?open=rewind-0-0", "rewind", reason="Again")
        marta.submit(pair.scene, "declare", **{**WORDS, "intention": "First"})
        lock, revise = gm.page(pair.scene).form("lock"), marta.page(pair.scene).form("declare")
        locked, revised = at_once(
            [
                lambda form=lock: gm.send(form),
                lambda form=revise: marta.send(form, **WORDS, skill="Threats"),
            ]
        )
        assert sorted([locked.status_code, revised.status_code]) == [302, 422]
        skill = revise.fields["skill"][0]
        if revised.status_code == 302:
            # The GM is shown the declaration that came first, and then locks.
            shown, skill = Page(locked.text), "Threats"
            assert "Marta Reed · Threats · Revised" in shown.text
            assert gm.send(shown.form("lock")).status_code == 302
        [(last,)] = pair.one.sql("SELECT data FROM games_entry ORDER BY seq DESC LIMIT 1")
        assert last["event"] == "locked_without"
        assert marta.page(pair.scene).form("roll").fields["skill"] == [skill]


def test_a_deadline_against_a_roll_ends_in_one_state_and_fires_once(pair):
    import psycopg

    marta, before = pair.here["marta"], pair.one.count("roll")

    def stops():
        return Counter(re.findall(r"(Lark|Marta Reed) stops", marta.page(pair.scene).text))

    form, earlier = marta.page(pair.scene).form("roll"), stops()
    # Holding the campaign makes the roll and both processes' deadlines queue for it together.
    with psycopg.connect(pair.one.env["DATABASE_URL"]) as gate:
        gate.execute("SELECT 1 FROM games_campaign WHERE id = 1 FOR UPDATE")
        pair.one.sql(
            "UPDATE games_wait SET due = now(), alarm = now() WHERE subject IN ('Marta Reed', "
            "'Lark') RETURNING id"
        )

        def release():
            queued = (
                "SELECT count(*) FROM pg_stat_activity "
                "WHERE wait_event_type = 'Lock' AND datname = current_database()"
            )
            eventually(lambda: pair.one.sql(queued) == [(3,)])
            gate.commit()

        pair.one.script([9, 9, 9])
        answer, _ = at_once([lambda: marta.send(form), release])
    eventually(lambda: stops()["Lark"] > earlier["Lark"])
    rolled = answer.status_code == 302
    assert pair.one.count("roll") - before == rolled
    assert stops() - earlier == Counter({"Lark": 1, "Marta Reed": int(not rolled)})


def test_moves_commit_while_redis_is_down_and_updates_resume_after(pair):
    marta, osip = pair.here["marta"], pair.there["osip"]
    assert marta.get("/healthz").json() == {"database": "ok", "channel_layer": "ok"}
    with osip.socket(pair.scene) as socket:
        pair.redis.kill()
        marta.submit(pair.scene, "roll")
        assert marta.get("/healthz").status_code == 503
        assert "Marta Reed · Seafaring" in osip.page(f"{pair.scene}update/?since=0").text
        pair.redis.start()

        def heard():
            marta.submit(pair.scene, "post", body="Anyone?")
            return "Anyone?" in "".join(frames(socket))

        eventually(heard)
    eventually(lambda: marta.get("/healthz").status_code == 200)
