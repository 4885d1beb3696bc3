"""Each secret reaches exactly those whom the table in docs/architecture.md allows."""

import re
from collections import defaultdict

import pytest
from allauth.account.models import EmailAddress
from django.core import mail

from games.actions import posts
from games.markup.notation import parse
from games.models import Notice, User
from games.notify import queue
from games.sockets.consumer import Watch
from tests.promises.world import World, body_of

GMS = {"gm", "cogm"}
MEMBERS = GMS | {"ann", "bo", "watcher"}
ALLOWED = {
    "open": MEMBERS | {"table"},
    "whisper": GMS | {"ann", "bo"},
    "whisperroll": GMS | {"ann", "bo"},
    **{
        name: GMS | {"ann"}
        for name in (
            "note",
            "revision",
            "hidden",
            "unshared",
            "inquiry",
            "sheet",
            "news",
            "private",
            "privatetitle",
            "orders",
        )
    },
    **dict.fromkeys(("npc", "secretroll", "unfound", "draftscene", "report"), GMS),
    "draft": {"ann"},
}
QUERY = {"q": "planted", "since": "0", "whole": ""}


def secrets_in(text):
    orders = {"orders"} if re.search(r'→\s+Talk|"roll:Talk" selected', text) else set()
    return set(re.findall(r"([a-z]+)marker", text)) | orders


@pytest.mark.parametrize("public", [False, True])
def test_every_secret_on_every_surface(db, settings, monkeypatch, public):
    settings.EMAIL_ON, settings.TELEGRAM_TOKEN = True, "1:x"
    world = World(public=public)
    for user in User.objects.all():
        user.email, user.telegram_chat, user.notify_posts = f"{user}@example.org", user.pk, True
        user.save()
        EmailAddress.objects.create(user=user, email=user.email, verified=True)
    world.plant()
    found = defaultdict(set)

    def read(role, text):
        for secret in secrets_in(text):
            found[secret].add(role)

    chats = []
    monkeypatch.setattr(
        "games.notice_channels.telegram.call", lambda method, **sent: chats.append(sent)
    )
    while Notice.objects.exists():
        queue.deliver("email")
        queue.deliver("telegram")
    for letter in mail.outbox:
        read(letter.to[0].partition("@")[0], letter.subject + letter.body)
    for chat in chats:
        read(User.objects.get(pk=chat["chat_id"]).username, chat["text"])
    assert "bo" in found["whisper"]
    assert len(chats) == len(mail.outbox)

    for name, addresses in world.addresses().items():
        for role, person in world.people.items():
            for address in addresses:
                queries = (
                    [{}, {"q": "planted"}]
                    if name.endswith("changelist") or name == "campaign"
                    else [QUERY]
                )
                for query in queries:
                    # Whoever is signed in on its browser, the table is the table.
                    read(
                        "table" if address.startswith("/table/") else role,
                        body_of(person.get(address, query)),
                    )
    everyone = {"open": {*world.people, "table"}} if public else {}
    assert dict(found) == ALLOWED | everyone


def test_sockets_say_nothing_but_changed_and_only_to_those_who_may_know(db, published):
    world = World()
    private = world.add_scene("Cellar", [world.anna], private=True)
    world.start()
    world.declare()
    ids = {role: person.user.pk for role, person in world.people.items() if role in MEMBERS}

    def woken_by(happening):
        published.clear()
        happening()
        watches = {
            role: Watch(user, world.campaign.pk, world.main.pk) for role, user in ids.items()
        }
        watches["table"] = Watch(campaign=world.campaign.pk, table=True)
        return {
            role
            for role, watch in watches.items()
            for group, message in published
            if group in watch.groups and watch.word_for(message)
        }

    whisper, secret = frozenset({ids["bo"]}), posts.FreeRoll(parse("d6"), "x", secret=True)
    assert woken_by(lambda: world.post(world.main, world.anna, "Hi")) == MEMBERS | {"table"}
    assert woken_by(lambda: world.post(world.main, world.anna, "Hi", whisper_to=whisper)) == GMS | {
        "ann",
        "bo",
    }
    assert woken_by(lambda: world.post(world.main, world.anna, "", gm_note="Hi")) == GMS | {"ann"}
    assert woken_by(lambda: world.post(world.main, None, "", roll=secret)) == GMS
    assert woken_by(lambda: world.post(private, None, "Hi")) == {"cogm", "ann"}
    assert woken_by(lambda: world.add_scene("Attic", [world.anna], private=True)) == {"ann"}
    assert woken_by(lambda: world.move(world.main, world.anna, "orders", repeat="stop")) == GMS | {
        "ann"
    }
