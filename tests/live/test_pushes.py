"""What a scene's sockets are sent."""

import asyncio
import json
import threading
from types import SimpleNamespace

import pytest
from asgiref.sync import sync_to_async
from channels.layers import get_channel_layer
from django.contrib.sessions.models import Session
from django.db import connections
from django.test.client import encode_multipart
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.actions import members
from games.live import publish
from games.models import ReadMark
from games.presentation.scene import entries
from games.sockets.frames import Feed, OwnFrames
from tests.cast import PASSWORD, Person, Table
from tests.live_page import LivePage
from tests.pages import Page


def pushed(socket):
    return [frame for frame in socket.take() if '"html"' in frame]


def test_everyone_gets_the_same_bytes_from_one_rendering(db, sockets, monkeypatch):
    table, rendered = Table(public=True), []
    people = (table.master, table.ann, table.watcher, table.outsider, Person())
    listening = [sockets.connect(person, f"{table.url}?language=en") for person in people]
    render = entries.render_entries
    monkeypatch.setattr(
        entries, "render_entries", lambda *a, **k: rendered.append(1) or render(*a, **k)
    )
    table.post(table.main, table.anna, "Hello")
    [frame] = {frame for socket in listening for frame in pushed(socket)}
    assert "Hello" in json.loads(frame)["html"]
    assert rendered == [1]


def test_each_language_has_its_own_frame(wind, sockets):
    english, russian = (sockets.connect(wind.bo, f"{wind.url}?language={x}") for x in ("en", "ru"))
    wind.post(wind.main, None, "Hello")
    assert "Narrator" in pushed(english)[0]
    assert "Рассказчик" in pushed(russian)[0]


@pytest.mark.parametrize("query", ["", "?language=xx"])
def test_a_socket_with_no_known_language_gets_the_sites(wind, sockets, query):
    socket = sockets.connect(wind.bo, wind.url + query)
    wind.post(wind.main, None, "Hello")
    assert "Narrator" in socket.take()[0]


def own_frames(page):
    return [json.loads(frame) for frame in page.socket.frames if '"open"' in frame]


def test_a_player_is_sent_their_cards_when_those_change_and_asks_for_nothing(wind, sockets):
    wind.start()
    wind.declare(wind.anna)
    player, watcher = (LivePage(person, wind.url, sockets) for person in (wind.bo, wind.watcher))
    wind.post(wind.main, wind.anna, "Hello")
    wind.declare(wind.boris)
    assert ['id="moves"' in frame["html"] for frame in own_frames(player)] == [False, True]
    assert own_frames(watcher) == []
    player.follow()
    assert ('name="roll"' in player.regions["moves"][1], player.fetches) == (True, 0)


def test_cards_come_with_their_drafts_and_with_keys_of_their_own(wind, sockets):
    wind.bo.save_draft(wind.url, f"declare-{wind.boris.pk}-0", intention="Half a thought")
    tabs = [LivePage(wind.bo, wind.url, sockets) for _ in range(2)]
    wind.start()
    assert all("Half a thought" in own_frames(tab)[-1]["html"] for tab in tabs)
    wind.declare()
    first, second = (Page(own_frames(tab)[-1]["html"]).form("roll").fields for tab in tabs)
    assert first["key"] != second["key"]
    assert first["csrfmiddlewaretoken"] == [""]


def test_a_card_that_the_page_has_opened_stays_open_and_is_not_sent_twice(wind, sockets):
    wind.start()
    page = LivePage(wind.master, wind.url, sockets)
    page.opened = ["call_off-0-0"]
    wind.declare(wind.anna)
    page.follow()
    assert ('name="call_off"' in page.regions["moves"][1], page.fetches) == (True, 0)
    wind.add_scene("Elsewhere", [])
    page.follow()
    wind.post(wind.main, wind.anna, "Hello")
    assert ['id="moves"' in frame["html"] for frame in own_frames(page)] == [False]


def test_an_idle_pages_heartbeat_reads_nothing(wind, sockets, monkeypatch):
    page = LivePage(wind.bo, wind.url, sockets)
    page.beat()
    monkeypatch.setattr("games.sockets.pulse.FRESH_SECONDS", 600)
    with CaptureQueriesContext(connections["default"]) as queries:
        page.beat()
    assert (page.socket.frames, len(queries)) == ([], 0)


