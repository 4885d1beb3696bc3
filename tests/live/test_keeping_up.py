"""An old page, plus the answers and frames that it was sent, equals a fresh page."""

import random
from collections import defaultdict
from functools import partial

import pytest

from games.actions.scene import post_edits, reactions, scenes
from games.actions.scene.free_rolls import TypedRolls
from games.actions.scene.post_texts import Text
from games.moderation.actions import moderation
from games.queries import inbox
from tests.caches import clear_caches
from tests.cast import Person, Table, fresh
from tests.live_page import LivePage


def happenings(table, rng):
    main, ann, bo = table.main, table.ann.user, table.bo.user

    def some_post():
        return rng.choice(list(main.entries.filter(kind="post", author=ann).order_by("seq")))

    def edit(note_only):
        if not (post := some_post()).hidden:
            body = post.body if note_only else str(rng.random())
            text = Text.render(table.campaign, body, gm_note=str(rng.random()))
            table.run_action(ann, post_edits.edit_post, post, text)

    def narrow():
        if not (post := some_post()).hidden:
            text = Text.render(table.campaign, post.body, post.ooc, post.gm_note)
            address = post_edits.Address(table.anna.pk, frozenset())
            table.run_action(ann, post_edits.edit_post, post, text, address)

    def react():
        if not (post := some_post()).hidden:
            table.run_action(None, reactions.react, main, post, "fire")

    def play_on():
        options = table.scene_snapshot(main).options
        kinds = {option.kind for option in options}
        if "rewind" in kinds and "declare" not in kinds:
            table.move(main, None, "rewind", reason="Again")
        elif "start" in kinds:
            table.start()
        elif "declare" in kinds:
            table.declare(rng.choice([table.anna, table.boris]), at_lock=True, repeat="stop")

    def rename_scene():
        cast = frozenset(main.presences.values_list("character", flat=True))
        edited = scenes.SceneEdit({"title": str(rng.random())}, cast | {ghost.pk})
        table.run_action(None, scenes.edit_scene, fresh(main), edited)

    ghost, to_bo = table.npc("Ghost", hidden=True), frozenset({bo.pk})
    table.post(main, table.anna, "First")
    return [
        lambda: table.post(main, table.anna, "Open", gm_note="Note", awaits=to_bo),
        lambda: table.post(main, table.anna, "Hush", whisper_to=to_bo, awaits=to_bo),
        lambda: table.post(main, table.boris, "An answer"),
        lambda: table.post(main, None, "", roll=TypedRolls("d6", "Luck", secret=True)),
        lambda: table.run_action(
            None, rng.choice([moderation.hide_post, moderation.restore_post]), some_post()
        ),
        lambda: edit(note_only=rng.random() < 0.5),
        lambda: table.post(main, table.boris, "", ooc="Ha", answers=some_post().seq),
        narrow,
        react,
        rename_scene,
        *[play_on] * 4,
    ]


@pytest.fixture
def table(db, monkeypatch):
    dice = random.Random(1)
    monkeypatch.setattr(
        "games.actions.dice.roll",
        lambda count, sides: [dice.randint(1, sides) for _ in range(count)],
    )
    return Table(public=True)


def readers(table):
    return [table.ann, table.bo, table.master, table.watcher, Person()]


def assert_fresh(page):
    # The count comes first, as loading a fresh page marks its news as read.
    if user := page.person.user:
        assert page.count == f"inbox{inbox.count(user.pk)}"
    assert page.shown == LivePage(page.person, page.url).shown


@pytest.mark.parametrize("seed", range(4))
def test_by_updates_alone(table, seed):
    rng = random.Random(seed)
    pages = [LivePage(person, table.url) for person in readers(table)]
    choices = happenings(table, rng)
    for _ in range(16):
        rng.choice(choices)()
        rng.choice(pages).catch_up()
    for page in pages:
        page.catch_up()
        assert_fresh(page)


@pytest.mark.parametrize("seed", range(4))
def test_by_doing_only_what_its_socket_says(table, sockets, seed):
    rng = random.Random(seed)
    pages = [LivePage(person, table.url, sockets) for person in readers(table)]
    choices = happenings(table, rng)
    for _ in range(16):
        rng.choice(choices)()
        for page in rng.sample(pages, 3):
            page.follow()
        assert_fresh(page)
    assert not any(page.fetches for page in pages)


@pytest.mark.parametrize("seed", range(4))
def test_with_frames_lost_repeated_and_reordered(table, sockets, seed):
    rng, earlier = random.Random(seed), defaultdict(list)
    pages = [LivePage(person, table.url, sockets) for person in readers(table)]
    choices = happenings(table, rng)

    def garbled(page, frames):
        earlier[page] += frames
        repeated = rng.sample(earlier[page], min(len(earlier[page]), rng.random() < 0.3))
        arriving = [frame for frame in frames if rng.random() < 0.6] + repeated
        return rng.sample(arriving, len(arriving))

    for _ in range(12):
        rng.choice(choices)()
        for page in rng.sample(pages, 3):
            page.follow(partial(garbled, page))
    for page in pages:
        page.socket.take()
        page.beat()
        page.follow()
        assert_fresh(page)
    assert not any(page.fetches for page in pages)


def test_when_the_channel_layer_loses_everything(table, sockets, monkeypatch):
    rng = random.Random(0)
    pages = [LivePage(person, table.url, sockets) for person in readers(table)]
    monkeypatch.setattr("games.live.publish.send", lambda messages: None)
    for happen in happenings(table, rng):
        happen()
    for page in pages:
        assert page.socket.take() == []
        page.beat()
        page.follow()
        assert_fresh(page)


def test_across_a_restart(table, sockets):
    rng = random.Random(0)
    pages = [LivePage(person, table.url, sockets) for person in readers(table)]
    choices = happenings(table, rng)
    for number, happen in enumerate(choices):
        happen()
        if number == 5:
            pages[0].follow()
            sockets.run(sockets.close())
            clear_caches()
    for page in pages:
        page.connect()
        page.follow()
        assert_fresh(page)
    assert not any(page.fetches for page in pages)
