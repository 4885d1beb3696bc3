from games.rules.ruleset import OddsInput, Sample, Setting, SheetSpec
from games.rules.state import Skill
from games.rules.translatable import _, ngettext

LINES = {
    "terms": _("Step %(number)s: %(action)s · difficulty %(need)s"),
    "duel_terms": _("Step %(number)s: %(action)s · more successes take it"),
    "lead_named": _("%(hero)s leads this step."),
    "gear_given": _("Gear adds dice: +%(dice)s for %(heroes)s."),
    "proposed": _("%(hero)s proposes a check: %(skill)s, difficulty %(difficulty)s"),
    "called": _(
        "The GM calls for a check: %(skill)s, difficulty %(difficulty)s. To roll: %(heroes)s"
    ),
    "agreed": _("%(hero)s: the check is agreed. %(skill)s, difficulty %(difficulty)s."),
    "helps": _("%(hero)s helps. Rolling: %(heroes)s."),
    "pledges": _("%(hero)s helps for the whole scene. Rolling: %(heroes)s."),
    "will_not_help": _("%(hero)s does not help."),
    "unpledges": _("%(hero)s no longer helps unasked."),
    "check_cancelled": _("%(hero)s: the GM cancels the check (%(skill)s)."),
    "check_withdrawn": _("%(hero)s withdraws the check (%(skill)s)."),
    "check_rewound": _("%(hero)s: the GM rewinds the check to before its roll."),
}

WORDS = {
    "action": {"chase": _("chase"), "infiltration": _("infiltration"), "ordeal": _("ordeal")},
    "occasion": {"check": _("check")},
    "verdict": {"trouble": _("trouble"), "success": _("success"), "brilliant": _("brilliant")},
    "topic": {
        "trouble": _("the trouble"),
        "success": _("the success"),
        "brilliant": _("the brilliant success"),
    },
}

REASONS = {
    "gear": ngettext("%(count)s die for gear", "%(count)s dice for gear"),
    "helper": ngettext("%(count)s helper", "%(count)s helpers"),
    "effort": ngettext("%(count)s effort", "%(count)s effort"),
}

SETTINGS = (
    Setting(
        "untrained",
        _("A skill at level 0"),
        ((False, _("cannot succeed")), (True, _("rolls one die, and needs a 6"))),
    ),
)

SHEET = SheetSpec(
    skills_label=_("Trained skills"),
    rating_label=_("Level"),
    rating=range(5),
    dice=None,
    wind=None,
    effort=range(3, 5),
    has_wounds=False,
    lists=("scars", "values", "trumps"),
    limits={"skills": 8, "points": 14, "best": 4, "effort": 3, "knowledge": 4, "talents": 2},
    starter_skills=(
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

ODDS_INPUTS = (
    OddsInput("level", _("Level"), range(5), 2),
    OddsInput("difficulty", _("Difficulty"), range(1, 4), 1),
    OddsInput("extra", _("Extra dice"), range(11), 0),
)