def test_after_a_failure_of_the_layer_a_heartbeat_sends_other_pages_to_fetch(wind, sockets):
    socket = sockets.connect(wind.bo, wind.home)
    sockets.say(socket, "beat?")
    assert socket.take() == ["beat"]
    publish.note_failure()
    for _ in range(2):
        sockets.say(socket, "beat?")
    assert socket.take() == ["beat", "missed", "beat"]


def test_a_read_mark_is_saved_from_the_socket(wind, sockets):
    socket = sockets.connect(wind.bo, wind.url)
    wind.post(wind.main, wind.anna, "Hello")
    seq = wind.main.entries.latest("seq").seq
    for nonsense in (f"read?seq={2 * seq}", "read?seq=x", "read", "?", "beat?since=-1&open=%00"):
        sockets.say(socket, nonsense)
    assert not ReadMark.objects.filter(user=wind.bo.user).exists()
    sockets.say(socket, f"read?seq={seq}")
    assert (ReadMark.objects.get(user=wind.bo.user).seq, socket.close_code) == (seq, None)
    wind.post(wind.main, wind.anna, "Again")
    Session.objects.all().delete()
    sockets.say(socket, f"read?seq={wind.main.entries.latest('seq').seq}")
    assert ReadMark.objects.get(user=wind.bo.user).seq == seq


def test_a_flood_is_counted_over_all_of_someones_sockets(wind, sockets, settings, monkeypatch):
    settings.SOCKETS_PER_USER = 2
    monkeypatch.setattr("games.sockets.consumer.MESSAGES_PER_SOCKET", 1)
    monkeypatch.setattr("games.sockets.consumer.time", SimpleNamespace(monotonic=lambda: 1e12))
    first, second, anothers = (sockets.connect(p, wind.url) for p in (wind.bo, wind.bo, wind.ann))
    for socket in (first, first, second, anothers):
        sockets.say(socket, "beat?")
    assert [socket.close_code for socket in (first, second, anothers)] == [None, 4429, None]


def test_a_fault_in_one_readers_frame_leaves_the_others_theirs(wind, sockets, monkeypatch):
    failing, other = (LivePage(person, wind.url, sockets) for person in (wind.bo, wind.ann))
    make = OwnFrames.make
    monkeypatch.setattr(
        OwnFrames, "make", lambda *a: 1 / 0 if a[1].user == wind.bo.user else make(*a)
    )
    wind.post(wind.main, None, "Hello")
    assert (failing.socket.take(), failing.socket.close_code) == (["changed"], None)
    assert "Hello" in own_frames(other)[0]["html"]


def test_a_draft_with_a_lone_surrogate_still_comes_back(wind):
    wind.start()
    fields = {"key": "k" * 32, "draft": f"declare-{wind.boris.pk}-0", "revision": "ab"}
    body = encode_multipart("B", fields | {"intention": "Half+2AA-way"})
    wind.bo.generic(
        "POST", f"{wind.url}draft/", body, "multipart/form-data; boundary=B; charset=utf-7"
    )
    assert "Half?way" in wind.bo.get(wind.url).text


def test_a_secret_brings_a_heartbeat_nothing_that_it_would_not_have_had(db, sockets):
    table = Table(public=True)
    table.start()
    player, guest = (LivePage(person, table.url, sockets) for person in (table.bo, table.outsider))
    player.opened = [card := f"declare-{table.boris.pk}-0"]
    table.bo.save_draft(table.url, card, intention="Half")
    for page in (player, guest, player):
        page.beat()
        page.follow()
    table.bo.save_draft(table.url, card, intention="Half a thought")
    table.outsider.press(f"{table.home}follow/", follow="1")
    for page in (player, guest):
        page.follow()
        page.beat()
        page.follow()
    table.prepare("A secret")
    for page in (player, guest):
        page.beat()
        assert page.socket.take() == []


def test_the_mover_asks_for_nothing_after_the_answer(wind, sockets):
    wind.start()
    page = LivePage(wind.ann, wind.url, sockets)
    page.submit("declare", goal="In", intention="Push")
    page.follow()
    assert page.fetches == 0


