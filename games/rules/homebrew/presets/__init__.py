"""Ready-made rules. Their text is translated once, when one is chosen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from games.rules.homebrew.definition import Definition
from games.rules.homebrew.editor import files
from games.rules.homebrew.presets import adventure, dice, heist, percentile, playbooks, ten_sided
from games.rules.homebrew.presets.parts import Data
from games.rules.homebrew.standing import IF_THE_GM_CHOOSES
from games.rules.rulebook import Translate
from games.rules.translatable import _

_BRISK = {"asking": IF_THE_GM_CHOOSES}


@dataclass(frozen=True)
class Preset:
    key: str
    name: str
    summary: str
    data: Callable[[Translate], Data]
    settings: Mapping[str, Any] = field(default_factory=dict)

    def over(self, definition: Definition, translate: Translate) -> Definition:
        reader = files.replaced(definition, self.data(translate))
        assert not reader.faults, reader.faults
        return replace(reader.definition, about=definition.about, preset=self.key)


PRESETS = (
    Preset(
        "two_dice",
        _("Two dice"),
        _("2d6 plus a stat. 7 to 9 works at a cost, and 10 or more in full."),
        dice.two_dice,
    ),
    Preset(
        "highest_die",
        _("Highest die"),
        _("As many d6 as the stat, and the highest counts. At 0, the lower of two."),
        dice.highest_die,
    ),
    Preset(
        "d20",
        _("A twenty-sided die"),
        _("d20 plus a stat against a difficulty, perhaps the better or worse of two."),
        dice.d20,
    ),
    Preset(
        "fudge",
        _("Fudge dice"),
        _("4dF plus a stat against a difficulty: under it, a tie, over it or far over."),
        dice.fudge,
    ),
    Preset(
        "heist",
        _("Heist"),
        _("A pool of d6, with danger, stress, pushing, help and a crew."),
        heist.rules,
        _BRISK,
    ),
    Preset(
        "playbooks",
        _("Playbooks"),
        _("2d6, with three roles, lists to choose from, and experience on a miss."),
        playbooks.rules,
        _BRISK,
    ),
    Preset(
        "percentile",
        _("Percentile"),
        _("d100 under one of forty skills, with sanity and opposed rolls."),
        percentile.rules,
        _BRISK,
    ),
    Preset(
        "ten_sided",
        _("Ten-sided pool"),
        _("A d10 for each point of two stats. Tens explode, and ones cancel."),
        ten_sided.rules,
        _BRISK,
    ),
    Preset(
        "adventure",
        _("d20 adventure"),
        _("Scores and modifiers, attacks against defence, hit points and initiative."),
        adventure.rules,
        _BRISK,
    ),
)
