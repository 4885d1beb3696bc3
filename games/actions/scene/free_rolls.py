from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from django.utils.translation import gettext

from games.actions import dice, news
from games.actions.change import Change
from games.actions.scene import timeline
from games.actions.versions import Fact, Facts
from games.models import Campaign, Character, Entry, Scene
from games.queries.heroes import formula_names, hero_for_formulas
from games.queries.roster import roster
from games.rules.notation.formula import FreeRoll
from games.rules.notation.names import vet_named_roll
from games.rules.notation.reader import read_rolls, vet_label
from games.rules.notation.rolling import recorded
from games.rules.refusal import Refusal
from games.rules.translatable import _


def named_rolls_facts(character: Character) -> Facts:
    named = [f"{name}: {formula}" for name, formula in character.formulas.items()]
    return {"named_rolls": Fact(gettext("Named rolls"), named)}


@dataclass(frozen=True)
class TypedRolls:
    text: str
    label: str = ""
    secret: bool = False

    def read(self, campaign: Campaign, character: Character | None) -> list[FreeRoll]:
        rolls = read_rolls(self.text, formula_names(campaign, character))
        labels = [" · ".join(dict.fromkeys(filter(None, (self.label, r.label)))) for r in rolls]
        if not all(labels):
            raise Refusal("no_label", _("Say what the roll is for before you make it."))
        return [replace(r, label=vet_label(label)) for r, label in zip(rolls, labels, strict=True)]


def roll_freely(
    change: Change,
    scene: Scene,
    roll: FreeRoll,
    character: Character | None,
    readers: Iterable[int] | None,
) -> Entry:
    entry = timeline.add_entry(change, scene, Entry.Kind.ROLL, readers, character=character)
    timeline.add_roll(change, entry, **recorded(roll, dice.roll))
    return entry


def name_rolls(change: Change, character: Character, formulas: Mapping[str, str]) -> str:
    change.require(change.viewer.shares_secrets_of(character.player_id))
    change.version.require_unchanged(named_rolls_facts(character))
    hero = hero_for_formulas(change.campaign, character)
    for name, formula in formulas.items():
        vet_named_roll(hero, name, formula)
    if formulas != character.formulas:
        character.named_rolls = [{"name": n, "formula": text} for n, text in formulas.items()]
        character.save(update_fields=["named_rolls"])
        news.tell_player(change, character, "sheet_changed", parts="named_rolls")
        privy = roster(change.campaign).player_and_gms(character)
        change.update_sheet_pages(character.pk, privy)
        change.update_pages(only=privy)
    return f"{character.get_absolute_url()}#named-rolls"
