from collections import Counter
from dataclasses import dataclass, field

from django.utils.translation import gettext

from games.models import Campaign, Character, Knowledge, Skill, Talent
from games.rules import state
from games.rules.frame.talents import MOST_DICE
from games.rules.names import name_key
from games.rules.refusal import Refusal
from games.rules.sheet import SkillSpec, TalentSpec
from games.rules.translatable import _
from games.rules.turn import require_between

LIMITS_ON = {
    "skills": ("skills", "points", "best", "dice"),
    "knowledge": ("knowledge",),
    "talents": ("talents",),
}


@dataclass(frozen=True)
class Traits:
    skills: list[Skill] = field(default_factory=list)
    knowledge: list[Knowledge] = field(default_factory=list)
    talents: list[Talent] = field(default_factory=list)

    @classmethod
    def of(cls, character: Character) -> "Traits":
        return cls(
            list(character.skills.all()),
            list(character.knowledge.all()),
            list(character.talents.all()),
        )

    def summary(self) -> dict[str, str]:
        return {
            "skills": ", ".join(
                f"{s.name} {s.rating} ×{s.dice}" if s.dice else f"{s.name} {s.rating}"
                for s in self.skills
            ),
            "knowledge": ", ".join(sorted(row.name for row in self.knowledge)),
            "talents": "\n".join(
                f"{t.name} (−{t.cost}, +{t.dice}): {t.text}" for t in self.talents
            ),
        }


def vet_traits(campaign: Campaign, traits: Traits) -> None:
    skills, talents = campaign.sheet.skills, campaign.sheet.talents
    if (traits.skills and not skills) or (traits.talents and not talents):
        raise Refusal("not_on_sheet", _("Sheets in this campaign have no place for that."))
    for rows in (traits.skills, traits.knowledge, traits.talents):
        counted = Counter(name_key(row.name) for row in rows)
        if twice := next((row.name for row in rows if counted[name_key(row.name)] > 1), None):
            raise Refusal("twice", _("“%(name)s” is on the sheet twice."), name=twice)
    if skills:
        _vet_skills(skills, traits.skills)
    if talents:
        _vet_talents(talents, traits.talents)


def _vet_skills(spec: SkillSpec, skills: list[Skill]) -> None:
    ratings, dice = spec.ratings, spec.dice or range(1)
    for skill in skills:
        require_between(
            skill.rating, ratings[0], ratings[-1], _("A skill is rated from %(low)s to %(high)s.")
        )
        require_between(skill.dice, dice[0], dice[-1], _("A skill has %(low)s to %(high)s dice."))


def _vet_talents(spec: TalentSpec, talents: list[Talent]) -> None:
    most_dice = MOST_DICE if spec.add_dice else 0
    for talent in talents:
        require_between(talent.dice, 0, most_dice, _("A talent adds %(low)s to %(high)s dice."))
        require_between(talent.cost, 0, spec.costs[-1], _("A talent costs %(low)s to %(high)s."))


def measure(campaign: Campaign, traits: Traits) -> dict[str, int]:
    points = [
        campaign.rules.points(state.Skill(s.name, s.rating, s.dice), campaign.chosen_settings)
        for s in traits.skills
    ]
    return {
        "skills": len(points),
        "points": sum(points),
        "best": max(points, default=0),
        "dice": max((skill.dice for skill in traits.skills), default=0),
        "knowledge": len(traits.knowledge),
        "talents": len(traits.talents),
    }


def vet_limits(campaign: Campaign, traits: Traits, allowed: Traits) -> None:
    """Refuses skills and other traits that exceed the campaign's limits on a character.

    A limit that the `allowed` traits already exceed is raised to their level.
    """
    if campaign.sheet.skills and not traits.skills:
        raise Refusal("no_skills", _("Give your character at least one skill."))
    taken, already = measure(campaign, traits), measure(campaign, allowed)
    for limit in campaign.sheet.limits:
        most = campaign.chosen_limits[limit.name]
        if limit.name in taken and taken[limit.name] > max(most, already[limit.name]):
            raise Refusal(
                "over_limit",
                _("Over the GM's limit: “%(label)s %(most)s”. You have %(count)s."),
                label=gettext(limit.label),
                most=most,
                count=taken[limit.name],
            )
