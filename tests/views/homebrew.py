"""Setting up and playing a Homebrew table over HTTP."""

from games.actions.scene import scenes
from games.rules.homebrew.definition import from_book
from tests.cast import fresh


class Parts:
    """The parts of a campaign's rules, by name."""

    def __init__(self, campaign):
        self.campaign = campaign

    def __getitem__(self, name):
        rules = from_book(fresh(self.campaign).rule_settings["rulebook"])
        named = (e for e in (*rules.by_id.values(), *rules.checks) if e.name == name)
        return next(entry for entry in named if not getattr(entry, "removed", False))


def edit_sheet(table, character, person=None, **values):
    (person or table.master).submit(f"{character.get_absolute_url()}edit/", "sheet", **values)


def bring_in(table, name="Wolf", hidden=False, **values):
    npc = table.npc(name, hidden=hidden)
    cast = frozenset({*table.main.presences.values_list("character", flat=True), npc.pk})
    table.run_action(None, scenes.edit_scene, table.main, scenes.SceneEdit({}, cast))
    edit_sheet(table, npc, **values)
    return npc


def tries(table, check, **values):
    url = table.opened("propose", table.anna, table.parts[check].id)
    table.ann.submit(url, "propose", **values)


def tap(person, url, track, value):
    form = next(
        f
        for f in person.page(url).forms
        if f.name == "track" and track.key in f.fields["version"][0]
    )
    return person.send(form, url, **{track.key: value})
