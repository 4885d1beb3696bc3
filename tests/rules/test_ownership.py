"""Only a rule set may name its own concepts. import-linter sees imports; this sees words."""

import re
from pathlib import Path

import pytest

from games.rules.registry import RULESETS

ROOT = Path(__file__).parents[2]
OWN_WORDS = {
    "wind": {"wind", "wound", "wounds", "wounded", "puzzled", "fate"},
    "enigma": {"enigma", "effort", "scars", "trumps", "untrained", "pledge"},
    "freeform": {"freeform"},
    "homebrew": {"homebrew", "disadvantage"},
}
# The registry lists them, the demo plays them, and old migrations hold their old columns.
MAY_NAME_ANY = ("games/rules/registry.py", "games/demo/", "games/migrations/")
# Their credits mention each other, and free rolls recognise other dice bots' words.
CREDITED = {
    "wind": {"games/rules/enigma/words.py": {"wind"}},
    "enigma": {"games/rules/wind/words.py": {"enigma"}},
    "homebrew": {"games/rules/notation/modifiers.py": {"disadvantage"}},
}


def sources():
    for folder in ("config", "games", "templates", "static"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".py", ".html", ".js", ".css"):
                yield path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8")


def words(text):
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)}


def test_words_are_found_inside_names():
    assert words("max_effort = WindRoll(WOUNDS); window") == {
        *("max", "effort", "wind", "roll", "wounds", "window")
    }


@pytest.mark.parametrize("key", RULESETS)
def test_no_code_outside_a_rule_set_names_its_concepts(key):
    its_own = (f"games/rules/{key}/", f"templates/rulesets/{key}/")
    found = {name: words(text) & OWN_WORDS[key] for name, text in sources()}
    inside = set().union(*(named for name, named in found.items() if name.startswith(its_own)))
    outside = {
        name: named
        for name, named in found.items()
        if named and not name.startswith((*its_own, *MAY_NAME_ANY))
    }
    assert inside == OWN_WORDS[key]
    assert outside == CREDITED.get(key, {})
