"""How a text table is written: its delimiter, decimal mark, title rows, header and units."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from statistics import mode

from incipient.errors import require
from incipient.readers import headings, rates
from incipient.readers.source import require_few_columns

CLOCK = r"(?P<h>\d{1,2}):(?P<m>\d\d):(?P<s>\d\d(?:[.,]\d+)?)"

_DELIMITERS = ("\t", ";", "|", " ", ",")  # in order of preference; a space means any run of them
_DIGITS = r"(\d+([.,'\u00a0\u202f]\d+)*\.?|[.,]\d+)"
_NUMBER = re.compile(
    rf"[-+\u2212]?({_DIGITS}(e[-+]?\d+)?|nan|inf(inity)?)|\({_DIGITS}\)|{_DIGITS}-", re.I
)
_NO_VALUE = re.compile(r"#[A-Z/0]+[!?]|#?N/?A|n/a|null|NULL|None")
_GROUPED = re.compile(r"0|[-+]?[1-9]\d{0,2}([.,]\d{3})*")
_INTEGER = re.compile(r"[-+]?\d+")
_INTEGER_PAIR = re.compile(r"-?\d+(,\d+)?([eE][-+]?\d+)?")
_SAMPLE_ROWS = 20


@dataclass(frozen=True)
class Dialect:
    """`numbers` and `clock` are positions among a row's `width` cells; data starts at `skip`."""

    delimiter: str
    decimal: str
    width: int
    numbers: tuple[int, ...]
    clock: int | None
    skip: int
    names: tuple[str, ...]
    rate: float | None


