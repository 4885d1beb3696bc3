"""Homebrew's rules without a campaign."""

from games.rules.homebrew.definition import Definition, from_book
from games.rules.homebrew.editor.pages import Editor
from games.rules.homebrew.presets import PRESETS
from games.rules.homebrew.sheets import sheet_of
from games.rules.plain import plain
from games.rules.state import Hero
from tests.rules.game import Game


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
