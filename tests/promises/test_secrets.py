"""Each secret reaches exactly those whom the table in docs/internals/visibility.md allows."""

import json
import re
from collections import defaultdict
from functools import partial
from itertools import chain

import pytest
from allauth.account.models import EmailAddress
from django.contrib.sessions.models import Session
from django.core import mail
from django.utils import timezone

from games.actions import campaigns, members
from games.actions.scene import closing
from games.actions.scene.free_rolls import TypedRolls
from games.models import Notice, Role, Stake, User
from games.models.site import MailServer, save_options, site
from games.moderation.actions.owners import set_suspended
from games.notify import queue
from games.sockets.frames import OwnFrames
from tests import props
from tests.cast import PASSWORD
from tests.live_page import LivePage
from tests.options import turn_on_mail
from tests.promises.world import World, body_of, marker
from tests.server import free_port

GMS = {"gm", "cogm"}
MEMBERS = GMS | {"ann", "bo", "watcher"}
ALLOWED = {
    "open": MEMBERS | {"table"},
    **{name: GMS | {"ann", "bo"} for name in ("whisper", "whisperroll", "remark", "reaction")},
    **{
        name: GMS | {"ann"}
        for name in (
            "note",
            "revision",
            "hidden",
            "narrowed",
            "unshared",
            "inquiry",
            "advance",
            "sheet",
            "news",
            "private",
            "privatetitle",
            "orders",
        )
    },
    **dict.fromkeys(("npc", "secretroll", "unfound", "draftscene", "report", "imported"), GMS),
    **dict.fromkeys(("gmpage", "gmpart", "prep", "ungiven", "pin", "map", "clock"), GMS),
    "ready": GMS,
    "given": GMS | {"ann"},
    "partynote": MEMBERS,
    "ownnote": {"ann"},
    "draft": {"ann"},
}
ILLUSTRATED = ("whisper", "gmpage", "gmpart", "prep", "ungiven", "given")
ALLOWED |= {f"{name}picture": ALLOWED[name] for name in ILLUSTRATED}
QUERY = {"q": "planted", "since": "0", "whole": "", "secrets": ""}


def secrets_in(text):
    orders = {"orders"} if re.search(r'→\s+Talk|"roll:Talk" selected', text) else set()
    return set(re.findall(r"([a-z]+)marker", text)) | orders


def close_a_private_scene(world):
    """Its gain is for all who read the sheet. Its name and its summary are not."""
    gain = Stake(character=world.anna, kind="item", name="a skull")
    scene = world.add_scene(marker("privatetitle"), [world.anna], private=True, stakes=[gain])
    close = partial(closing.close_scene, came_true=[gain.pk], summary=marker("private"))
    world.run_action(None, close, scene)
    assert scene.stakes.get().settled


def await_everyone_after_secrets(world):
    """Inboxes quote the latest passage of a scene, and an outsider may follow the campaign."""
    world.outsider.press(f"{world.home}follow/", follow="1")
    scene = world.add_scene("The inn", [world.anna, world.boris])
    world.post(scene, None, "Well?", awaits=frozenset({world.watcher.user.pk}))
    world.post(scene, None, marker("excerpt"), whisper_to=frozenset({world.ann.user.pk}))
    assert marker("excerpt") in world.ann.page("/inbox/").text


@pytest.mark.parametrize("public", [pytest.param(False, marks=pytest.mark.once), True])
@pytest.mark.slow
def test_every_secret_on_every_surface(db, settings, bot, discord, public):
    turn_on_mail(settings)
    world = World(public=public, free_seats=2, pitch="Two more are wanted")
    for user in User.objects.all():
        user.email, user.telegram_chat, user.notify_posts = f"{user}@example.org", user.pk, True
        user.save()
        EmailAddress.objects.create(user=user, email=user.email, verified=True)
    world.campaign.chats.create(service="tg_group", address="-1")
    cover = props.picture(world, content=props.marked(marker("cover")))
    world.run_action(None, campaigns.configure, {"cover": cover})
    world.add_scene(marker("opentitle"), [])
    world.plant()
    close_a_private_scene(world)
    await_everyone_after_secrets(world)
    found = defaultdict(set)

    def read(role, text):
        for secret in secrets_in(text):
            found[secret].add(role)

    while Notice.objects.exists():
        for channel in ("email", "telegram", "tg_group", "discord"):
            queue.deliver(channel)
    for letter in mail.outbox:
        read(letter.to[0].partition("@")[0], letter.subject + letter.body)
    chats = {-1: "telegram", **dict(User.objects.values_list("pk", "username"))}
    for message in bot.messages:
        read(chats[message["chat_id"]], message["text"])
    for message in discord.messages:
        read("discord", message["content"])
    assert "bo" in found["whisper"]
    assert sum(message["chat_id"] > 0 for message in bot.messages) == len(mail.outbox)

    for name, addresses in world.addresses().items():
        for role, person in world.people.items():
            for address in addresses:
                queries = (
                    [
                        {},
                        {"q": "planted"},
                        *({"q": "planted", "page": n} for n in (2, 3) if name == "campaign"),
                    ]
                    if name.endswith("changelist") or name == "campaign"
                    else [QUERY]
                )
                for query in queries:
                    # Whoever is signed in on its browser, the table is the table.
                    read(
                        "table" if address.startswith("/table/") else role,
                        body_of(person.get(address, query)),
                    )
    readers = {*world.people, "table"} if public else ALLOWED["open"]
    expected = dict.fromkeys(("open", "openpicture"), readers)
    expected["cover"] = set(world.people)  # A game with free seats shows it to anyone.
    expected["excerpt"] = GMS | {"ann"}
    expected["opentitle"] = readers - {"table"} | {"discord", "telegram"}
    assert dict(found) == ALLOWED | expected


