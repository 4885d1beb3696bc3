from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from django.utils.formats import number_format
from django.utils.html import conditional_escape as escape
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, gettext_noop, ngettext

from games.models import Character, Entry
from games.models.labels import word
from games.rules import engine
from games.rules.frame import words as frame
from games.rules.ruleset import RuleSet
from games.rules.state import GM

SCENE_LINES = {
    "applied": gettext_noop("The application is sent to the GM."),
    "reapplied": gettext_noop("The application is changed and sent again."),
    "returned": gettext_noop("The GM returns the application for changes."),
    "rejected": gettext_noop("The GM rejects the application."),
    "withdrawn": gettext_noop("The application is withdrawn."),
    "opened": gettext_noop("The scene begins."),
    "closed": gettext_noop("The scene ends."),
    "stakes_amended": gettext_noop("The GM changes what is at stake."),
    "took_away": gettext_noop("What they take away"),
    "import_undone": gettext_noop("The GM takes back the posts that were last imported here."),
    "reopened": gettext_noop("The GM reopens the scene."),
    "entered": gettext_noop("%(hero)s enters the scene."),
    "left": gettext_noop("%(hero)s leaves the scene."),
    "spot_opened": gettext_noop("A new spot can be examined: %(spot)s."),
    "spot_closed": gettext_noop("This can no longer be examined: %(spot)s."),
    "spot_renamed": gettext_noop("The spot %(spot)s is now called “%(new_name)s”."),
    "nothing_found": gettext_noop(
        "%(hero)s examines %(spot)s · %(skill)s, and finds nothing more."
    ),
    "examined": gettext_noop("%(hero)s examines %(spot)s · %(skill)s"),
    "inquired": gettext_noop("%(hero)s examines %(spot)s · %(skill)s. The GM will answer."),
    "clue_found": gettext_noop("%(hero)s finds a clue"),
    "clue_shared": gettext_noop("%(hero)s shares a clue"),
    "clue_revealed": gettext_noop("The GM reveals a clue"),
    "handout_given": gettext_noop("%(hero)s gives a handout to everyone"),
    "handout_given_to": gettext_noop("%(hero)s gives a handout to %(heroes)s"),
    "handout_given_apart": gettext_noop("%(hero)s gives a handout"),
    "clock_started": gettext_noop("A clock is set: “%(clock)s”, %(filled)s of %(size)s."),
    "clock_ticked": gettext_noop("“%(clock)s” ticks on: %(filled)s of %(size)s."),
    "clock_turned_back": gettext_noop("“%(clock)s” turns back: %(filled)s of %(size)s."),
    "clock_filled": gettext_noop("The clock “%(clock)s” is full."),
    "clock_changed": gettext_noop("A clock is changed: “%(clock)s”, %(filled)s of %(size)s."),
    "clock_removed": gettext_noop("The clock “%(clock)s” is put away."),
    "nudged": gettext_noop("A nudge from the GM: the scene is waiting for you."),
    "report_upheld": gettext_noop("The post that you reported has been hidden."),
    "report_dismissed": gettext_noop("The post that you reported stays."),
}
GIVING_EVENTS = ("handout_given", "handout_given_to")
WAIT_LABELS = {
    "reply": gettext_noop("Reply"),
    "application": gettext_noop("Decide on an application"),
    "sheet": gettext_noop("Approve a sheet"),
    "advance": gettext_noop("Decide on an advance"),
    "join": gettext_noop("Answer a request to join"),
    "report": gettext_noop("Look at a reported post"),
    "cast": gettext_noop("Decide who is in the scene"),
    "inquiry": gettext_noop("Answer a search"),
    "unclaimed": gettext_noop("Find a player, or go on without"),
    "rework_scene": gettext_noop("Rework the application"),
    "fill_sheet": gettext_noop("Fill in the sheet"),
    "rework_sheet": gettext_noop("Rework the sheet"),
}


def wait_label(ruleset: str, kind: str) -> str:
    return gettext(WAIT_LABELS.get(kind) or engine.move_types(ruleset)[kind].label)


def names(ids: Iterable[int], characters: Mapping[int, Character]) -> str:
    return ", ".join(characters[pk].name for pk in ids if pk in characters)


def seat_name(seat: int, characters: Mapping[int, Character]) -> str:
    return gettext("The GM") if seat == GM else names([seat], characters)


def hides_other_readers(entry: Entry) -> bool:
    """Whether an event gives a handout to several heroes, who must not learn of each other."""
    return entry.data.get("event") == "handout_given_to" and len(entry.data["heroes"]) > 1


def event_line(
    entry: Entry, rules: RuleSet, characters: Mapping[int, Character], privy: bool = False
) -> SafeString:
    """An event as a sentence. A `privy` reader, its author or a GM, is told all its recipients."""
    data, name = entry.data, entry.data["event"]
    if hides_other_readers(entry) and not privy:
        name = "handout_given_apart"
    values: dict[str, Any] = {
        key: word(rules, key, value) if isinstance(value, str) else value
        for key, value in data.items()
    }
    values |= {key: names(data[key], characters) for key in ("heroes", "rivals") if key in data}
    if "seats" in data:
        values["seats"] = " → ".join(seat_name(seat, characters) for seat in data["seats"])
    if "spot" in data:
        values["spot"] = (
            gettext("“%s”") % data["spot"] if data["spot"] else gettext("the whole scene")
        )
    hero = characters.get(entry.character_id or 0)
    safe = {key: escape(value) for key, value in values.items()}
    safe["hero"] = format_html("<b>{}</b>", hero.name if hero else gettext("The GM"))
    line = rules.lines.get(name) or frame.LINES.get(name) or SCENE_LINES[name]
    worded = escape(gettext(line)) % safe
    if "risk" in data:
        worded += " · " + escape(gettext("at risk: %(risk)s")) % safe
    return mark_safe(worded)


def pool_sum(rules: RuleSet, terms: Iterable[Mapping[str, Any]]) -> str:
    """A dice pool in words, as in "2 dice + 1 die for “Luck” = 3"."""
    terms, parts = list(terms), []
    for term in terms:
        count = abs(term["count"])
        singular, plural = rules.reasons.get(term["reason"]) or frame.REASONS[term["reason"]]
        parts += [
            "−" if term["count"] < 0 else "+",
            ngettext(singular, plural, count) % {"count": count, "name": term["name"]},
        ]
    total = ["=", str(max(0, sum(term["count"] for term in terms)))] if len(terms) > 1 else []
    return " ".join(parts[1:] + total)


def percent(chance: Fraction) -> str:
    """A chance rounded to a tenth of a percent, but never to a false 0% or 100%."""
    if 0 < chance < Fraction(1, 1000):
        return f"<{number_format(0.1)}%"
    if Fraction(999, 1000) < chance < 1:
        return f">{number_format(99.9)}%"
    tenths = round(chance * 1000)
    return f"{number_format(tenths / 10) if tenths % 10 else tenths // 10}%"