def cells(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        line = line.strip() if delimiter == " " else line
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        row = line.split(None if delimiter == " " else delimiter)
    return [cell.strip() for cell in row]


def sniff(lines: list[str]) -> Dialect:
    """Judge by a file's first lines: data from the last of them, headings from those above it."""
    filled = [line for line in lines if line.strip(' \t\r,;|"')]
    require(filled, "is empty")
    later = filled[len(filled) // 2 :]
    sample = later[:: max(1, len(later) // _SAMPLE_ROWS)]
    delimiter = _delimiter(sample, filled)
    rows = [cells(line, delimiter) for line in sample]
    width = mode(map(len, rows))
    rows = [row for row in rows if len(row) == width]
    columns = list(zip(*rows, strict=True))
    require_few_columns(sum(map(any, columns)))
    numbers = tuple(n for n, column in enumerate(columns) if _mostly(_NUMBER.fullmatch, column))
    require(numbers, "holds no columns of numbers")
    clocks = (n for n, each in enumerate(columns) if _mostly(re.compile(CLOCK).search, each))
    clock = next((n for n in clocks if n not in numbers), None)

    skip = _first_data_line(lines, delimiter, numbers)
    names = _names([cells(line.lstrip("#%"), delimiter) for line in lines[:skip]], width, numbers)
    decimal = _decimal_mark([columns[n] for n in numbers])
    title = "\n".join(line.strip() for line in lines[:skip])
    return Dialect(delimiter, decimal, width, numbers, clock, skip, names, rates.from_title(title))


def _mostly(test: Callable[[str], object], column: tuple[str, ...]) -> bool:
    return sum(1 for cell in column if test(cell)) > len(column) / 3


def _delimiter(sample: list[str], lines: list[str]) -> str:
    """The one that yields the most numbers."""
    present = [each for each in _DELIMITERS if sum(each in x for x in sample) > len(sample) / 3]
    if len(present) > 1:
        present.sort(key=lambda each: -sum(_count_numbers(line, each) for line in sample))
    if not present or (present[0] == "," and _is_decimal_comma(sample, lines)):
        return ";"
    return present[0]


def _count_numbers(line: str, delimiter: str) -> int:
    return sum(1 for cell in cells(line, delimiter) if _NUMBER.fullmatch(cell))


def _is_decimal_comma(sample: list[str], lines: list[str]) -> bool:
    """Whether `0,25` is one number rather than two."""
    if not all(_INTEGER_PAIR.fullmatch(line.strip()) for line in sample):
        return False
    pairs = [line.strip() for line in lines if _INTEGER_PAIR.fullmatch(line.strip())]
    if any(re.search(r"^-0,|,0\d|[eE]|^[^,]*$", pair) for pair in pairs):
        return True
    above = [line for line in lines[: len(lines) // 2] if not re.match(r"\s*-?\d", line)]
    if above:
        return len(cells(above[-1], ",")) != 2
    first = [int(pair.partition(",")[0]) for pair in pairs]
    require(
        first == sorted(set(first)) or any(",-" in line for line in lines),
        f"is ambiguous: {pairs[0]!r} may be one number or two, so add a header row",
    )
    return False


def _decimal_mark(columns: list[tuple[str, ...]]) -> str:
    votes = 0
    for column in columns:
        commas = sum(cell.rfind(",") > cell.rfind(".") for cell in column)
        points = sum(cell.rfind(".") > cell.rfind(",") for cell in column)
        # Beside whole numbers such as 870, the mark in 1,204 groups thousands.
        grouped = commas + points < len(column) and all(map(_GROUPED.fullmatch, column))
        votes += points - commas if grouped else commas - points
    return "," if votes > 0 else "."


def _first_data_line(lines: list[str], delimiter: str, numbers: tuple[int, ...]) -> int:
    """The first of three rows of numbers in a row, which a title's stray numbers are not."""
    run: list[int] = []
    for at, line in enumerate(lines):
        row = cells(line, delimiter)
        if any(row):
            fits = len(row) > numbers[-1] and _are_samples([row[n] for n in numbers if row[n]])
            run = [*run, at] if fits else []
        if len(run) == 3:
            break
    require(run, "holds no columns of numbers")
    return run[0] + _numbers_the_columns(lines[run[0] :], delimiter, numbers)


def _are_samples(values: list[str]) -> bool:
    """No title starts with a fraction, so such a row is data even if the rest of it is spoiled."""
    if values and _NUMBER.fullmatch(values[0]) and not _INTEGER.fullmatch(values[0]):
        return True
    return bool(values) and all(_NUMBER.fullmatch(x) or _NO_VALUE.fullmatch(x) for x in values)


def _numbers_the_columns(lines: list[str], delimiter: str, numbers: tuple[int, ...]) -> bool:
    """Whether the first row is a header of 0, 1, 2, as pandas writes for an array."""
    first = cells(lines[0], delimiter)
    given = [first[n] for n in numbers if first[n]]
    if given not in ([str(n + start) for n in range(len(given))] for start in (0, 1)):
        return False
    rest = (cells(line, delimiter)[numbers[-1] :] for line in lines[1:])
    return not first[numbers[0]] or not any(_INTEGER.fullmatch(row[0]) for row in rest if row)


def _names(above: list[list[str]], width: int, numbers: tuple[int, ...]) -> tuple[str, ...]:
    """Headings as `name [unit]`, from the nearest rows above the data that have one a column."""
    names = units = [""] * len(numbers)
    for row in [row for row in reversed(above) if any(row)][:4]:
        if len(row) == width - 1 and numbers[-1] == width - 1 > 1:  # R leaves out the index's
            row = ["", *row]
        if len(row) <= numbers[-1] or any(row[width + 1 :]):
            continue
        texts = [row[n] for n in numbers]
        filled = [text for text in texts if text]
        known = [text for text in filled if headings.unit_named(text) is not None]
        if len(known) > len(filled) / 2 and not any(units):
            units = [headings.unit_named(text) or "" for text in texts]
        elif (
            filled
            and all(texts[1:])
            and not any(re.fullmatch(r"[-\d.,:/ T]{3,}|.*[:=]", text) for text in filled)
        ):
            names = ["" if text.isdecimal() else text for text in texts]
            break
    return tuple(map(headings.joined, names, units))
