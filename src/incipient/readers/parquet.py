"""Parquet: a sample a row, read a row group at a time."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet, types

from incipient.readers.source import Columns, Source, blockwise, require_loadable


def open_source(path: Path, *, alone: bool) -> Source:
    metadata = parquet.read_metadata(path)
    fields = [field for field in metadata.schema.to_arrow_schema() if _is_numeric(field.type)]
    sizes = [metadata.row_group(group).num_rows for group in range(metadata.num_row_groups)]
    require_loadable(8 * len(fields) * max(sizes, default=0))

    def load(group: int) -> Columns:
        with parquet.ParquetFile(path, metadata=metadata) as file:
            table = file.read_row_group(group, [field.name for field in fields], use_threads=False)
        return np.stack([_numbers(column) for column in table.columns])

    names = ("time [s]" if types.is_temporal(field.type) else field.name for field in fields)
    return Source(tuple(names), sum(sizes), blockwise(sizes, load))


def _is_numeric(kind: pa.DataType) -> bool:
    tests = (types.is_floating, types.is_integer, types.is_timestamp, types.is_duration)
    return any(test(kind) for test in tests)


def _numbers(column: pa.ChunkedArray) -> Columns:
    values = column.to_numpy()
    if types.is_timestamp(column.type):
        values = values - np.datetime64(0, "s")
    return values / np.timedelta64(1, "s") if types.is_temporal(column.type) else values
