"""Which snapshots are the healthy baseline."""

import re
from datetime import UTC, date, datetime, time

from incipient.datasets.files import default_baseline
from incipient.errors import IncipientError, require
from incipient.monitor import MIN_BASELINE
from incipient.recording import Recording

_FORMS = "give a count (300), a range (101..400) or dates (2024-03-01..2024-03-07)"


def choose_baseline(recording: Recording, healthy: int | str | None) -> slice:
    """`healthy` is a count, a range of snapshots or of dates, or None for the default."""
    total = len(recording)
    require(
        total >= MIN_BASELINE,
        f"there are only {total} snapshots, and the baseline alone needs {MIN_BASELINE}: "
        "add recordings, or cut long ones shorter with --seconds",
    )
    if healthy is None:
        return slice(0, default_baseline(total))
    text = str(healthy).strip()
    if numbers := re.fullmatch(r"(?:(\d{1,12})\s*(?:\.\.|-|:)\s*)?(\d{1,12})", text):
        start, stop = int(numbers[1] or 1) - 1, int(numbers[2])
        require(start >= 0, f"--healthy {text}: snapshots are numbered from 1")
        require(stop <= total, f"--healthy {text}: there are only {total} snapshots")
    else:
        start, stop = _between_dates(recording, text)
    require(
        stop - start >= MIN_BASELINE,
        f"--healthy {text} gives a baseline of {max(0, stop - start)} snapshots; "
        f"it needs at least {MIN_BASELINE}",
    )
    return slice(start, stop)


def _between_dates(recording: Recording, text: str) -> tuple[int, int]:
    """Both ends count, and a date without a time is its whole day. One date alone is the end."""
    *firsts, last = re.split(r"\s*(?:\.\.|[/:,](?=\d{4}-))\s*", text, maxsplit=1)
    try:
        begin = _moment(firsts[0], time.min) if any(firsts) else datetime.min
        end = _moment(last, time.max)
    except ValueError:
        raise IncipientError(f"cannot read --healthy {text}: {_FORMS}") from None
    times = {i: _naive(each.time) for i, each in enumerate(recording) if each.time}
    require(times, f"--healthy {text} needs times, in the file names or in a --manifest")
    inside = [index for index, moment in times.items() if begin <= moment <= end]
    span = f"{min(times.values())} to {max(times.values())}"
    require(inside, f"--healthy {text} holds no snapshot: they run from {span}")
    return inside[0], inside[-1] + 1


def _moment(text: str, time_of_day: time) -> datetime:
    try:
        return datetime.combine(date.fromisoformat(text), time_of_day)
    except ValueError:
        return _naive(datetime.fromisoformat(text))


def _naive(moment: datetime) -> datetime:
    """In UTC where a zone is given, as the readers have it."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
