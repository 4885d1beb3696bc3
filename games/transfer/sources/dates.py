"""Dates as forums and spreadsheets write them, in English or Russian."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

_RUSSIAN_MONTHS = (
    *("янв", "фев", "мар", "апр", "ма[йя]", "июн"),
    *("июл", "авг", "сен", "окт", "ноя", "дек"),
)
_MONTHS = [
    (re.compile(rf"\b{ours}[а-я]*\.?"), f" {theirs[0]} ")
    for ours, theirs in zip(_RUSSIAN_MONTHS, parser.parserinfo.MONTHS, strict=True)
]
_FILLER = re.compile(
    r"\b(?:пн|вт|ср|чт|пт|сб|вс|понедельник|вторник|среда|четверг|пятница|суббота|воскресенье"
    r"|в|года?|posted|on|добавлено)\b|(?<![а-я])г\b\.?"
)
_DAYS_BACK = {"today": 0, "сегодня": 0, "yesterday": 1, "вчера": 1}
_RELATIVE = re.compile("|".join(_DAYS_BACK))
_NUMBERS = re.compile(r"(?<![\d:./-])(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{2})(?![\d:])")
# Zones are parsed here, as dateutil inverts the sign of “UTC+3” and takes other names as local.
_ZONE = re.compile(r"\b(utc|gmt|msk|мск)\s*(?:([+−-])\s*(\d{1,2})(?::?(\d\d))?)?")
# Ends a date whose offset is that of the day when its page was saved, so not right all year.
SEASONAL = " ±DST"
zone_names = cache(available_timezones)
_SPREADSHEET_ZERO = datetime(1899, 12, 30)
_SOME_DAYS = (datetime(2000, 1, 1), datetime(2004, 3, 3))
YEARS = range(1971, 2200)


@dataclass(frozen=True)
class Date:
    """A date parsed both day-first and month-first. An impossible order gives None."""

    day_first: datetime | None
    month_first: datetime | None
    # How many days back a date such as “yesterday” lies from the day that its page was saved.
    days_back: int | None = None
    is_seasonal: bool = False

    @property
    def either(self) -> datetime | None:
        return self.day_first or self.month_first

    @property
    def label(self) -> str:
        """The date for a line of the report, if it is beyond doubt."""
        readings = {self.day_first, self.month_first} - {None}
        is_sure = self.days_back is None and len(readings) == 1
        return f"{self.either:%F %R}" if is_sure else ""


def rough_moment(read: Date) -> datetime:
    """For comparing the dates of one source before the GM has been asked about them."""
    assert read.either is not None
    return read.either.replace(tzinfo=read.either.tzinfo or UTC)


@dataclass(frozen=True)
class Calendar:
    """The GM's answers that resolve ambiguous, zoneless and relative dates."""

    month_first: bool
    zone: tzinfo
    saved: date

    def moment(self, text: str) -> datetime | None:
        if not (read := read_date(text)):
            return None
        found = (self.month_first and read.month_first) or read.either
        assert found is not None
        if read.days_back is not None:
            found = datetime.combine(self.saved - timedelta(read.days_back), found.timetz())
        seasons = (datetime(self.saved.year, m, 1, tzinfo=self.zone).utcoffset() for m in (1, 7))
        is_ours = not found.tzinfo or (read.is_seasonal and found.utcoffset() in seasons)
        return (found.replace(tzinfo=self.zone) if is_ours else found).astimezone(UTC)


@lru_cache(256)
def read_date(text: str) -> Date | None:
    try:
        read = _read(" ".join(text.removesuffix(SEASONAL).split())[:100])
    except (ValueError, OverflowError):
        return None
    read = replace(read, is_seasonal=True) if text.endswith(SEASONAL) else read
    return read if read.either and read.either.year in YEARS else None


def _read(text: str) -> Date:
    if re.fullmatch(r"\d{9,10}(\d{3})?", text):
        return _plain(datetime.fromtimestamp(int(text[:10]), UTC))
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return _plain(_SPREADSHEET_ZERO + timedelta(seconds=seconds))
    if re.fullmatch(r"\d{4}-\d\d-\d\d([T ]\d\d:[\d:.]+(Z|[+-][\d:]+)?)?", text):
        return _plain(datetime.fromisoformat(text))
    text, zone = _without_zone(text)
    text = _FILLER.sub(" ", text).strip(" :")
    for russian, english in _MONTHS:
        text = russian.sub(english, text)
    if relative := _RELATIVE.search(text):
        moment = _whole(text.replace(relative[0], "2000-01-01 "), zone)
        return Date(moment, moment, _DAYS_BACK[relative[0]])
    if not (found := _NUMBERS.search(text)):
        return _plain(_whole(text, zone))
    first, mark, second, year = found.groups()
    year = year if len(year) == 4 else f"{19 if int(year) > 70 else 20}{year}"
    rest = text.replace(found[0], " ")

    def reading(day: str, month: str) -> datetime | None:
        return _whole(f"{year}-{month}-{day} {rest}", zone) if int(month) <= 12 else None

    # A date with dots, such as 01.02.2024, is always read day first.
    day_first = reading(first, second)
    return Date(day_first, day_first if mark == "." else reading(second, first))


def _plain(moment: datetime) -> Date:
    return Date(moment, moment)


def _without_zone(text: str) -> tuple[str, tzinfo | None]:
    rest, _space, last = text.rpartition(" ")
    if "/" in last and last[0].isalpha() and last in zone_names():
        return rest.lower(), ZoneInfo(last)
    if not (found := _ZONE.search(text := text.lower())):
        return text, None
    name, sign, hours, minutes = found.groups()
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    offset = (offset if sign == "+" else -offset) + timedelta(hours=3 * (name in ("msk", "мск")))
    return text.replace(found[0], " "), timezone(offset)


def _whole(text: str, zone: tzinfo | None) -> datetime:
    """dateutil fills in missing parts, so parsing with two defaults exposes a partial date."""
    one, other = (parser.parse(text, default=day, tzinfos=_offset) for day in _SOME_DAYS)
    if one != other:
        raise ValueError("It lacks a day, a month or a year.")
    return datetime.combine(one, time(one.hour, one.minute, one.second), one.tzinfo or zone)


def _offset(_name: str | None, seconds: int | None) -> tzinfo | None:
    return None if seconds is None else timezone(timedelta(seconds=seconds))
