from contextlib import suppress
from datetime import date
from typing import Any

from django.utils.formats import date_format


def days_of(thread: dict[str, Any]) -> str:
    """The days of an imported thread's first and last posts."""
    return " – ".join(map(_shown, thread["days"]))


def _shown(day: str) -> str:
    with suppress(ValueError):
        return date_format(date.fromisoformat(day))
    return day
