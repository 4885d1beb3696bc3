from games.rules.ruleset import OddsInput, Sample, Setting, SheetSpec
from games.rules.state import Skill
from games.rules.translatable import _, ngettext

LINES = {
    "terms": _("Step %(number)s: %(action)s · need %(need)s · stake %(stake)s"),
    "duel_terms": _(
        "Step %(number)s: %(action)s · needs %(need)s and %(rival_need)s · stake %(stake)s"
    ),
    "fell_short": _("Not enough: %(got)s of %(need)s. Successes do not carry over."),
    "puzzled": _("%(hero)s is puzzled."),
    "wounded": _("%(hero)s is wounded."),
    "out": _("%(hero)s is out of action, and owes a wind roll."),
    "wound_passing": _("%(hero)s: this wound will heal when the scene ends."),
    "wind_lost": _("%(hero)s loses wind: −%(lost)s, leaving %(left)s."),
    "retired": _("%(hero)s has no wind left, and leaves the story."),
    "died": _("%(hero)s dies, by the player's choice."),
    "healed": _("%(hero)s: a wound heals."),
    "recovered": _("%(hero)s is back in action."),
}

WORDS = {
    "occasion": {
        "initial": _("initial roll"),
        "repeat": _("repeat"),
        "second_repeat": _("second repeat"),
        "wind": _("wind roll"),
    },
    "harm": {"puzzled": _("puzzled"), "wounded": _("wounded"), "out": _("out of action")},
    "verdict": {"success": _("success"), "failure": _("failure")},
    "topic": {
        "puzzled": _("the setback"),
        "wounded": _("the wound"),
        "fate": _("the fate"),
        "death": _("the death"),
    },
}

REASONS = {
    "wound": ngettext("%(count)s wound", "%(count)s wounds"),
    "failure": ngettext("%(count)s failed roll", "%(count)s failed rolls"),
}

SETTINGS = (
    Setting(
        "direction",
        _("A die is a hit when it shows"),
        (("under", _("the rating or less")), ("over", _("the rating or more, up to 9"))),
        _(
            "Changing this converts every sheet, so that its chances stay: a 6 becomes a 4. "
            "A conflict under way is finished the old way."
        ),
    ),
    Setting(
        "stacking",
        _("A skill loses a die"),
        ((False, _("only for a failed initial roll")), (True, _("for a failed repeat too"))),
    ),
)

SHEET = SheetSpec(
    skills_label=_("Skills"),
    rating_label=_("Rating"),
    rating=range(1, 10),
    dice=range(1, 11),
    wind=range(1, 10),
    effort=None,
    has_wounds=True,
    lists=(),
    limits={
        "skills": 6,
        "points": 30,
        "best": 7,
        "dice": 3,
        "wind": 5,
        "knowledge": 3,
        "talents": 2,
    },
    starter_skills=(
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

ODDS_INPUTS = (
    OddsInput("rating", _("Rating"), range(1, 10), 6),
    OddsInput("dice", _("Dice"), range(1, 11), 3),
    OddsInput("wounds", _("Wounds"), range(6), 0),
    OddsInput("need", _("Successes needed"), range(1, 21), 1),
    OddsInput("party", _("Characters like this"), range(1, 9), 1),
)
