"""The optional table that gives each file, or each snapshot of one file, a time and a speed."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path

from incipient.errors import require
from incipient.readers import formats, headings, times
from incipient.readers.dialect import cells

MANIFEST = "manifest.csv"
MAX_BYTES = 2**28

_COLUMNS = {
    "file": re.compile(r"file( ?(name|path))?|name|path|recording|snapshot"),
    "time": re.compile(r"(start )?(date ?time|date|time|time ?stamp|recorded( at)?)( utc)?"),
    "rpm": re.compile(r"((shaft|rotational|motor|running) )?(rpm|speed)( rpm| hz)?"),
}
_MISSING = ("", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


@dataclass(frozen=True)
class Entry:
    time: datetime | None = None
    rpm: float | None = None


@dataclass(frozen=True)
class Manifest:
    entries: Mapping[str, Entry]

    def __getitem__(self, name: str) -> Entry:
        """A file's entry, listed with or without its extension; an empty one if it has none."""
        if not self.entries:
            return Entry()
        key = _key(name)
        stem = key.removesuffix(formats.extension(key))
        return self.entries.get(key) or self.entries.get(stem) or Entry()


def locate(folder: Path, given: str | Path | None) -> Path | None:
    """The manifest that was named, or else the folder's own."""
    if given is not None:
        require(Path(given).is_file(), f"the manifest {given} does not exist")
        return Path(given)
    spellings = (folder / name for name in (MANIFEST, MANIFEST.capitalize(), MANIFEST.upper()))
    return next((path for path in spellings if path.is_file()), None)


def load_manifest(path: Path | None) -> Manifest:
    if path is None:
        return Manifest({})
    with formats.named(f"the manifest {path}"), formats.explained(path):
        status = path.stat()
        require(status.st_size <= MAX_BYTES, f"is past the limit of {MAX_BYTES >> 20} MiB")
        return _load(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1)
def _load(path: Path, *version: int) -> Manifest:
    from incipient.readers import text

    if formats.MODULES.get(formats.extension(path.name)) == "excel":
        from incipient.readers import excel

        lines = "\n".join(excel.sheets(path).values()).splitlines()
    else:
        lines = text.decoded(path.read_bytes()).splitlines()
    header, rows = _table(lines)
    files, clocks, speeds = (_positions(header, role) for role in _COLUMNS)
    file = min(files, key=lambda n: not header[n].lower().startswith("file"))
    require(len(speeds) <= 1, "has several speed columns: keep one")
    in_hertz = any(headings.split(header[n])[1] == "Hz" for n in speeds)
    rows = {line: row for line, row in rows.items() if row[file] and row != header}
    spelled = {line: " ".join(row[n] for n in clocks).strip() for line, row in rows.items()}
    day_first = times.is_day_first(spelled.values())
    entries: dict[str, Entry] = {}
    for line, row in rows.items():
        with formats.named(f"at line {line}:"):
            speed = _speed(row[speeds[0]], in_hertz) if speeds else None
            entry = Entry(_time(spelled[line], day_first), speed)
            known = entries.setdefault(_key(row[file]), entry)
            require(known == entry, f"{row[file]!r} is listed twice, with different values")
    return Manifest(entries)


def _table(lines: list[str]) -> tuple[list[str], dict[int, list[str]]]:
    """The header, found below any title, and the rows under it by their line numbers."""
    found = (
        (at, delimiter, header)
        for at, line in enumerate(lines[:100], 1)
        for delimiter in "\t;,|"
        if _positions(header := cells(line.lstrip("#"), delimiter), "file")
        and (_positions(header, "time") or _positions(header, "rpm"))
    )
    at, delimiter, header = next(found, (0, "", []))
    require(header, "needs a header row with a `file` column, and `time` or `rpm`")
    rows = {}
    for number, line in enumerate(lines[at:], at + 1):
        row = [] if line.startswith("# ") else cells(line, delimiter)
        require(not any(row[len(header) :]), f"has more cells at line {number} than its header")
        rows[number] = (row + [""] * len(header))[: len(header)]
    return header, rows


def _positions(header: list[str], role: str) -> list[int]:
    plain = (" ".join(re.findall(r"[^\W_]+", headings.split(name)[0].lower())) for name in header)
    return [n for n, name in enumerate(plain) if _COLUMNS[role].fullmatch(name)]


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1]).casefold()


def _time(text: str, day_first: bool | None) -> datetime | None:
    if text.lower() in _MISSING:
        return None
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        days = float(text.replace(",", "."))
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
    time = times.find_time(text, day_first)
    doubt = "may have the day or the month first" if times.has_year_last(text) else "is no time"
    require(time, f"{text!r} {doubt}: write it as 2025-03-04 15:30:00")
    return time


def _speed(text: str, in_hertz: bool) -> float | None:
    if text.lower() in _MISSING:
        return None
    number = re.sub(r"\s|'|rpm$", "", text.lower())
    require(
        in_hertz or not re.fullmatch(r"[1-9]\d?[.,]\d{3}", number),
        f"the speed {text!r} is ambiguous: write it without a thousands separator",
    )
    number = re.sub(r"[.,](?=\d{3}[.,])", "", number).replace(",", ".")
    require(re.fullmatch(r"\+?\d+\.?\d*(e[-+]?\d\d?)?", number), f"{text!r} is no speed in rpm")
    return float(number) * (60 if in_hertz else 1)
