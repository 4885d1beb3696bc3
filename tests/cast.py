"""One cast for all tests: a GM, two players, a spectator and an outsider."""

import secrets
from dataclasses import replace

from django.test import Client
from django.test.client import MULTIPART_CONTENT
from django.utils.http import urlencode

from games.actions.clues import revealing_facts
from games.actions.scene import play
from games.actions.versions import version_of
from games.demo.troupe import Troupe
from games.models import Character, Clue, News, Role, Talent, User
from games.rules.state import Debt
from tests.pages import Page, Visitor

PASSWORD = "correct horse battery"


class Browser(Client):
    def post(self, path, data=None, content_type=None, **options):
        """As a browser, it sends the slower multipart only for a form with a file."""
        if content_type is None and any(hasattr(value, "read") for value in (data or {}).values()):
            content_type = MULTIPART_CONTENT
        elif content_type is None:
            data, content_type = urlencode(data or {}, True), "application/x-www-form-urlencoded"
        return super().post(path, data, content_type, **options)


class Person(Visitor, Browser):
    def __init__(self, name=None, **fields):
        super().__init__()
        self.user = User.objects.create_user(name, password=PASSWORD, **fields) if name else None
        if self.user:
            self.force_login(self.user)

    def press(self, url, **fields):
        """A POST that no rendered form need have offered."""
        return self.post(url, {"key": secrets.token_hex(8), **fields})

    def save_draft(self, home, name, held="", /, **fields):
        """As a page's script does. `held` names the revisions that this one replaces."""
        about = {"draft": name, "revision": secrets.token_hex(8), "draft_revisions": held}
        return self.press(f"{home}draft/", **about | fields)

    def share(self, clue):
        return self.press(f"/clues/{clue.pk}/share/", version=version_of(revealing_facts(clue)))


class Table(Troupe):
    def __init__(self, ruleset="wind", prefix="", **fields):
        self.master, self.ann, self.bo, self.watcher, self.outsider = (
            Person(prefix + name) for name in ("gm", "ann", "bo", "watcher", "outsider")
        )
        super().__init__(
            self.master.user, title=f"{prefix}Saga", ruleset=ruleset, language="en", **fields
        )
        self.join(self.ann.user)
        self.join(self.bo.user)
        self.join(self.watcher.user, Role.SPECTATOR)
        self.anna, self.boris = (
            self.add_hero(self.ann, "Anna", "Forensics"),
            self.add_hero(self.bo, "Boris", "History"),
        )
        self.main = self.add_scene("The gate", [self.anna, self.boris])
        News.objects.filter(campaign=self.campaign).delete()
        self.url, self.home = self.main.get_absolute_url(), self.campaign.get_absolute_url()

    def add_hero(self, person, name, field="Law"):
        if not (sheet := self.campaign.sheet).talents:
            return self.hero(person.user, name, {"Talk": 1} if sheet.skills else {}, [field], [])
        wind = self.campaign.ruleset == "wind"
        luck = Talent(name="Luck", text="Things fall my way.", cost=int(not wind), dice=1)
        return self.hero(
            person.user,
            name,
            {"Sword": 6 if wind else 2, "Talk": 5 if wind else 4},
            [field],
            [luck],
        )

    def add_scene(self, title, cast, **fields):
        return self.scene(cast, title=title, place="Town", goal="Get in", **fields)

    def start(self, tempo="whole", heroes=None, **terms):
        heroes = heroes or [self.anna, self.boris]
        self.move(
            self.main,
            None,
            "start",
            about="The guard",
            tempo=tempo,
            heroes=tuple(h.pk for h in heroes),
        )
        self.move(self.main, None, "terms", **terms)

    def declare(self, *heroes, **fields):
        for hero in heroes or (self.anna, self.boris):
            self.move(
                self.main,
                hero,
                "declare",
                goal="In",
                intention="Push",
                skill="Sword",
                ready=True,
                **fields,
            )

    def fall(self, dice, hero):
        """Three failed rolls: puzzled, wounded, out of action."""
        dice.queue([7, 8, 9], [7, 8], [9])
        for _ in range(3):
            self.move(self.main, hero, "roll", skill="Sword")

    def ask(self, hero, text="How wide is it?"):
        self.move(self.main, hero, "ask", text=text)

    def duel(self, **terms):
        """Anna challenges Boris."""
        self.move(self.main, self.anna, "start", about="The insult", rivals=(self.boris.pk,))
        self.move(self.main, self.boris, "consent", agree=True)
        self.move(self.main, None, "terms", **terms)

    def prepare(self, text, field="Forensics", **fields):
        fields = {"scene": self.main.pk, "text": text, "found_by": field, **fields}
        self.master.submit(f"{self.home}clues/new/", **fields)
        return Clue.objects.get(text=text)

    def examine(self, **fields):
        url = f"{self.url}?open=examine-{self.anna.pk}"
        self.ann.submit(url, "examine", text="Any marks?", **fields)

    def apply(self, title="Wish"):
        return self.ann.submit(f"{self.home}scenes/new/", title=title, place="Docks")

    def send_sheet(self, name="Vi"):
        return self.ann.submit_sample(self.home, name=name)

    def member(self, person):
        return self.campaign.memberships.get(user=person.user)

    def command(self, name, row, person=None, **values):
        """One of the admin's commands, through its confirmation page."""
        person, url = person or self.master, f"/admin/games/{row._meta.model_name}/"
        confirm = person.post(url, {"action": name, "_selected_action": row.pk})
        assert person.send(Page(confirm.text).form("command"), url, **values).status_code == 302

    def last(self, **filters):
        return self.main.entries.filter(**filters).latest("seq")

    def at(self, entry):
        return f"/s/{entry.scene_id}/e/{entry.seq}/"

    def opened(self, kind, seat=0, ref=0):
        """The scene's address with one of its folded cards open."""
        return f"{self.url}?open={kind}-{getattr(seat, 'pk', seat)}-{ref}"


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def left(character, track):
    return fresh(character).tracks[track]["value"]


def set_track(character, track, value, **more):
    stored = fresh(character).tracks
    tracks = {**stored, track: {**stored[track], "value": value, **more}}
    Character.objects.filter(pk=character.pk).update(tracks=tracks)


def wounds(character):
    return character.conditions.filter(kind="wounds")


def wound(character):
    character.conditions.create(kind="wounds")


def is_out(character):
    return character.conditions.filter(kind="out_in").exists()


def owe(troupe, scene, count):
    """Has a scene's heroes owe this many more narrations between them, no two alike."""

    def add_debts(state, _dice):
        heroes = list(state.heroes)
        debts = [
            Debt("win", (heroes[n % len(heroes)],), 0, about=f"Deed {n}", id=state.serial + n)
            for n in range(1, count + 1)
        ]
        return replace(state, debts=(*state.debts, *debts), serial=state.serial + count)

    troupe.run_action(None, play.amend, scene, add_debts)
