import socket
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.cast import Person
from tests.server import Remote, frames, openphase


@pytest.mark.smoke
def test_a_socket_checks_the_origin_and_the_membership(demo):
    scene, marta = demo.demo["wind"]["scene"], demo.play_as("marta")
    for path, origin in (
        (scene, "http://evil.test"),
        (scene, "http://127.0.0.1:1"),
        ("/no/", None),
    ):
        with pytest.raises(InvalidStatus):
            marta.socket(path, origin)
    for client, path in (
        (demo.play_as("vera"), scene),
        (demo.play_as("vera"), "/characters/1/"),
        (Remote(demo.url), scene),
        (Remote(demo.url), "/"),
        (marta, "/table/guess/"),
    ):
        with client.socket(path) as refused, pytest.raises(ConnectionClosed, match="4403"):
            refused.recv(10)


@pytest.mark.smoke
def test_frames_hold_no_whisper_and_removal_ends_the_socket(demo):
    wind = demo.demo["wind"]
    marta, osip, lark, gm = (demo.play_as(name) for name in (*wind["players"], wind["gm"]))
    [(osip_id,)] = demo.sql("SELECT id FROM games_user WHERE username = 'osip'")
    with (
        osip.socket(wind["scene"]) as told,
        lark.socket(wind["scene"]) as other,
        gm.socket(wind["table"]) as table,
    ):
        marta.submit(wind["scene"], "post", body="Hush", whisper_to=osip_id)
        assert told.recv(10) == "changed"
        assert (frames(told), frames(other), frames(table)) == ([], [], [])
        [(member,)] = demo.sql(f"SELECT id FROM games_membership WHERE user_id = {osip_id}")
        gm.remove_member(member)
        with pytest.raises(ConnectionClosed, match="4403"):
            assert set(told) <= {"changed"}


def test_limits_are_refused_at_once(launch):
    server = launch(OPENPHASE_SOCKETS_PER_USER="2", OPENPHASE_WRITES_PER_MINUTE="4", REDIS_URL="")
    marta, scene = server.play_as("marta"), server.demo["wind"]["scene"]
    with ExitStack() as stack:
        first, _, third = (stack.enter_context(marta.socket("/")) for _ in range(3))
        with pytest.raises(ConnectionClosed, match="4429"):
            third.recv(10)
        first.send("x" * 2000)
        with pytest.raises(ConnectionClosed):
            first.recv(10)
    form = marta.page(scene).form("post")
    answers = [marta.send(form, body="Kept text") for _ in range(10)]
    refused = next(answer for answer in answers if answer.status_code == 429)
    assert "Kept text" in refused.text
    assert refused.headers["Retry-After"]
    draft = form.fields | {"draft": "post", "revision": "a1", "key": "a-new-key"}
    assert marta.post(f"{scene}draft/", draft).status_code == 200
    # Only the headers are sent: the answer must not wait for the body.
    for framing in (
        b"Content-Length: 5000000000\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n200000\r\n" + bytes(1_100_000),
    ):
        with socket.create_connection(("127.0.0.1", server.port), 5) as raw:
            raw.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\n" + framing)
            assert raw.recv(100).startswith(b"HTTP/1.1 413")
    assert marta.send(form, body="x" * 3_000_000).status_code == 413


def test_a_password_set_on_the_command_line_ends_the_accounts_sockets(launch):
    server = launch(REDIS_URL="")
    scene = server.demo["wind"]["scene"]
    marta, osip = server.play_as("marta"), server.play_as("osip")
    typing = "import getpass; getpass.getpass = lambda prompt: 'quite another secret'; "
    run = "from django.core.management import call_command; call_command('changepassword', 'marta')"
    with marta.socket(f"{scene}?language=en") as ended, osip.socket(scene) as other:
        done = openphase("shell", "-c", typing + run, "--data-dir", server.folder, **server.env)
        assert "changed successfully" in done.stdout
        with pytest.raises(ConnectionClosed, match="4403"):
            ended.recv(10)
        assert frames(other) == []


def test_a_password_set_by_the_owner_ends_the_accounts_sockets(wind, sockets):
    owner, new = Person("owner", is_superuser=True), "quite another secret"
    socket = sockets.connect(wind.ann, f"{wind.url}?language=en")
    owner.submit(f"/admin/games/user/{wind.ann.user.pk}/password/", password1=new, password2=new)
    assert socket.close_code == 4403


def test_a_campaigns_pages_hear_nothing_of_what_their_reader_may_not_see(demo):
    wind = demo.demo["wind"]
    gm, home = demo.play_as(wind["gm"]), wind["campaign"]
    with demo.play_as("lark").socket(home) as player, gm.socket(home) as gms:
        page = gm.submit(f"{home}pages/new/", title="Plot", body="Soon", audience="gms")
        gm.submit("/maps/1/pins/new/", label="Lair", x=1, y=1, secret="on")
        gm.submit(f"{home}scenes/new/", title="Ambush", body="Dust", as_draft="on")
        private = gm.submit(f"{home}scenes/new/", title="Aside", private="on", cast=[1])
        gm.submit(private, "post", body="Hush")
        assert {"changed", "scenes"} <= set(frames(gms))
        assert frames(player) == []
        gm.submit(f"{page}edit/", audience="all")
        assert player.recv(10) == "changed"
    with (
        demo.play_as("vera").socket(home) as refused,
        pytest.raises(ConnectionClosed, match="4403"),
    ):
        refused.recv(10)