def test_a_private_games_cover_reaches_only_its_members(db):
    world = World()
    cover = props.picture(world, content=props.marked(marker("cover")))
    world.run_action(None, campaigns.configure, {"cover": cover})
    addresses = [a for each in world.plant().addresses().values() for a in each if cover.pk in a]
    assert {
        role
        for role, person in world.people.items()
        if any("cover" in secrets_in(body_of(person.get(address))) for address in addresses)
    } == MEMBERS


@pytest.mark.parametrize("public", [False, True])
def test_every_pushed_frame_as_every_role(sockets, monkeypatch, public):
    world, listening = World(public=public), []

    def listen_to(scene):
        for role, person in world.people.items():
            for query in ("?language=en", "?language=ru"):
                listening.append((role, sockets.connect(person, scene.get_absolute_url() + query)))
        return scene

    add_scene = world.add_scene
    monkeypatch.setattr(world, "add_scene", lambda *a, **more: listen_to(add_scene(*a, **more)))
    listen_to(world.main)
    table = world.campaign.screens.get().get_absolute_url()
    listening.append(("table", sockets.connect(world.people["nobody"], table)))
    world.plant()
    found = defaultdict(set)
    for role, socket in listening:
        for frame in socket.take():
            html = json.loads(frame).get("html", "") if frame.startswith("{") else ""
            assert "csrf" not in frame
            for secret in secrets_in(frame + html):
                found[secret].add(role)
    everyone = set(world.people) if public else MEMBERS
    assert found == {
        "open": everyone,
        # These were open posts when they were pushed, and were changed afterwards.
        "revision": everyone,
        "hidden": everyone,
        "narrowed": everyone,
        "private": ALLOWED["private"],
        "privatetitle": ALLOWED["privatetitle"],
    }


def test_every_frame_of_ones_own_as_every_role(sockets, monkeypatch):
    world, pages = World(public=True), []

    def open_for_all(scene):
        for role, person in world.people.items():
            if person.get(url := scene.get_absolute_url()).status_code == 200:
                pages.append((role, LivePage(person, url, sockets)))
        return scene

    add_scene = world.add_scene
    monkeypatch.setattr(world, "add_scene", lambda *a, **more: open_for_all(add_scene(*a, **more)))
    open_for_all(world.main)
    world.plant()
    found = defaultdict(set)
    for role, page in pages:
        page.beat()  # It has taken nothing, so it is sent all again.
        for frame in page.socket.take():
            for secret in secrets_in(json.loads(frame)["html"]):
                found[secret].add(role)
    were_open = ("open", "revision", "hidden", "narrowed")
    assert [found.pop(name) for name in were_open] == [set(world.people)] * 4
    assert found.pop("sheet") == {"ann"}  # Her named rolls, which her composer offers.
    assert found == {name: ALLOWED[name] for name in found}
    assert {"whisper", "note", "secretroll", "orders", "npc", "private", "prep"} <= found.keys()


LOSSES = {
    "signs out": lambda world: world.people["bo"].post("/accounts/logout/"),
    "is removed": lambda world: world.command("remove", world.member(world.bo)),
    "session expires": lambda world: Session.objects.update(expire_date=timezone.now()),
    "password changes": lambda world: User.objects.filter(username="bo").update(password="!"),
    "is suspended": lambda world: set_suspended(world.gm, world.bo.user, "Rude", True),
    "was suspended": lambda world: [
        set_suspended(world.gm, world.bo.user, "Rude", is_so) for is_so in (True, False)
    ],
}


