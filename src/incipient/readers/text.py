"""Delimited text: a sample a row, parsed by Arrow, and a block at a time where it is long."""

import codecs
import json
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from incipient.errors import require
from incipient.readers.dialect import CLOCK, Dialect, cells, sniff
from incipient.readers.source import Columns, Source, require_loadable

_WHOLE_BYTES = 2**22  # a file up to this size is parsed at once
_BLOCK_BYTES = 2**16
_HEAD_BYTES, _HEAD_LINES = 2**18, 240
_SIGNS = rb"[-+\d.,;\t\r eE]"
_PLAIN_ROW = rb"(?=%s{0,2000}?(?:\b0\.|\.(?!\d{3}\b)))%s{1,2000}\n" % (_SIGNS, _SIGNS)
_PLAIN_START = re.compile(rb"([^\n]{0,2000}\n)??((?:%s){8})" % _PLAIN_ROW)
_ACCOUNTING_NEGATIVE = re.compile(r"^\((.+)\)$|^(.+)-$")
_FILLER = b' \t\r,;|"'  # a line of nothing else is blank
_NEWLINE, _SPACE = b"\n "


def open_source(path: Path, *, alone: bool) -> Source:
    size = path.stat().st_size
    with path.open("rb") as file:
        data = file.read(_WHOLE_BYTES if size > _WHOLE_BYTES else -1)
    # Blocks are found by their line feeds, so other encodings and line ends are read whole.
    if size > _WHOLE_BYTES and json.detect_encoding(data).startswith("utf-8") and b"\n" in data:
        return _indexed(path, *_layout(data))
    require_loadable(size)
    return from_bytes(path.read_bytes() if size > _WHOLE_BYTES else data)


def decoded(data: bytes) -> str:
    """Text in UTF-8, or in UTF-16 as a spreadsheet's "Unicode text" is."""
    return data.decode(json.detect_encoding(data), errors="replace")


def from_bytes(data: bytes) -> Source:
    if not json.detect_encoding(data).startswith("utf-8"):
        data = decoded(data).encode()
    if b"\n" not in data[:_HEAD_BYTES]:
        data = data.replace(b"\r", b"\n")
    dialect, start = _layout(data)
    columns = _parse(data[start:], dialect, last=True)
    return Source(_names(dialect), columns.shape[1], lambda a, b: columns[:, a:b], dialect.rate)


def _layout(data: bytes) -> tuple[Dialect, int]:
    """The dialect, and the byte at which the samples start."""
    mark = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    head = data[mark : mark + _HEAD_BYTES]
    if plain := _PLAIN_START.match(head):
        # After one line at most come rows with decimal points, of which only the shape matters.
        # With their values blanked, all files of a folder share one sniffing.
        sample = (plain[1] or b"") + re.sub(rb"[-+]?[\d.]+(?:[eE][-+]?\d+)?", b"0.5", plain[2])
    else:
        sample = b"\n".join(head.split(b"\n", _HEAD_LINES)[:_HEAD_LINES])
    dialect = _sniffed(sample)
    above = head.split(b"\n", dialect.skip)[: dialect.skip]
    # A first row of 0 may be pandas' header, but not if the data has such rows too.
    if len(above) == 1 and above[0].strip().isdigit() and b"\n%s\n" % above[0] in data:
        above = []
    return dialect, mark + sum(len(line) + 1 for line in above)


@lru_cache(maxsize=8)
def _sniffed(head: bytes) -> Dialect:
    require(b"\0" not in head[:1000], "is not text")
    return sniff(head.decode(errors="replace").split("\n"))


def _names(dialect: Dialect) -> tuple[str, ...]:
    return dialect.names if dialect.clock is None else (*dialect.names, "time [s]")


def _indexed(path: Path, dialect: Dialect, first_byte: int) -> Source:
    """Count the rows of each block now, and parse only those that a read needs."""
    offsets, rows = [first_byte], [0]
    with path.open("rb") as file:
        file.seek(first_byte)
        while block := file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES):
            ends = np.frombuffer(b"\n" + block.translate(None, _FILLER), np.uint8) == _NEWLINE
            offsets.append(file.tell())
            rows.append(rows[-1] + int(np.count_nonzero(ends[:-1] & ~ends[1:])))
    starts = np.array(rows)

    def read(start: int, stop: int, last: bool = False) -> Columns:
        first, end = np.searchsorted(starts, start, "right") - 1, np.searchsorted(starts, stop)
        with path.open("rb") as file:
            file.seek(offsets[first])
            columns = _parse(file.read(offsets[end] - offsets[first]), dialect, last=last)
        return columns[:, start - rows[first] : stop - rows[first]]

    tail = max(0, rows[-1] - _HEAD_LINES)
    length = tail + read(tail, rows[-1], last=True).shape[1]
    return Source(_names(dialect), length, read, dialect.rate)


