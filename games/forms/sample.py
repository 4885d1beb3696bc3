"""The rule set's sample character, cut to fit a campaign's limits."""

from typing import Any

from django.utils.translation import gettext, override

from games.actions.traits import Traits, measure
from games.models import Campaign, Knowledge, Skill, Talent
from games.rules import state
from games.rules.names import find_name


def point_costs(campaign: Campaign) -> dict[int, int]:
    """What each rating takes of a new character's points."""
    rules, chosen = campaign.rules, campaign.chosen_settings
    return {n: rules.points(state.Skill("", n), chosen) for n in rules.sheet.rating}


def sample_traits(campaign: Campaign, typed: Traits) -> Traits:
    """What the sample can add to the traits typed so far."""
    sample, limits, used = campaign.rules.sheet.sample, campaign.limits, measure(campaign, typed)
    with override(campaign.language):
        skills = _skills(campaign, typed, limits["points"] - used["points"])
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


def _skills(campaign: Campaign, typed: Traits, points_left: int) -> list[Skill]:
    rules, limits, skills = campaign.rules, campaign.limits, []
    rating_for = {cost: rating for rating, cost in point_costs(campaign).items()}
    for skill in rules.sheet.sample.skills:
        name = gettext(skill.name)
        cost = min(rules.points(skill, rules.with_defaults({})), limits["best"], points_left)
        if cost > 0 and not find_name(name, (row.name for row in typed.skills)):
            dice = min(skill.dice, limits.get("dice", 0))
            skills.append(Skill(name=name, rating=rating_for[cost], dice=dice))
            points_left -= cost
    return skills
