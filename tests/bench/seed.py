"""Adds people and tables to a filled demo, through the real actions, and writes bench.json."""

import json
import sys

import django

django.setup()

from django.conf import settings  # noqa: E402
from django.contrib.auth.hashers import make_password  # noqa: E402
from django.db import transaction  # noqa: E402
from django.test import Client  # noqa: E402

from games.actions import members  # noqa: E402
from games.demo.filler import post_text  # noqa: E402
from games.demo.troupe import Troupe  # noqa: E402
from games.models import Membership, ReadMark, Role, Scene, User  # noqa: E402
from tests.bench.sizes import Sizes  # noqa: E402
from tests.cast import owe  # noqa: E402

PASSWORD = "a benchmark's password"
sizes = Sizes(**json.loads(sys.argv[1]))


def session(user):
    browser = Client()
    browser.force_login(user)
    return browser.session.session_key


def person(name):
    return User.objects.get_or_create(username=name, defaults={"language": "ru"})[0]


def table(name, players, spectators=0, debts=0, is_read=True):
    """A Wind conflict that awaits everyone's declaration, after one post."""
    troupe = Troupe(person(f"{name}-gm"), title=name, ruleset="wind", language="ru")
    watchers = [person(f"{name}-watcher{number}") for number in range(spectators)]
    for user in players:
        troupe.join(user)
    for user in watchers:
        troupe.join(user, Role.SPECTATOR)
    heroes = [troupe.hero(user, user.username, {"Меч": 6, "Речь": 5}, [], []) for user in players]
    scene = troupe.scene(heroes, title="Ворота", place="Город", goal="Войти")
    troupe.post(scene, None, post_text(0))
    troupe.move(
        scene, None, "start", about="Стража", tempo="whole", heroes=tuple(h.pk for h in heroes)
    )
    troupe.move(scene, None, "terms", need=5)
    owe(troupe, scene, debts)
    people = [troupe.gm, *players, *watchers]
    if is_read:
        newest = scene.entries.latest("seq").seq
        ReadMark.objects.bulk_create(
            ReadMark(user=user, scene=scene, seq=newest) for user in people
        )
    return {"scene": scene.get_absolute_url(), "sessions": [session(user) for user in people]}


def party(name):
    return [person(f"{name}-{number}") for number in range(4)]


def spectators(scene_path):
    """Signed-in members, who read in both languages."""
    campaign = Scene.objects.get(pk=scene_path.split("/")[2]).campaign
    users = [
        User.objects.create(username=f"spectator{number}", language=("en", "ru")[number % 2])
        for number in range(sizes.spectators)
    ]
    # Joining one by one would take a time that grows with the square of their number.
    Membership.objects.bulk_create(
        Membership(campaign=campaign, user=user, role=Role.SPECTATOR) for user in users
    )
    return [session(user) for user in users]


def sprawl():
    """A campaign with many open scenes, an invitation to it, and someone who has not used it."""
    troupe, player = Troupe(person("sprawl-gm"), title="sprawl", ruleset="wind"), person("sprawl-0")
    troupe.join(player)
    for number in range(sizes.open_scenes):
        hero = troupe.hero(player, f"Странник {number}", {"Меч": 6, "Речь": 5}, [], [])
        scene = troupe.scene([hero], title=f"Сцена {number}", place="Город", goal="Войти")
        troupe.move(scene, None, "start", about="Стража", tempo="whole", heroes=(hero.pk,))
    troupe.run_action(None, members.create_invite, Role.PLAYER)
    return {
        "scenes": sizes.open_scenes,
        "invite": f"/join/{troupe.campaign.invites.latest('pk').token}/",
        "newcomer": session(person("newcomer")),
    }


def accounts():
    hashed = make_password(PASSWORD)
    users = [
        User.objects.create(username=f"early{n}", password=hashed) for n in range(sizes.sign_ins)
    ]
    return [{"login": user.username, "password": PASSWORD} for user in users]


with transaction.atomic():
    busy = person("busy")
    for number in range(sizes.inbox_campaigns):
        table(f"inbox{number}", [busy], is_read=False)
    User.objects.filter(username="marta").update(language="ru")
    watched = table("watched", party("watched"))
    seeded = {
        "reader": session(person("marta")),
        "gm": session(person("ferryman")),
        "busy": session(busy),
        "four": table("four", party("four")),
        "five": table("five", party("five")),
        "owing": {n: table(f"owing{n}", party(f"owing{n}"), debts=n) for n in (10, 500)},
        "watched": watched,
        "spectators": spectators(watched["scene"]),
        "eight": table("eight", party("eight"), spectators=3),
        "tables": [table(f"t{n}", party(f"t{n}")) for n in range(sizes.tables)],
        "sprawl": sprawl(),
        "sign_ins": accounts(),
    }
(settings.DATA_DIR / "bench.json").write_text(json.dumps(seeded))
