"""Excel and OpenDocument workbooks. A sheet becomes text, so that both are laid out by one rule."""

import zipfile
from contextlib import suppress
from pathlib import Path

from python_calamine import CalamineWorkbook

from incipient.errors import IncipientError, require
from incipient.readers import text
from incipient.readers.source import MIN_LENGTH, Source, require_loadable


def open_source(path: Path, *, alone: bool) -> Source:
    tables = {}
    for name, sheet in sheets(path).items():
        with suppress(IncipientError):  # a sheet of notes
            tables[name] = text.from_bytes(sheet.encode())
    tables = {name: table for name, table in tables.items() if table.length >= MIN_LENGTH}
    require(tables, f"has no sheet with {MIN_LENGTH} or more rows of numbers")
    require(len(tables) == 1, f"has samples on several sheets ({', '.join(tables)}): keep one")
    return tables.popitem()[1]


def sheets(path: Path) -> dict[str, str]:
    """Each sheet as tab-separated text."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            require_loadable(sum(member.file_size for member in archive.infolist()))
    texts = {}
    with CalamineWorkbook.from_path(path) as book:
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            texts[name] = "\n".join("\t".join(map(_cell, row)) for row in rows)
    return texts


def _cell(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return " ".join(str(value).split())
