from dataclasses import replace

from games.rules.sheet import (
    Limit,
    Sample,
    SheetSpec,
    SkillSpec,
    TalentSpec,
    knowledge_limit,
    talent_limit,
)
from games.rules.state import Skill
from games.rules.tracks import DOTS, ConditionSpec, Cure, TrackSpec
from games.rules.translatable import _, pgettext

WIND = TrackSpec("wind", _("Wind points"), range(10), start=5, drawn_as=DOTS, retires=True)
WOUND = ConditionSpec(
    "wounds",
    _("Wounds"),
    Cure("heal", _("Heal a wound"), _("%(name)s has no wound to heal."), "healed"),
    passing_note=_("heals when the scene ends"),
)
OUT = ConditionSpec(
    "out_in",
    _("Out of action"),
    Cure("revive", _("Bring back into action"), _("%(name)s is not out of action."), "revived"),
    disabling=True,
    tag=pgettext("a character", "out of action"),
)

_SKILLS = SkillSpec(
    ratings=range(1, 10),
    dice=range(1, 11),
    hint=_(
        "A d10 hits when it shows the rating or less, so higher is better. A 10 cancels a hit. "
        "Each step of a rating costs a point, and dice cost nothing."
    ),
    suggested=(
        _("Swordplay"),
        _("Archery"),
        _("Athletics"),
        _("Stealth"),
        _("Diplomacy"),
        _("Threats"),
        _("Trickery"),
        _("Sorcery"),
        _("Healing"),
        _("Crafts"),
        _("Tracking"),
        _("Seafaring"),
    ),
)

SHEET = SheetSpec(
    skills=_SKILLS,
    talents=TalentSpec(add_dice=True),
    tracks=(WIND,),
    conditions=(WOUND, OUT),
    limits=(
        Limit("skills", _("Skills, at most"), 6),
        Limit("points", _("Skill points in all, at most"), 30),
        Limit("best", _("Points in one skill, at most"), 7),
        Limit("dice", _("Dice in one skill, at most"), 3, range(1, 11)),
        Limit(WIND.key, WIND.label, WIND.start, range(1, 10)),
        knowledge_limit(3),
        talent_limit(2),
    ),
    sample=Sample(
        (
            Skill(_("Swordplay"), 6, 3),
            Skill(_("Tracking"), 7, 3),
            Skill(_("Athletics"), 5, 3),
            Skill(_("Diplomacy"), 4, 3),
        ),
        (_("Nature"), _("Folklore")),
        _("Weather eye"),
        _("You feel a change in the weather an hour before it comes."),
    ),
)

_OVER = _("A d10 hits when it shows the rating or more, up to 9. Each face that hits is one point.")
SHEET_FOR_ROLLING_OVER = replace(SHEET, skills=replace(_SKILLS, hint=_OVER))
