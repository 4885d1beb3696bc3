from games.rules.ruleset import OddsInput
from games.rules.settings import Choice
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
    "effort_paid": _("%(hero)s spends effort on a talent: %(effort)s."),
    "check_cancelled": _("%(hero)s: the GM cancels the check (%(skill)s)."),
    "check_withdrawn": _("%(hero)s withdraws the check (%(skill)s)."),
    "check_rewound": _("%(hero)s: the GM rewinds the check to before its roll."),
}

NEWS = {
    "effort_set": _("%(hero)s: effort %(before)s → %(after)s."),
    "effort_refilled": _("%(hero)s has full effort again, as “%(arc)s” begins."),
}

CREDITS = _(
    "Enigma is the early version of the system of «Зимняя стража» (Locked Room, lockedroom.ru); "
    "its author has since replaced it. Scenes and conflicts come from Wind, the adventure rules "
    "of a Russian forum game; offering them here is our ruling."
)

WORDS = {
    "action": {"chase": _("chase"), "infiltration": _("infiltration"), "ordeal": _("ordeal")},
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
    Choice(
        "untrained",
        _("A skill at level 0"),
        ((False, _("cannot succeed")), (True, _("rolls one die, and needs a 6"))),
    ),
)

ODDS_INPUTS = (
    OddsInput("level", _("Level"), range(5), 2),
    OddsInput("difficulty", _("Difficulty"), range(1, 4), 1),
    OddsInput("extra", _("Extra dice"), range(11), 0),
)

PRESETS = (
    ("ask", _("Ask me"), _("I will choose after the lock"), {"at_lock": False, "effort": 0}),
    ("careful", _("Careful"), _("Roll, and spend nothing"), {"at_lock": True, "effort": 0}),
    ("bold", _("Daring"), _("Roll with 1 effort"), {"at_lock": True, "effort": 1}),
)
