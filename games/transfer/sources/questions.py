from itertools import pairwise
from typing import Any

from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources.dates import Calendar, read_date
from games.transfer.sources.spool import Spool


def about_dates(spool: Spool) -> dict[str, Any]:
    """What to ask the GM about imported dates: zone, day/month order, when “yesterday” was."""
    asked: dict[str, Any] = {"zone": False, "relative": "", "ambiguous": "", "month_first": False}
    # Examples that prove the date order, as in {"day": "25/01/2024", "month": "01/25/2024"}.
    only: dict[str, str] = {}
    for thread in spool.threads():
        for text in spool.dates(thread["key"]):
            read = read_date(text)
            assert read is not None
            asked["zone"] |= read.is_seasonal or not (read.either and read.either.tzinfo)
            if read.days_back is not None:
                asked["relative"] = text
            if not (read.day_first and read.month_first):
                only["day" if read.day_first else "month"] = text
            elif read.day_first != read.month_first:
                asked["ambiguous"] = asked["ambiguous"] or text
    if len(only) > 1:
        message = _("In “%(day)s” the day comes first, but in “%(month)s” the month does.")
        raise Refusal("bad_date", message, **only)
    return asked | ({"ambiguous": "", "month_first": "month" in only} if only else {})


def is_newest_first(spool: Spool, thread: str, calendar: Calendar) -> bool:
    """Whether a spreadsheet is sorted newest first, so that its rows must be reversed."""
    if not thread.startswith("table:"):
        return False
    fell = False
    for before, after in pairwise(filter(None, map(calendar.moment, spool.dates(thread)))):
        if after > before:
            return False
        fell |= after < before
    return fell
