from games.rules.sheet import (
    Limit,
    Sample,
    SheetSpec,
    SkillSpec,
    TalentSpec,
    TextSpec,
    knowledge_limit,
    talent_limit,
)
from games.rules.state import Skill
from games.rules.tracks import SQUARES, TrackSpec
from games.rules.translatable import _

EFFORT = TrackSpec(
    "effort",
    _("Effort"),
    range(5),
    start=3,
    drawn_as=SQUARES,
    shows_size=True,
    sizes=range(3, 5),
    size_label=_("Effort per investigation"),
    refills=True,
)

SHEET = SheetSpec(
    skills=SkillSpec(
        ratings=range(5),
        label=_("Trained skills"),
        rating_label=_("Level"),
        hint=_(
            "A d6 succeeds on 7 minus the level or more, so higher is better. "
            "The levels are the points."
        ),
        suggested=(
            _("Athletics"),
            _("Brawling"),
            _("Shooting"),
            _("Stealth"),
            _("Driving"),
            _("Mechanics"),
            _("Persuasion"),
            _("Composure"),
            _("First aid"),
            _("Lockpicking"),
        ),
    ),
    talents=TalentSpec(add_dice=True, paid_with=EFFORT, cost_label=_("Cost in effort")),
    tracks=(EFFORT,),
    texts=(
        TextSpec("scars", _("scars")),
        TextSpec("values", _("values")),
        TextSpec("trumps", _("trumps")),
    ),
    limits=(
        Limit("skills", _("Trained skills, at most"), 8),
        Limit("points", _("Skill levels in all, at most"), 14),
        Limit("best", _("The level of one skill, at most"), 4),
        Limit(EFFORT.key, EFFORT.size_label, EFFORT.start, range(3, 5)),
        knowledge_limit(4),
        talent_limit(2),
    ),
    sample=Sample(
        (
            Skill(_("Persuasion"), 3),
            Skill(_("Composure"), 3),
            Skill(_("Stealth"), 2),
            Skill(_("Athletics"), 2),
            Skill(_("Driving"), 1),
        ),
        (_("Psychology"), _("Law"), _("Streetwise")),
        _("An old debt"),
        _("Someone nearby owes you a favour, and remembers it."),
        talent_cost=1,
    ),
)
