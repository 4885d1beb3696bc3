"""The names that a character's dice formulas may use: stats, skills and named rolls."""

from collections.abc import Mapping
from contextlib import suppress

from games.rules.names import fold
from games.rules.notation.formula import handfuls_of
from games.rules.notation.reader import Names, read_rolls, renamed
from games.rules.refusal import Refusal
from games.rules.state import Hero
from games.rules.translatable import Verbatim, _

MOST_NAMED_ROLLS, LONGEST_NAME, LONGEST_FORMULA = 20, 40, 200


def _numbers_of(hero: Hero) -> dict[str, int]:
    # Dice formulas cannot use a sheet's built-in counters, whose names vary by language.
    own = (track for track in hero.tracks.values() if isinstance(track.spec.label, Verbatim))
    skills = {skill.name: skill.rating for skill in hero.skills}
    return skills | {str(track.spec.label): track.value for track in own}


def names_of(hero: Hero) -> Names:
    return {**hero.named_rolls, **_numbers_of(hero)}


def with_new_names(hero: Hero, formula: str, new_names: Mapping[str, str]) -> str:
    """Rename stats in a formula, unless it is invalid or a new name would be parsed as dice."""
    numbers = _numbers_of(hero)
    with suppress(Refusal):
        followed = renamed(formula, numbers, new_names)
        [was] = read_rolls(formula, numbers)
        [current] = read_rolls(
            followed, {new_names.get(n, n): value for n, value in numbers.items()}
        )
        if handfuls_of(current.formula) == handfuls_of(was.formula):
            return followed
    return formula


def vet_named_roll(hero: Hero, name: str, formula: str) -> None:
    numbers = _numbers_of(hero)
    if fold(name) in map(fold, numbers):
        raise Refusal("twice", _("The sheet has a number named “%(name)s” already."), name=name)
    rolls = read_rolls(formula, numbers)
    if len(rolls) > 1 or ";" in formula or "#" in formula:
        raise Refusal("several", _("A name stands for one roll, with no label."))
    try:
        [named] = read_rolls(name, numbers | {name: formula})
    except (Refusal, ValueError):
        named = None
    if named is None or named.formula != rolls[0].formula or not named.label:
        raise Refusal("bad_name", _("That name would be read as dice. Choose a word instead."))
