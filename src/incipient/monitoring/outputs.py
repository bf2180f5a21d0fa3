"""The output folder: `scores.csv`, `summary.json` and `report.html`, and never a user's file."""

import csv
import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import isnan
from pathlib import Path

from filelock import FileLock, Timeout

from incipient.assessment import Verdict
from incipient.errors import IncipientError, require
from incipient.report.wording import Summary
from incipient.storage import atomic

SCORES, SUMMARY, REPORT = "scores.csv", "summary.json", "report.html"
WATCH_STATE, _LOCK = ".watch-state", ".watch-lock"
SCORES_HEADER = b"snapshot,file,time,channel,score,limit,state\n"
_BEGINNINGS = {
    SCORES: SCORES_HEADER,
    SUMMARY: b'{\n  "generator": "incipient",',
    REPORT: b'<!doctype html>\n<html lang="en" data-generator="incipient">',
}


def require_ours(path: Path, *, monitor: bool = False) -> None:
    """Refuse a path that cannot be written, or that holds anything but our own earlier output."""
    above = next(folder for folder in path.absolute().parents if folder.exists())
    require(above.is_dir(), f"{above} is a file, not a folder: choose another --out")
    if not path.exists():
        return
    require(path.is_file(), f"{path} is a folder, not a file: choose another --out")
    if monitor:
        ours = zipfile.is_zipfile(path) and zipfile.Path(path, "incipient.json").exists()
    else:
        with path.open("rb") as file:
            ours = file.read(100).startswith(_BEGINNINGS[path.name])
    require(ours, f"{path} exists and is not incipient's own output: choose another --out")


def check_folder(out: Path, source: Path | None, *, watching: bool = False) -> None:
    """Called before the work starts, and again before anything is written."""
    require(
        source is None or out.resolve() != source.resolve(),
        f"{out} holds the recordings themselves: choose another --out",
    )
    require(
        watching or not (out / WATCH_STATE).exists(),
        f"{out} holds the results of `incipient watch`: choose another --out",
    )
    for name in _BEGINNINGS:
        require_ours(out / name)


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """One watcher at a time. The system frees the lock of a process that was killed."""
    out.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(out / _LOCK).acquire(timeout=0)
    except Timeout:
        raise IncipientError(f"another `incipient watch` is writing to {out}") from None
    with held:
        yield


def score_rows(
    place: tuple[str, str | None], channels: Sequence[int], verdicts: Iterable[Verdict]
) -> bytes:
    """One snapshot's lines of `scores.csv`."""
    file, time = place
    # A spreadsheet would run a name that starts like a formula.
    file = f"'{file}" if file.lstrip().startswith(("=", "+", "-", "@")) else file
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        (each.number, file, time, channel, _cell(each.score), _cell(each.limit), each.state)
        for channel, each in zip(channels, verdicts, strict=True)
    )
    return text.getvalue().encode(errors="backslashreplace")


def write(path: Path, chunks: Iterable[bytes]) -> None:
    with atomic(path) as draft, draft.open("wb") as file:
        file.writelines(chunks)


def write_summary(out: Path, summary: Summary) -> None:
    write(out / SUMMARY, [json.dumps(summary, indent=2, allow_nan=False).encode(), b"\n"])


def _cell(value: float) -> str:
    return "" if isnan(value) else f"{value:.6g}"
