from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from django.utils.formats import number_format
from django.utils.html import conditional_escape as escape
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_noop as _

from games.models import Character, Entry
from games.models.labels import word
from games.rules import engine
from games.rules.frame import words as frame
from games.rules.ruleset import RuleSet
from games.rules.state import GM

SCENE_LINES = {
    "applied": _("The application is sent to the GM."),
    "reapplied": _("The application is changed and sent again."),
    "returned": _("The GM returns the application for changes."),
    "rejected": _("The GM rejects the application."),
    "withdrawn": _("The application is withdrawn."),
    "opened": _("The scene begins."),
    "closed": _("The scene ends."),
    "stakes_amended": _("The GM changes what is at stake."),
    "took_away": _("What they take away"),
    "import_undone": _("The GM takes back the posts that were last imported here."),
    "reopened": _("The GM reopens the scene."),
    "entered": _("%(hero)s enters the scene."),
    "left": _("%(hero)s leaves the scene."),
    "spot_opened": _("A new spot can be examined: %(spot)s."),
    "spot_closed": _("This can no longer be examined: %(spot)s."),
    "spot_renamed": _("The spot %(spot)s is now called “%(new_name)s”."),
    "nothing_found": _("%(hero)s examines %(spot)s · %(skill)s, and finds nothing more."),
    "examined": _("%(hero)s examines %(spot)s · %(skill)s"),
    "inquired": _("%(hero)s examines %(spot)s · %(skill)s. The GM will answer."),
    "clue_found": _("%(hero)s finds a clue"),
    "clue_shared": _("%(hero)s shares a clue"),
    "clue_revealed": _("The GM reveals a clue"),
    "handout_given": _("%(hero)s gives a handout to everyone"),
    "handout_given_to": _("%(hero)s gives a handout to %(heroes)s"),
    "handout_given_apart": _("%(hero)s gives a handout"),
    "clock_started": _("A clock is set: “%(clock)s”, %(filled)s of %(size)s."),
    "clock_ticked": _("“%(clock)s” ticks on: %(filled)s of %(size)s."),
    "clock_turned_back": _("“%(clock)s” turns back: %(filled)s of %(size)s."),
    "clock_filled": _("The clock “%(clock)s” is full."),
    "clock_changed": _("A clock is changed: “%(clock)s”, %(filled)s of %(size)s."),
    "clock_removed": _("The clock “%(clock)s” is put away."),
    "track_set": _("%(hero)s: %(track)s %(before)s → %(after)s."),
    "shared_set": _("%(sheet)s: %(track)s %(before)s → %(after)s."),
    "nudged": _("A nudge from the GM: the scene is waiting for you."),
    "report_upheld": _("The post that you reported has been hidden."),
    "report_dismissed": _("The post that you reported stays."),
}
GIVING_EVENTS = ("handout_given", "handout_given_to")
WAIT_LABELS = {
    "reply": _("Reply"),
    "application": _("Decide on an application"),
    "sheet": _("Approve a sheet"),
    "advance": _("Decide on an advance"),
    "join": _("Answer a request to join"),
    "report": _("Look at a reported post"),
    "cast": _("Decide who is in the scene"),
    "inquiry": _("Answer a search"),
    "unclaimed": _("Find a player, or go on without"),
    "rework_scene": _("Rework the application"),
    "fill_sheet": _("Fill in the sheet"),
    "rework_sheet": _("Rework the sheet"),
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
    """Words an event as a sentence.

    If a handout went to several heroes, only a `privy` reader (the giver or a GM) sees their names.
    """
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
    if data.get("target") in characters:
        worded += escape(f" → {characters[data['target']].name}")
    if data.get("working"):
        worded += escape(f" ({data['working']})")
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


def new_posts(count: int) -> str:
    """A number of unread posts, in brief. They are counted only up to a hundred."""
    if count > 99:
        return gettext("99+ unread")
    return ngettext("%(count)s new", "%(count)s new", count) % {"count": count}


def percent(chance: Fraction) -> str:
    """A chance rounded to a tenth of a percent, but never to a false 0% or 100%."""
    if 0 < chance < Fraction(1, 1000):
        return f"<{number_format(0.1)}%"
    if Fraction(999, 1000) < chance < 1:
        return f">{number_format(99.9)}%"
    tenths = round(chance * 1000)
    return f"{number_format(tenths / 10) if tenths % 10 else tenths // 10}%"
