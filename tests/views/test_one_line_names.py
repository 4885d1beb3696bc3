"""No title or name holds a line break, a control character or a mark that turns its line round."""

import json
import re
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core import mail
from django.db import connection

from games.models import Campaign, Character, Scene
from games.notify import queue
from games.rules.names import without_controls
from tests.chat_services import WEBHOOK
from tests.importing import downloaded, imported, unzipped
from tests.options import turn_on_mail
from tests.prebuilt import stored_rows
from tests.server import ROOT
from tests.views.test_homebrew import confirm

TYPED, PLAIN = "Fo\x1b\x9brd\r\nof \u202eash", "Ford of ash"
# As SQLite keeps them in JSON, and as Python shows them in a row.
UNSEEN = re.compile(r"(?:\\(?:u202e|x1b|u001b|x9b|u009b)|Ford\\+[rn])")


def stored():
    rows = stored_rows()
    rows.pop("games_draft")
    return repr(rows)


def unseen():
    """Where the database holds such characters."""
    rows = stored()
    return [rows[found.start() - 80 : found.end()] for found in UNSEEN.finditer(rows)]


def test_what_people_write_with_stays():
    name = "👩\u200d🚀 Пё\u0301тр\u00a0I, שרה"
    assert without_controls(name) == name


@pytest.mark.parametrize(
    ("address", "form", "field", "more"),
    [
        ("/c/new/", None, "title", {}),
        ("{home}settings/", None, "title", {}),
        ("{url}edit/", None, "title", {}),
        ("{url}edit/", None, "place", {}),
        ("{home}talk/new/", None, "title", {}),
        ("{home}places/new/", None, "name", {}),
        ("{home}investigations/new/", None, "title", {}),
        ("{home}pages/new/", None, "title", {}),
        ("{home}handouts/new/", None, "title", {"body": "Read me"}),
        ("{url}clocks/new/", None, "name", {}),
        ("{hero}edit/", "sheet", "name", {}),
        ("{hero}edit/", "sheet", "skills-0-name", {}),
        ("{hero}rolls/", None, "name0", {"formula0": "d6"}),
        ("{url}", "post", "roll_label", {"roll": "d6"}),
    ],
)
def test_a_typed_name_is_stored_as_one_plain_line(wind, address, form, field, more):
    address = address.format(home=wind.home, url=wind.url, hero=wind.anna.get_absolute_url())
    wind.master.submit(address, form, **{field: TYPED}, **more)
    assert PLAIN in stored()
    assert unseen() == []


def test_so_is_an_npcs_name_and_a_homebrew_stats(table_of):
    table = table_of("homebrew")
    table.master.press(f"{table.home}npcs/new/", text=f"{TYPED}, a guard")
    url = f"{table.home}rules/sheet/"
    confirm(table, url, table.master.attempt(url, "rulebook", **{"stats-3-name": f"A {TYPED}"}))
    assert table.campaign.characters.filter(name=PLAIN).exists()
    assert f"A {PLAIN}" in stored()
    assert unseen() == []


def test_an_archives_names_arrive_as_plain_lines(wind, dice):
    wind.start(need=2)
    wind.declare()
    dice.queue([1, 7, 8])
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    archive = unzipped(downloaded(wind.master, f"{wind.home}export.zip"))["campaign.json"].decode()
    for name in ("Saga", "Anna", "Sword", "Law", wind.main.title):
        archive = archive.replace(f'"{name}"', json.dumps(f"{name} {TYPED}"))
    job = imported(wind.outsider, archive.encode())
    assert job.campaign.characters.filter(name=f"Anna {PLAIN}").exists()
    assert unseen() == []


def as_a_release_stored_them(table):
    Campaign.objects.update(title=TYPED, skill_list=[TYPED, "Sword"])
    Scene.objects.filter(pk=table.main.pk).update(title=TYPED, open_spots=[TYPED])
    Character.objects.update(name=TYPED, named_rolls=[{"name": TYPED, "formula": "d6"}])


def test_an_upgrade_mends_the_stored_names_and_leaves_prose_alone(wind):
    as_a_release_stored_them(wind)
    Scene.objects.update(risk="Two\nlines")
    [path] = Path(ROOT, "games", "migrations").glob("*_plain_names.py")
    migration = import_module(f"games.migrations.{path.stem}")
    migration.clean(apps, SimpleNamespace(connection=connection))
    assert unseen() == []
    assert Campaign.objects.get().skill_list == [PLAIN, "Sword"]
    assert Scene.objects.filter(title=PLAIN, risk="Two\nlines").exists()


def test_no_title_forges_a_line_in_a_chat_or_reaches_a_subject(wind, discord, settings):
    turn_on_mail(settings)
    wind.ann.user.emailaddress_set.create(email="ann@example.org", verified=True)
    type(wind.ann.user).objects.filter(pk=wind.ann.user.pk).update(email="ann@example.org")
    wind.master.submit(f"{wind.home}chats/", "discord", address=WEBHOOK)
    as_a_release_stored_them(wind)
    wind.start()
    for channel in ("discord", "email"):
        queue.deliver(channel)
    hello, awaited = (message["content"].split("\n") for message in discord.messages)
    assert (hello[0], len(hello)) == (PLAIN, 3)
    assert awaited[:-1] == [f"{PLAIN} · {PLAIN}", f"Waiting for: {PLAIN} (declare)"]
    assert mail.outbox[0].subject == f"Your move: {PLAIN}"
