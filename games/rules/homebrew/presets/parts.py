"""Shorthand for writing starting points in the file format.

Each starting point is a function of `_`, which puts its words into the campaign's language.
"""

from typing import Any

from games.rules.rulebook import Translate

Data = dict[str, Any]


def stats(low: int, high: int, *names: str, usual: int | None = None) -> list[Data]:
    return [{"name": name, "low": low, "high": high, "usual": usual} for name in names]


def changes(track: str, by: int | str, on: str = "roller") -> Data:
    return {"track": track, "by": by, "on": on}


def bonus(by: int, on: str = "roller") -> Data:
    return {"kind": "bonus", "by": by, "on": on}


def outcome(
    _: Translate,
    low: int | None,
    high: int | None,
    tone: str,
    name: str,
    *effects: Data,
    **more: Any,
) -> Data:
    usual_text = {
        "failure": _("It does not work, and things get worse."),
        "mixed": _("It works, but there is a price or a hard choice."),
        "success": _("It works as you meant it to."),
        "brilliant": _("It works, and you gain something more."),
    }
    return {
        "low": low,
        "high": high,
        "tone": tone,
        "name": name,
        "text": usual_text[tone],
        "narrator": "gm" if tone in ("failure", "mixed") else "player",
        "effects": list(effects),
        **more,
    }


def choose(count: int, *lines: str) -> Data:
    return {"pick": count, "among": "\n".join(lines)}