def _parse(data: bytes, dialect: Dialect, *, last: bool) -> Columns:
    """A row for each line that is not blank, but for a footer if this is the file's `last` part."""
    try:
        columns = _parse_regular(data, dialect)
    except pa.ArrowInvalid:
        columns = _parse_irregular(data, dialect, last=last)
    if dialect.clock is not None:
        known = np.isfinite(columns[-1])
        columns[-1, known] = np.unwrap(columns[-1, known], period=86_400)  # past midnight
    return columns


def _parse_regular(data: bytes, dialect: Dialect) -> Columns:
    if dialect.delimiter == " ":
        data = _single_spaced(data)
    kinds = {str(n): pa.float64() for n in dialect.numbers}
    if dialect.clock is not None:
        kinds[str(dialect.clock)] = pa.string()
    table = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(
            use_threads=False,
            block_size=2**24,
            column_names=[str(n) for n in range(dialect.width)],
        ),
        csv.ParseOptions(delimiter=dialect.delimiter),
        csv.ConvertOptions(
            column_types=kinds,
            include_columns=list(kinds),
            decimal_point=dialect.decimal,
            null_values=[],
        ),
    )
    columns = np.empty((len(kinds), table.num_rows))
    for row, column in zip(columns, table.columns, strict=True):
        row[:] = _seconds(column) if column.type == pa.string() else _values(column)
    return columns


def _values(column: pa.ChunkedArray) -> Columns:
    # `to_numpy` would import pandas, which takes as long as parsing hundreds of files.
    return np.from_dlpack(column.chunk(0) if column.num_chunks == 1 else column.combine_chunks())


def _seconds(column: pa.ChunkedArray) -> Columns:
    from pyarrow import compute

    parts = compute.extract_regex(compute.replace_substring(column, ",", "."), CLOCK)
    if parts.null_count:
        raise pa.ArrowInvalid("a row has no time")
    hours, minutes, seconds = (_values(part.cast(pa.float64())) for part in parts.flatten())
    return 3600 * hours + 60 * minutes + seconds


def _single_spaced(data: bytes) -> bytes:
    """Columns that were aligned with spaces, as Arrow can split them."""
    codes = np.frombuffer(b"\n" + data.replace(b"\r", b"").replace(b"\t", b" ") + b"\n", np.uint8)
    padding = (codes[1:] == _SPACE) & (codes[:-1] <= _SPACE)
    return codes[1:][~padding].tobytes().replace(b" \n", b"\n")


def _parse_irregular(data: bytes, dialect: Dialect, *, last: bool) -> Columns:
    """Cell by cell. What is no number becomes NaN, which marks only its own snapshot."""
    grouping = "'\u00a0\u202f" + ("." if dialect.decimal == "," else ",")
    plain = str.maketrans({dialect.decimal: ".", "\u2212": "-", **dict.fromkeys(grouping, "")})
    # A mark that does not group three digits is a decimal mark in a file that mixes both.
    stray_mark = re.compile(rf"^[-+]?0?\{grouping[-1]}|\{grouping[-1]}(?!\d{{3}}(\D|$))")
    lines = [line for line in data.split(b"\n") if line.strip(_FILLER)]
    columns = np.full((len(_names(dialect)), len(lines)), np.nan)
    end = 0
    for at, line in enumerate(lines):
        row = cells(line.decode(errors="replace").replace("\r", ""), dialect.delimiter)
        if any(row[dialect.width :]) and dialect.delimiter == ",":
            continue  # an unquoted comma has moved the cells
        read = 0
        for column, n in enumerate(dialect.numbers):
            with suppress(ValueError, IndexError):
                cell = _ACCOUNTING_NEGATIVE.sub(r"-\1\2", row[n])
                spelled = (
                    cell.replace(",", ".") if stray_mark.search(cell) else cell.translate(plain)
                )
                columns[column, at] = float(spelled)
                read += 1
        if dialect.clock is not None and (
            time := re.search(CLOCK, "\t".join(row[dialect.clock :]))
        ):
            seconds = float(time["s"].replace(",", "."))
            columns[-1, at] = 3600 * int(time["h"]) + 60 * int(time["m"]) + seconds
            read += 1
        end = at + 1 if read == len(columns) else end
    return columns[:, :end] if last else columns
