"""Times. HTML that many readers share holds them in UTC, and each reader's zone is put in last."""

import re
from datetime import UTC, date, datetime
from functools import lru_cache

from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.safestring import SafeString, mark_safe

# Users' text cannot match: it is escaped, and the sanitiser allows no such element.
_TIME = re.compile(r'<time datetime="([^"]+)">[^<]*</time>')


def in_utc(moment: datetime) -> SafeString:
    stamp = moment.astimezone(UTC).isoformat(timespec="seconds")
    return mark_safe(f'<time datetime="{stamp}">{stamp[:10]} {stamp[11:16]} UTC</time>')


@lru_cache(maxsize=4096)
def _day(day: date, language: str) -> str:
    return date_format(day, "j E Y")


def in_readers_zone(html: str) -> SafeString:
    language, zone = translation.get_language(), timezone.get_current_timezone()

    def localised(found: re.Match[str]) -> str:
        moment = datetime.fromisoformat(found[1]).astimezone(zone)
        shown = f"{_day(moment.date(), language)}, {moment.hour:02}:{moment.minute:02}"
        return f'<time datetime="{found[1]}">{shown}</time>'

    return mark_safe(_TIME.sub(localised, html))


def when(moment: datetime) -> SafeString:
    return in_readers_zone(in_utc(moment))
