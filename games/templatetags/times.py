"""Times. HTML that many readers share holds them in UTC, and each reader's zone is put in last."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

# Users' text cannot match: it is escaped, and the sanitiser allows no such element.
_TIME = re.compile(r'<time datetime="([^"]+)">[^<]*</time>')


def in_utc(moment: datetime) -> SafeString:
    stamp = moment.astimezone(UTC).isoformat(timespec="seconds")
    return mark_safe(f'<time datetime="{stamp}">{stamp[:10]} {stamp[11:16]} UTC</time>')


@lru_cache(maxsize=4096)
def _local(stamp: str, language: str, zone: str) -> SafeString:
    shown = date_format(timezone.localtime(datetime.fromisoformat(stamp)), "j E Y, H:i")
    return format_html('<time datetime="{}">{}</time>', stamp, shown)


def in_readers_zone(html: str) -> SafeString:
    reader = translation.get_language(), timezone.get_current_timezone_name()
    return mark_safe(_TIME.sub(lambda found: _local(found[1], *reader), html))


def when(moment: datetime) -> SafeString:
    return in_readers_zone(in_utc(moment))
