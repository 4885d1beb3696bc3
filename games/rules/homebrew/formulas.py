"""A GM's formulas. They are stored with keys, as in `{stat3} / 2`, and so outlive a renaming."""

import re
from collections.abc import Sequence
from functools import lru_cache

from games.rules.homebrew.definition import Definition, Entry, Group, Stat, Track
from games.rules.notation.amounts import OF_TARGET, AmountReader, keys_in
from games.rules.notation.formula import Formula, handfuls_of
from games.rules.refusal import Refusal
from games.rules.translatable import _

RESULT, STAT, MARGIN = "result", "stat", "margin"
# What an effect's formula may name besides the sheet, in either language. They stay as typed.
OF_THE_ROLL = {word: word for word in (RESULT, STAT, MARGIN)}
OF_THE_ROLL |= {"результат": RESULT, "характеристика": STAT, "разница": MARGIN}
_KEY = re.compile(r"\{([a-z]+([0-9]{1,9}))\}")


def stored(
    typed: str, known: Sequence[Entry], dice: bool = False, of_the_roll: bool = False
) -> str:
    numbers = {entry.name: entry.key for entry in known if isinstance(entry, Stat | Track)}
    groups = {entry.name: entry.key for entry in known if isinstance(entry, Group)}
    reader = AmountReader(typed, (OF_THE_ROLL if of_the_roll else {}) | numbers, groups)
    formula = reader.whole()
    if handfuls_of(formula) and not dice:
        raise Refusal("bad_dice", _("This formula takes no dice."))
    if any(key.startswith(OF_TARGET) for key in keys_in(formula)) and not of_the_roll:
        raise Refusal("bad_dice", _("Only an effect's formula can use a target's numbers."))
    text = reader.text
    for start, end, key in reversed(reader.names):
        text = text if key in OF_THE_ROLL else f"{text[:start]}{{{key}}}{text[end:]}"
    return text


@lru_cache(maxsize=2048)
def parsed(text: str) -> Formula:
    keys = {found[0]: found[1] for found in _KEY.finditer(text)}
    return AmountReader(text, OF_THE_ROLL | keys, keys).whole()


def keys_used(text: str) -> list[str]:
    return keys_in(parsed(text)) if text else []


def reads_target(text: str) -> bool:
    return any(key.startswith(OF_TARGET) for key in keys_used(text))


def ids_used(text: str) -> list[int]:
    return [int(found[2]) for found in _KEY.finditer(text)]


def as_typed(definition: Definition, text: str) -> str:
    return _KEY.sub(lambda found: definition.name_of(int(found[2])), text)
