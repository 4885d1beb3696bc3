"""A client that reads each form from its page, and sends only the fields of release 0.1.0."""

import re
from datetime import date, timedelta
from urllib.parse import urlencode

from tests.promises.outside import SURFACE, Controls, card, export, number, one, read

IDS = r"(?<=/)(\d+|[0-9a-f-]{36})(?=/)|(?:(?<=^/join/)|(?<=^/setup/)|(?<=^/unsubscribe/))[^/]+"


def released_form(label, form):
    """`form` is how the page has it now."""
    released = SURFACE["forms"][label]
    assert released["name"] in (None, form.name), f"{label} has been renamed"
    assert set(released["fields"].split()) <= form.controls, f"{label} has lost a field"
    return set(released["fields"].split())


def released_request(label):
    """For a POST that a script makes up, or whose button need not stay on its page."""
    return set(SURFACE["forms"][label]["fields"].split())


class Program:
    def __init__(self, table=None):
        self.prefix = ""
        if table:
            self.table, self.home, self.url = table, table.home, table.url
            self.gm, self.ann, self.bo = table.master, table.ann, table.bo
            self.anna, self.boris = table.anna.pk, table.boris.pk
            self.prefix = "enigma: " * (table.campaign.ruleset == "enigma")

    def label(self, action, case):
        return self.prefix + re.sub(IDS, "{}", action.partition("?")[0]) + f" ({case})" * bool(case)

    def _post(self, person, action, fields, shown, typed, status):
        assert typed.keys() <= fields, f"the release had no {typed.keys() - fields}"
        values = {k: v for k, v in (shown | typed).items() if k in fields and v is not None}
        person.handler.enforce_csrf_checks = True
        if "upload" in values:
            response = person.post(action, values)
        else:
            body = urlencode(values, doseq=True)
            response = person.post(action, body, "application/x-www-form-urlencoded")
        assert response.status_code == status, Controls(response.text).text[-900:]
        return response.headers["Location"].partition("#")[0] if status == 302 else response

    def submit(self, person, form, action, /, case="", status=302, **typed):
        fields = released_form(self.label(action, case), form)
        return self._post(person, action, fields, form.fields, typed, status)

    def send(self, person, page, action="", /, having=None, **typed):
        """Fill in the form that posts to `action`, or else to its own page."""
        here = page.partition("?")[0]
        found = [
            form
            for form in read(person, page).forms
            if form.method == "post"
            and re.fullmatch(action or re.escape(here), (form.action or here).partition("?")[0])
            and (having or {}).items() <= form.fields.items()
        ]
        assert found, f"{page} has no form for {action or 'itself'}"
        return self.submit(person, found[0], found[0].action or here, **typed)

    def call(self, person, action, /, case="", status=302, **typed):
        """POST with no more from the page than the token and the key."""
        shown = read(person, self.url).form("post").fields
        keys = {name: shown[name] for name in ("csrfmiddlewaretoken", "key")}
        fields = released_request(self.label(action, case))
        return self._post(person, action, fields, keys, typed, status)

    def offers(self, person, name):
        return card(person, self.url, name)

    def move(self, person, name, /, **typed):
        form = self.offers(person, name)
        assert form, f"{name} is not offered"
        return self.submit(person, form, form.action, **typed)

    def command(self, model, row, name, /, person=None, **typed):
        """Press a button on a row's page in the admin, and confirm."""
        person, listing = person or self.gm, f"/admin/games/{model}/"
        asked = self.send(person, f"{listing}{row}/change/", listing, action=name, status=200)
        self.submit(person, Controls(asked.text).form("command"), listing, case=name, **typed)

    def row(self, model, words="", person=None):
        """The id of the first row with these words in one of the admin's lists."""
        source = read(person or self.gm, f"/admin/games/{model}/").source
        link = rf"/admin/games/{model}/([\w-]+)/change/"
        rows = (row for row in source.split("<tr")[1:] if words in row and re.search(link, row))
        return re.search(link, next(rows))[1]

    def export(self):
        return export(self.gm, self.home)

    def scene(self, path=None):
        return one(self.export()["scenes"], id=number(path or self.url))

    def hero(self, pk=None):
        return one(self.export()["characters"], id=pk or self.anna)

    def roles(self):
        return {member["username"]: member["role"] for member in self.export()["members"]}

    def rolls(self, **wanted):
        entries = self.scene()["entries"]
        return [e["roll"] for e in entries if e["roll"] and wanted.items() <= e.items()]

    def event(self, name):
        return [e["data"] for e in self.scene()["entries"] if e["data"].get("event") == name][-1]

    def post(self, body="Hello", **typed):
        self.move(self.ann, "post", body=body, **typed)
        return f"{self.url}e/{self.entry(body)['seq']}/"

    def entry(self, body):
        return one(self.scene()["entries"], body=body)

    def new_clue(self, text="A hair", **typed):
        typed = {"scene": number(self.url), "found_by": "Forensics", **typed}
        self.send(self.gm, f"{self.home}clues/new/", text=text, **typed)
        return self.clue(text)["id"]

    def clue(self, text="A hair"):
        return one(self.export()["clues"], text=text)

    def start(self, *heroes, **typed):
        typed = {"heroes": heroes or self.anna, "tempo": "whole", "need": 1, **typed}
        self.move(self.gm, "start", case="by the GM", about="The guard", **typed)

    def declare(self, person=None, **typed):
        usual = {"goal": "In", "intention": "Push", "skill": "Sword", "ready": "on"}
        self.move(person or self.ann, "declare", **{**usual, "at_lock": None, **typed})

    def duel(self):
        self.move(self.ann, "start", about="The last seat", rivals=self.boris, tempo="whole")
        self.move(self.bo, "consent", agree=1)

    def fall(self, dice, **terms):
        self.start(**terms)
        dice.queue([7, 8, 9], [7, 8], [9])
        self.declare(at_lock="on", repeat="roll:Sword", second_repeat="roll:Sword")

    def apply(self):
        return self.send(self.ann, f"{self.home}scenes/new/", title="Wish", place="Mill")

    def new_sheet(self, **typed):
        skill = {"skills-0-name": "Sail", "skills-0-rating": 4}
        path = f"{self.home}characters/new/"
        return number(self.send(self.ann, path, name="Vi", **skill, **typed))

    def configure(self, **typed):
        self.send(self.gm, f"{self.home}settings/", **typed)

    def ask_to_join(self):
        self.configure(public="on")
        self.send(self.table.outsider, f"{self.home}ask/", message="May I?")

    def link(self, page, kind):
        return re.search(rf"/{kind}/[\w-]{{20,}}/", read(self.gm, self.home + page).source)[0]

    def go_away(self, person):
        self.send(person, f"{self.home}away/", until=date.today() + timedelta(days=9))