@pytest.mark.parametrize("loss", LOSSES)
def test_no_frame_follows_a_loss_of_access_even_if_word_of_it_is_lost(sockets, monkeypatch, loss):
    world = World()
    page = LivePage(world.people["bo"], world.url, sockets)
    with monkeypatch.context() as redis_is_down:
        redis_is_down.setattr("games.live.publish.send", lambda messages: None)
        world.post(world.main, None, marker("whisper"), whisper_to=frozenset({world.bo.user.pk}))
        LOSSES[loss](world)
    world.post(world.main, None, marker("open"))
    assert (page.socket.take(), page.socket.close_code) == ([], 4403)


def test_a_gm_who_steps_down_while_their_frame_is_made_does_not_get_it(sockets, monkeypatch):
    world = World()
    page, make = LivePage(world.people["cogm"], world.url, sockets), OwnFrames.make

    def overtaken(*args):
        with monkeypatch.context() as unheard:
            unheard.setattr("games.live.publish.send", lambda messages: None)
            world.run_action(None, members.set_role, world.member(page.person), Role.PLAYER)
            world.post(world.main, world.anna, "", gm_note=marker("note"))
        return make(*args)

    monkeypatch.setattr(OwnFrames, "make", overtaken)
    world.post(world.main, None, "", roll=TypedRolls("d6", "x", secret=True))
    assert (page.socket.take(), page.socket.close_code) == ([], 4403)


def test_a_socket_stirs_only_for_those_who_may_know(sockets):
    world = World()
    private = world.add_scene("Cellar", [world.anna], private=True)
    world.start()
    world.declare()
    ids = {role: person.user.pk for role, person in world.people.items() if role in MEMBERS}
    listening = {role: LivePage(world.people[role], world.url, sockets).socket for role in ids}
    table = world.campaign.screens.get().get_absolute_url()
    listening["table"] = sockets.connect(world.people["nobody"], table)

    def woken_by(happening):
        happening()
        return {role for role, socket in listening.items() if socket.take()}

    whisper, secret = frozenset({ids["bo"]}), TypedRolls("d6", "x", secret=True)
    assert woken_by(lambda: world.post(world.main, world.anna, "Hi")) == MEMBERS | {"table"}
    assert woken_by(lambda: world.post(world.main, world.anna, "Hi", whisper_to=whisper)) == GMS | {
        "ann",
        "bo",
    }
    assert woken_by(lambda: world.react(world.main, "fire", world.bo.user)) == GMS | {"ann", "bo"}
    assert woken_by(lambda: world.post(world.main, world.anna, "", gm_note="Hi")) == GMS | {"ann"}
    assert woken_by(lambda: world.post(world.main, None, "", roll=secret)) == GMS
    assert woken_by(lambda: world.post(private, None, "Hi")) == GMS | {"ann"}
    assert woken_by(lambda: world.post(private, None, "Hi again")) == set()
    assert woken_by(lambda: world.add_scene("Attic", [world.anna], private=True)) == GMS | {"ann"}
    assert woken_by(lambda: world.move(world.main, world.anna, "orders", repeat="stop")) == GMS | {
        "ann"
    }


@pytest.mark.slow
@pytest.mark.once
def test_the_sites_saved_secrets_reach_nobody_not_even_its_owner(db, settings, caplog):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.TELEGRAM_API = f"http://127.0.0.1:{free_port()}"
    server = MailServer("127.0.0.1", free_port(), "starttls", "games", marker("mailpassword"))
    save_options(mail=server, mail_from="a@example.org", telegram_token=f"1:{marker('token')}")
    world = World()
    User.objects.update(telegram_chat=1, email="a@example.org")
    world.plant().ann.post("/accounts/email/", {"email": "b@example.org", "action_add": ""})
    for channel in ("email", "telegram"):
        queue.deliver(channel)  # Each fails, and its error is on the owner's page.
    owner, seen = world.people["owner"], secrets_in(caplog.text + repr(site()))
    assert owner.page("/admin/site/").text.count("Check its settings") == 2
    for address in chain.from_iterable(world.addresses().values()):
        for role in ("owner", "gm", "nobody"):
            seen |= secrets_in(body_of(world.people[role].get(address, QUERY)))
    seen |= secrets_in(owner.attempt("/admin/site/mail/", "mail", own_password=PASSWORD).text)
    typed = {"token": f"2:{marker('token')}", "own_password": PASSWORD}
    for person in (owner, world.people["nobody"], world.people["gm"]):
        seen |= secrets_in(person.post("/admin/site/telegram/", typed).text)
    assert "open" in seen
    assert not seen & {"mailpassword", "token"}
