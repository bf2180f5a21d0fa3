"""Dates and times, as file names and manifests spell them. A zone is converted to UTC."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache

from incipient.errors import require

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>(?:{'|'.join(_MONTHS)})[a-z]*)"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_CLOCK = (
    # Four bare digits after a date may be a counter, so they are a time only after a T.
    r"(?:(?:(?P<iso>T)(?=\d{4})|[-T_.,@ ]*(?:at )?(?=\d{6}|\d\d?[-:._h ]\d\d))"
    r"(?P<hour>\d\d?)[-:._h ]?(?P<minute>\d\d)"
    r"(?:[-:._m ]?(?P<second>\d\d)(?:[.,]?(?P<fraction>\d{1,9}))?)?(?:[ _]?(?P<half>[ap])m\b)?"
    r"(?: ?(?P<zone>\+\d\d:?(?:00|30|45)|-\d\d:(?:00|30)|(?(iso)-\d\d[03]0|\+\d\d)))?)?(?!\d)"
)
_DATES = [
    re.compile(rf"(?<!\d){date}{_CLOCK}", re.IGNORECASE)
    for date in (
        rf"{_YEAR}(?P<mark>[-._/ ])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"(?P<a>\d\d?)(?P<mark>[-._/])(?P<b>\d\d?)(?P=mark){_YEAR}",
        rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)",
        rf"(?P<day>\d\d?)(?:st|nd|rd|th)?[-._ ]*{_MONTH}[-._, ]*{_YEAR}",
        rf"{_YEAR}[-._ ]?{_MONTH}[-._ ]?(?P<day>\d\d?)",
        rf"{_MONTH}[-._ ]*(?P<day>\d\d?)(?:st|nd|rd|th)?[-._, ]+{_YEAR}",
    )
]
_YEAR_LAST = _DATES[1]
_UNIX = re.compile(r"(?<![\d.])(1\d{9})(?:\.?(\d{1,9}))?(?!\d)")


@lru_cache(maxsize=2**16)  # a watched folder is listed again and again
def find_time(text: str, day_first: bool | None = None) -> datetime | None:
    """The time in a text. One like 03/04/2025 is read only if `day_first` says how."""
    for pattern in _DATES:
        if match := pattern.search(text):
            try:
                return _time(match.groupdict(), day_first)
            except ValueError:  # digits that only look like a date
                continue
    if match := _UNIX.search(text):
        return datetime(1970, 1, 1) + timedelta(seconds=float(f"{match[1]}.{match[2] or 0}"))
    return None


def has_year_last(text: str) -> bool:
    return not _DATES[0].search(text) and bool(_YEAR_LAST.search(text))


def is_day_first(texts: Iterable[str]) -> bool | None:
    """How the dates that end in their year are to be read; None if nothing tells.

    Where even their order depends on the reading, that is an error.
    """
    dates = [match for text in texts if has_year_last(text) and (match := _YEAR_LAST.search(text))]
    first, second, years = ({int(date[part]) for date in dates} for part in ("a", "b", "year"))
    if not dates or max(second) > 12:
        return False
    if max(first) > 12 or dates[0]["mark"] == "." or all(d["a"] == d["b"] for d in dates):
        return True
    require(
        len(years) == 1 and 1 in (len(first), len(second)),
        f"{dates[0][0]!r} may have the day or the month first: write dates as 2025-03-04",
    )
    return None


def _time(parts: dict[str, str | None], day_first: bool | None) -> datetime | None:
    day, month = parts.get("day") or "", parts.get("month") or ""
    if "a" in parts:
        if day_first is None:
            return None
        day, month = (str(parts[key]) for key in ("ab" if day_first else "ba"))
    hour, minute, second = (int(parts[key] or 0) for key in ("hour", "minute", "second"))
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].lower() == "p" else 0)
    number = int(month) if month.isdecimal() else _MONTHS.index(month[:3].lower()) + 1
    time = datetime(int(parts["year"] or 0), number, int(day), hour, minute, second)
    zone = (parts["zone"] or "+").replace(":", "").ljust(5, "0")
    offset = int(zone[0] + "1") * timedelta(hours=int(zone[1:3]), minutes=int(zone[3:]))
    return time + timedelta(seconds=float(f"0.{parts['fraction'] or 0}")) - offset
