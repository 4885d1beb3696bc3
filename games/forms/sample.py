from typing import Any

from django.utils.translation import gettext, override

from games.actions.traits import Traits, measure
from games.models import Campaign, Knowledge, Skill, Talent
from games.rules import state
from games.rules.names import find_name
from games.rules.sheet import Sample

UNLIMITED = 1000


def point_costs(campaign: Campaign) -> dict[int, int]:
    rules, chosen = campaign.rules, campaign.chosen_settings
    ratings = campaign.sheet.skills.ratings if campaign.sheet.skills else ()
    return {rating: rules.points(state.Skill("", rating), chosen) for rating in ratings}


def sample_traits(campaign: Campaign, typed: Traits) -> Traits:
    sample, used = campaign.sheet.sample, measure(campaign, typed)
    if sample is None:
        return Traits()
    limits = dict.fromkeys(used, UNLIMITED) | campaign.chosen_limits
    with override(campaign.language):
        skills = _skills(campaign, sample, typed, limits, limits["points"] - used["points"])
        knowledge = [Knowledge(name=gettext(name)) for name in sample.knowledge]
        talent = Talent(
            name=gettext(sample.talent), text=gettext(sample.talent_text), cost=sample.talent_cost
        )
    added: dict[str, Any] = {}
    for part, rows in (("skills", skills), ("knowledge", knowledge), ("talents", [talent])):
        taken = [row.name for row in getattr(typed, part)]
        new = [row for row in rows if not find_name(row.name, taken)]
        added[part] = new[: max(0, limits[part] - used[part])]
    return Traits(**added)


def _skills(
    campaign: Campaign, sample: Sample, typed: Traits, limits: dict[str, int], points_left: int
) -> list[Skill]:
    rules, skills = campaign.rules, []
    rating_for = {cost: rating for rating, cost in point_costs(campaign).items()}
    for skill in sample.skills:
        name = gettext(skill.name)
        cost = min(rules.points(skill, rules.with_defaults({})), limits["best"], points_left)
        if cost > 0 and not find_name(name, (row.name for row in typed.skills)):
            dice = min(skill.dice, limits["dice"])
            skills.append(Skill(name=name, rating=rating_for[cost], dice=dice))
            points_left -= cost
    return skills
