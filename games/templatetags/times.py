"""Displays times. Shared HTML holds them in UTC, converted to each reader's zone when sent."""

import re
from datetime import UTC, date, datetime, tzinfo
from functools import lru_cache

from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, ngettext

# Matches the site's own <time> tags. Users cannot forge one, as the sanitiser allows none.
_TIME = re.compile(r'<time datetime="([^"]+)"( class="ago")?>[^<]*</time>')
_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_DAYS_TOLD_RELATIVELY = 14


def in_utc(moment: datetime, relative: bool = False) -> SafeString:
    stamp = moment.astimezone(UTC).isoformat(timespec="seconds")
    kind = ' class="ago"' if relative else ""
    return mark_safe(f'<time datetime="{stamp}"{kind}>{stamp[:10]} {stamp[11:16]} UTC</time>')


@lru_cache(maxsize=4096)
def _day(day: date, language: str) -> str:
    return date_format(day, "j E Y")


@lru_cache(maxsize=512)
def _distance(count: int, unit: int, ahead: bool, language: str) -> str:
    """Words a relative time. static/js/times.js uses the same words as an open page ages."""
    if not count:
        return gettext("just now")
    if unit == _MINUTE:
        past = ngettext("%(count)s minute ago", "%(count)s minutes ago", count)
        future = ngettext("in %(count)s minute", "in %(count)s minutes", count)
    elif unit == _HOUR:
        past = ngettext("%(count)s hour ago", "%(count)s hours ago", count)
        future = ngettext("in %(count)s hour", "in %(count)s hours", count)
    else:
        past = ngettext("%(count)s day ago", "%(count)s days ago", count)
        future = ngettext("in %(count)s day", "in %(count)s days", count)
    return (future if ahead else past) % {"count": count}


@lru_cache(maxsize=4096)
def _local(stamp: str, zone: tzinfo, language: str) -> tuple[float, str, str]:
    """A time in seconds, and its day and its minute as a reader sees them."""
    moment = datetime.fromisoformat(stamp).astimezone(zone)
    day = _day(moment.date(), language)
    return moment.timestamp(), day, f"{day}, {moment.hour:02}:{moment.minute:02}"


def in_readers_zone(html: str) -> SafeString:
    if "<time" not in html:
        return mark_safe(html)
    language, zone = translation.get_language(), timezone.get_current_timezone()
    now = timezone.now().timestamp()

    def localised(found: re.Match[str]) -> str:
        moment, shown, exact = _local(found[1], zone, language)
        if not found[2]:
            return f'<time datetime="{found[1]}">{exact}</time>'
        seconds = int(abs(now - moment))
        if seconds < _DAYS_TOLD_RELATIVELY * _DAY:
            unit = _MINUTE if seconds < _HOUR else _HOUR if seconds < 2 * _DAY else _DAY
            shown = _distance(seconds // unit, unit, moment > now, language)
        return f'<time datetime="{found[1]}" class="ago" title="{exact}">{shown}</time>'

    return mark_safe(_TIME.sub(localised, html))


def when(moment: datetime) -> SafeString:
    return in_readers_zone(in_utc(moment))


def ago(moment: datetime) -> SafeString:
    """A relative time, such as "2 hours ago", which shows the exact time when tapped."""
    return in_readers_zone(in_utc(moment, relative=True))
