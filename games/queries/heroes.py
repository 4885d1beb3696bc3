from collections.abc import Iterable

from games import models
from games.rules.frozen import frozen
from games.rules.notation.names import names_of
from games.rules.notation.reader import Names
from games.rules.sheet import SheetSpec
from games.rules.state import PARTY, Hero, Skill, Talent
from games.rules.tracks import Bonus, Condition


def hero_of(
    character: models.Character,
    sheet: SheetSpec,
    conditions: Iterable[models.Condition],
    skills: Iterable[models.Skill] = (),
    talents: Iterable[models.Talent] = (),
) -> Hero:
    """Build a hero. The rows passed may include other characters', which are ignored."""
    pk, specs = character.pk, {spec.key: spec for spec in sheet.conditions}
    return Hero(
        pk,
        tuple(Skill(s.name, s.rating, s.dice) for s in skills if s.character_id == pk),
        tuple(
            Talent(t.pk, t.name, t.text, t.cost, t.dice) for t in talents if t.character_id == pk
        ),
        frozen(sheet.numbers(character.tracks)),
        tuple(
            Condition(specs[row.kind], row.scene_id, row.step, row.passing, row.pk)
            for row in conditions
            if row.character_id == pk and row.kind in specs
        ),
        retired=not character.in_play,
        named_rolls=frozen(character.formulas),
        role=character.role,
        picks=tuple(character.picks),
        bonuses=tuple(Bonus(**bonus) for bonus in character.bonuses),
        secret=character.has_secret_numbers,
    )


def party_of(campaign: models.Campaign) -> Hero | None:
    """The sheet that the party shares, if the rules have one."""
    if (shared := campaign.sheet.shared) is None:
        return None
    return Hero(
        PARTY, tracks=frozen(shared.numbers(campaign.shared_tracks)), named_rolls=frozen({})
    )


def hero_for_formulas(campaign: models.Campaign, character: models.Character) -> Hero:
    """Build a partial hero, with only the sheet values that a typed dice formula can refer to."""
    sheet = SheetSpec() if character.is_npc else campaign.sheet
    return hero_of(character, sheet, (), character.skills.all())


def formula_names(campaign: models.Campaign, character: models.Character | None) -> Names:
    return names_of(hero_for_formulas(campaign, character)) if character else {}
