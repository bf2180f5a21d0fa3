"""Which snapshots are the healthy baseline."""

import re
from datetime import date, datetime, time

from incipient.errors import IncipientError, require
from incipient.monitor import MIN_BASELINE
from incipient.recording import Recording

DEFAULT_BASELINE = 100
_FORMS = "give a count (300), a range (101..400) or dates (2024-03-01..2024-03-07)"


def choose_baseline(recording: Recording, healthy: int | str | None) -> slice:
    """Without `healthy`, the first `DEFAULT_BASELINE`, or the first third of a short recording."""
    total = len(recording)
    require(
        total >= MIN_BASELINE,
        f"there are only {total} snapshots, and the baseline alone needs {MIN_BASELINE}: "
        "add recordings, or cut long ones shorter with --seconds",
    )
    if healthy is None:
        return slice(0, min(DEFAULT_BASELINE, max(MIN_BASELINE, total // 3)))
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
    first, _, last = (part.strip() for part in text.rpartition(".."))
    try:
        begin = _moment(first, time.min) if first else datetime.min
        end = _moment(last, time.max)
    except ValueError:
        raise IncipientError(f"cannot read --healthy {text}: {_FORMS}") from None
    times = {i: each.time.replace(tzinfo=None) for i, each in enumerate(recording) if each.time}
    require(times, f"--healthy {text} needs times, in the file names or in a --manifest")
    inside = [index for index, moment in times.items() if begin <= moment <= end]
    span = f"{min(times.values())} to {max(times.values())}"
    require(inside, f"--healthy {text} holds no snapshot: they run from {span}")
    return inside[0], inside[-1] + 1


def _moment(text: str, time_of_day: time) -> datetime:
    try:
        return datetime.combine(date.fromisoformat(text), time_of_day)
    except ValueError:
        return datetime.fromisoformat(text).replace(tzinfo=None)