def test_a_wait_in_another_scene_reaches_the_inbox_count(wind, sockets):
    page = LivePage(wind.bo, wind.url, sockets)
    elsewhere = wind.add_scene("The yard", [wind.anna])
    wind.post(elsewhere, wind.anna, "Well?", awaits=frozenset({wind.bo.user.pk}))
    page.follow()
    assert page.count == "inbox1"


def test_a_change_too_large_to_push_is_fetched(wind, sockets, settings):
    settings.PUSH_BYTES = 500
    page = LivePage(wind.watcher, wind.url, sockets)
    wind.post(wind.main, wind.anna, "Long " * 200)
    assert page.socket.frames == ["changed"]
    page.follow()
    assert page.shown == LivePage(wind.watcher, wind.url).shown


def test_a_removed_member_is_shut_out_even_if_word_of_it_is_lost(wind, sockets, monkeypatch):
    socket = sockets.connect(wind.watcher, f"{wind.url}?language=en")
    with monkeypatch.context() as redis_is_down:
        redis_is_down.setattr("games.live.publish.send", lambda messages: None)
        wind.command("remove", wind.member(wind.watcher))
    wind.post(wind.main, wind.anna, "Now that they have gone")
    assert (socket.take(), socket.close_code) == ([], 4403)


def test_a_scene_that_turns_private_stops_reaching_those_outside_it(wind, sockets):
    inside, outside = (
        sockets.connect(p, f"{wind.url}?language=en") for p in (wind.bo, wind.watcher)
    )
    wind.master.submit(f"{wind.url}edit/", private="on", title="Behind closed doors")
    assert "Behind closed doors" in pushed(inside)[0]
    assert (outside.take(), outside.close_code) == ([], 4403)


def test_a_session_that_has_expired_loses_its_socket(wind, sockets, monkeypatch):
    monkeypatch.setattr("games.sockets.pushes.SESSION_CHECK_SECONDS", 0)
    socket = sockets.connect(wind.bo, f"{wind.url}?language=en")
    Session.objects.update(expire_date=timezone.now())
    wind.post(wind.main, None, "Hello")
    assert (socket.take(), socket.close_code) == ([], 4403)


def test_a_room_that_fails_sends_its_pages_to_a_new_one(wind, sockets, monkeypatch):
    first = sockets.connect(wind.bo, f"{wind.url}?language=en")
    with monkeypatch.context() as broken:
        broken.setattr("games.sockets.pushes.audience", lambda scene: 1 / 0)
        wind.post(wind.main, None, "Lost")
    assert first.close_code == 4500
    second = sockets.connect(wind.bo, f"{wind.url}?language=en")
    wind.post(wind.main, None, "Heard")
    assert "Heard" in pushed(second)[0]


def test_a_word_does_not_wait_for_the_databases_thread(wind, sockets):
    socket, freed = sockets.connect(wind.bo, wind.url), threading.Event()
    group, message = publish.changed(wind.campaign.pk, None, [wind.bo.user.pk], table=False)

    async def tell_while_it_is_busy():
        busy = asyncio.create_task(sync_to_async(freed.wait)())
        await get_channel_layer().group_send(group, message)
        for _ in range(100):
            await asyncio.sleep(0)
        told = socket.take()
        freed.set()
        await busy
        return told

    assert sockets.run(tell_while_it_is_busy()) == ["changed"]


def test_a_new_password_ends_the_sockets_of_other_devices(wind, sockets):
    socket, other_device = sockets.connect(wind.bo, f"{wind.url}?language=en"), Person()
    other_device.force_login(wind.bo.user)
    new = dict.fromkeys(("password1", "password2"), "a stable staple 99")
    other_device.post("/accounts/password/change/", {"oldpassword": PASSWORD, **new})
    assert socket.close_code == 4403


def test_a_removal_while_a_frame_is_made_keeps_that_frame_from_them(wind, sockets, monkeypatch):
    socket, next_frames = sockets.connect(wind.watcher, f"{wind.url}?language=en"), Feed.next_frames

    def overtaken(*args):
        with monkeypatch.context() as unheard:
            unheard.setattr("games.live.publish.send", lambda messages: None)
            wind.run_action(None, members.remove, wind.member(wind.watcher), False)
            wind.post(wind.main, None, "Now that they have gone")
        return next_frames(*args)

    monkeypatch.setattr(Feed, "next_frames", overtaken)
    wind.post(wind.main, None, "Hello")
    assert (socket.take(), socket.close_code) == ([], 4403)
