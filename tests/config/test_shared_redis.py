"""Two unrelated sites with one REDIS_URL. Both are the demo, so all their ids agree."""

import os
import secrets

import pytest

from tests.server import frames

pytestmark = pytest.mark.skipif(
    "TEST_REDIS_URL" not in os.environ, reason="TEST_REDIS_URL is not set"
)


@pytest.fixture
def two_sites(launch):
    def start(**env):
        env["REDIS_URL"] = os.environ["TEST_REDIS_URL"]
        return [
            launch(sqlite=True, OPENPHASE_SECRET_KEY=secrets.token_hex(32), **env) for _ in "ab"
        ]

    return start


def test_a_post_on_one_site_is_not_heard_on_the_other(two_sites):
    here, beside = two_sites()
    scene = here.demo["wind"]["scene"]
    with (
        here.play_as("osip").socket(scene) as watching_here,
        beside.play_as("osip").socket(scene) as watching_beside,
    ):
        beside.play_as("marta").submit(scene, "post", body="Next door")
        assert "Next door" in watching_beside.recv(10)
        assert frames(watching_here) == []


def test_a_limit_reached_on_one_site_is_not_felt_on_the_other(two_sites):
    here, beside = two_sites(OPENPHASE_WRITES_PER_MINUTE="4")
    scene = here.demo["wind"]["scene"]
    careful, hasty = here.play_as("marta"), beside.play_as("marta")
    form = hasty.page(scene).form("post")
    assert 429 in [hasty.send(form, body="Again").status_code for _ in range(10)]
    assert careful.send(careful.page(scene).form("post"), body="Once").status_code == 302
