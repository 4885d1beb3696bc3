"""Homebrew's rules without a campaign."""

from dataclasses import replace

from games.rules.homebrew.choosing import option_number
from games.rules.homebrew.definition import Definition, from_book
from games.rules.homebrew.editor.pages import Editor
from games.rules.homebrew.presets import PRESETS
from games.rules.homebrew.sheets import sheet_of
from games.rules.plain import plain
from games.rules.state import PARTY, Hero
from tests.rules.game import Game

FULLER = ("heist", "playbooks", "percentile", "ten_sided", "adventure")
WOLF = 9  # The NPC.


def preset_file(key):
    preset = next(preset for preset in PRESETS if preset.key == key)
    return Editor().as_file(plain(preset.over(Definition(), str)))


def with_stress(key="highest_die"):
    """Its worst outcome adds 2 stress."""
    data = preset_file(key) | {"tracks": [{"name": "Stress", "size": 3, "refills": "scene"}]}
    data["checks"][0]["outcomes"][0] |= {"effects": [{"track": "Stress", "by": "2"}]}
    return data


def defined(data, over=None):
    return from_book(Editor().from_file(plain(over or Definition()), data))


def homebrew_game(data=None, heroes=2, asking=True, **context):
    """Each hero's stats are one less than their id. The first stat's id is 1."""
    definition = defined(data or with_stress())

    def hero(pk):
        specs = sheet_of(definition).tracks
        return Hero(pk, tracks={s.key: s.holding(pk - 1 if s.is_stat else 0) for s in specs})

    settings = {"rulebook": plain(definition), "asking": asking}
    return Game("homebrew", map(hero, range(1, heroes + 1)), settings, **context)


class Company(Game):
    """Three heroes and an NPC with the usual sheets, played by the names that the rules use."""

    def __init__(self, data, asking="choices", secret=False, **context):
        self.rules = defined(preset_file(data) if isinstance(data, str) else data)
        self.sheet = sheet_of(self.rules)
        self.ids = {e.name: e for e in (*self.rules.by_id.values(), *self.rules.checks)}
        *heroes, wolf = (Hero(pk, tracks=self.sheet.numbers({})) for pk in (1, 2, 3, WOLF))
        others = {WOLF: replace(wolf, secret=secret)}
        if self.sheet.shared:
            others[PARTY] = Hero(PARTY, tracks=self.sheet.shared.numbers({}))
        settings = {"rulebook": plain(self.rules), "asking": asking}
        super().__init__("homebrew", heroes, settings, others=others, **context)

    def hero(self, hero):
        return self.play.sheet(hero)

    def change(self, hero, **changes):
        context = self.play.context
        where = "heroes" if hero in context.heroes else "others"
        sheets = {**getattr(context, where), hero: replace(self.hero(hero), **changes)}
        self.play = replace(self.play, context=replace(context, **{where: sheets}))
        return self.catch_up()

    def give(self, hero, numbers):
        stored = {key: {"value": track.value} for key, track in self.hero(hero).tracks.items()}
        stored |= {self.ids[name].key: {"value": value} for name, value in numbers.items()}
        self.change(hero, tracks=self.sheet.numbers(stored))

    def left(self, hero, name):
        return self.hero(hero).tracks[self.ids[name].key].value

    def terms(self, check, stat="", *options, **more):
        """A form's fields for a check, with these options ticked."""
        check = self.ids[check]
        ticked = tuple(
            option_number(number, place)
            for number, choice in enumerate(check.choices)
            for place, option in enumerate(choice.options)
            if option.name in options
        )
        stat = self.ids[stat].id if stat else 0
        return {"check": check.id, "shown_check": check.id, "stat": stat, "options": ticked, **more}

    def tries(self, hero, check, stat="", *rolls, **more):
        return self.move(hero, "propose", *rolls, at_once=True, **self.terms(check, stat, **more))
