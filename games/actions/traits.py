"""A sheet's skills, knowledge and talents, and the limits on them (C1, C5)."""

from collections import Counter
from dataclasses import dataclass, field

from django.utils.translation import gettext

from games.models import Campaign, Character, Knowledge, Skill, Talent
from games.rules import state
from games.rules.frame.talents import MOST_DICE
from games.rules.names import name_key
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.rules.turn import require_between

LIMIT_LABELS = {
    "skills": _("Skills, at most"),
    "points": _("Skill points in all, at most"),
    "best": _("Points in one skill, at most"),
    "dice": _("Dice in one skill, at most"),
    "wind": _("Wind points"),
    "effort": _("Effort per investigation"),
    "knowledge": _("Fields of knowledge, at most"),
    "talents": _("Talents, at most"),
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
                f"{s.name} {s.rating}" + f" ×{s.dice}" * bool(s.dice) for s in self.skills
            ),
            "knowledge": ", ".join(sorted(row.name for row in self.knowledge)),
            "talents": "\n".join(
                f"{t.name} (−{t.cost}, +{t.dice}): {t.text}" for t in self.talents
            ),
        }


def vet_traits(campaign: Campaign, traits: Traits) -> None:
    spec = campaign.rules.sheet
    for rows in (traits.skills, traits.knowledge, traits.talents):
        counted = Counter(name_key(row.name) for row in rows)
        if twice := next((row.name for row in rows if counted[name_key(row.name)] > 1), None):
            raise Refusal("twice", _("“%(name)s” is on the sheet twice."), name=twice)
    for skill in traits.skills:
        require_between(
            skill.rating,
            spec.rating[0],
            spec.rating[-1],
            _("A skill is rated from %(low)s to %(high)s."),
        )
        dice = spec.dice or range(1)
        require_between(skill.dice, dice[0], dice[-1], _("A skill has %(low)s to %(high)s dice."))
    for talent in traits.talents:
        require_between(talent.dice, 0, MOST_DICE, _("A talent adds %(low)s to %(high)s dice."))
        require_between(
            talent.cost, 0, max(spec.effort or [0]), _("A talent costs %(low)s to %(high)s effort.")
        )


def measure(campaign: Campaign, traits: Traits) -> dict[str, int]:
    """How much of each limit for a new character they take."""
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
    """`allowed` has been before the GM, who may have set it above a limit."""
    if not traits.skills:
        raise Refusal("no_skills", _("Give your character at least one skill."))
    already = measure(campaign, allowed)
    for name, count in measure(campaign, traits).items():
        if count > max(campaign.limits.get(name, count), already[name]):
            raise Refusal(
                "over_limit",
                _("Over the GM's limit: “%(label)s %(most)s”. You have %(count)s."),
                label=gettext(LIMIT_LABELS[name]),
                most=campaign.limits[name],
                count=count,
            )
