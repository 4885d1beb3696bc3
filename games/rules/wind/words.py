from fractions import Fraction

from games.rules.ruleset import OddsInput
from games.rules.settings import Choice
from games.rules.translatable import _, ngettext
from games.rules.wind.risks import HARM_WORDS, RISK_NAMES, RISKS
from games.rules.wind.state import SAME_SKILL

LINES = {
    "terms": _("Step %(number)s: %(action)s · need %(need)s · stake %(stake)s"),
    "duel_terms": _(
        "Step %(number)s: %(action)s · needs %(need)s and %(rival_need)s · stake %(stake)s"
    ),
    "fell_short": _("Not enough: %(got)s of %(need)s. Successes do not carry over."),
    "puzzled": _("%(hero)s is puzzled."),
    "wounded": _("%(hero)s is wounded."),
    "out": _("%(hero)s is out of action."),
    "harmed": _("%(hero)s is %(harm)s."),
    "marked": _("%(hero)s is %(harm)s."),
    "fallen": _("%(hero)s is %(harm)s."),
    "mark_passing": _("%(hero)s: this mark will heal when the scene ends."),
    "mark_healed": _("%(hero)s has one mark fewer: %(harm)s."),
    "wound_passing": _("%(hero)s: this wound will heal when the scene ends."),
    "wind_lost": _("%(hero)s loses wind: −%(lost)s, leaving %(left)s."),
    "retired": _("%(hero)s has no wind left, and leaves the story."),
    "died": _("%(hero)s dies, by the player's choice."),
    "healed": _("%(hero)s: a wound heals."),
    "recovered": _("%(hero)s is back in action."),
}

NEWS = {
    "healed": LINES["healed"],
    "revived": LINES["recovered"],
    "mark_cleared": _("%(hero)s: the GM clears a mark."),
    "wind_set": _("%(hero)s: wind points %(before)s → %(after)s."),
}

CREDITS = _(
    "Wind is what we call the adventure rules of a Russian forum game, similar in structure to "
    "Trollbabe by Ron Edwards. Knowledge and talents come from Enigma, the early version of the "
    "system of «Зимняя стража» (Locked Room, lockedroom.ru); offering them here is our ruling."
)

WORDS = {
    "occasion": {
        "initial": _("initial roll"),
        "repeat": _("repeat"),
        "second_repeat": _("second repeat"),
        "wind": _("wind roll"),
    },
    "owed_after": dict.fromkeys(("out", "fallen"), _("owes a wind roll")),
    "risk": RISK_NAMES,
    "harm": HARM_WORDS,
    "topic": {
        "puzzled": _("the first roll's setback"),
        "wounded": _("the wound"),
        "marked": _("the harm"),
        "fate": _("the fate"),
        "death": _("the death"),
    },
}

REASONS = {
    "wound": ngettext("%(count)s wound", "%(count)s wounds"),
    "mark": ngettext("%(count)s mark", "%(count)s marks"),
    "failure": ngettext("%(count)s failed roll", "%(count)s failed rolls"),
}

SETTINGS = (
    Choice(
        "direction",
        _("A die is a hit when it shows"),
        (("under", _("the rating or less")), ("over", _("the rating or more, up to 9"))),
        _(
            "Changing this converts every sheet, so that its chances stay: a 6 becomes a 4. "
            "A conflict under way is finished the old way."
        ),
    ),
    Choice(
        "stacking",
        _("A skill loses a die"),
        ((False, _("only for a failed initial roll")), (True, _("for a failed repeat too"))),
    ),
    RISKS,
)

ODDS_INPUTS = (
    OddsInput("rating", _("Rating"), range(1, 10), 6),
    OddsInput("dice", _("Dice"), range(1, 11), 3),
    OddsInput("wounds", _("Wounds and marks"), range(6), 0),
    OddsInput("need", _("Successes needed"), range(1, 21), 1),
    OddsInput("party", _("Characters like this"), range(1, 9), 1),
)


def _orders(repeat: str, second_repeat: str) -> dict[str, object]:
    return {"at_lock": True, "repeat": repeat, "second_repeat": second_repeat}


PRESETS = (
    ("once", _("Wait and see"), _("Roll once, then ask me"), _orders("", "")),
    ("careful", _("Careful"), _("Roll once, then stop"), _orders("stop", "stop")),
    ("bold", _("Daring"), _("Roll to the end"), _orders(SAME_SKILL, SAME_SKILL)),
    ("steady", _("Steady"), _("Roll twice, then stop"), _orders(SAME_SKILL, "stop")),
    ("ask", _("Ask me"), _("Before every roll"), {**_orders("", ""), "at_lock": False}),
)
PLAIN_PRESETS = 3  # The others show only to someone whose orders in detail match them.

# How hard a need is, by the least chance that earns each word.
DIFFICULTIES = (
    (Fraction(80, 100), _("easy")),
    (Fraction(50, 100), _("fair")),
    (Fraction(30, 100), _("hard")),
    (Fraction(10, 100), _("very hard")),
    (Fraction(0), _("desperate")),
)
