"""Sources whose cells already have types: DataFrames, and Parquet, Stata and JSON Lines files."""

import json
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from reporter.errors import InputError
from reporter.table import limits
from reporter.table.cells import cell_text
from reporter.table.files import TableFile
from reporter.table.header import Header
from reporter.table.layout import make_grid
from reporter.table.notes import Note
from reporter.table.records import lines_of
from reporter.table.sheet_cells import with_dates_as_typed
from reporter.table.text import SAVE_AS, as_utf8
from reporter.table.types import Grid, ReadOptions

# Stata's labels can name a few values of an amount, such as 89 for "89 or older".
_NUMBERS_AND_LABELS = ("mixed", "mixed-integer")


def read_frame(frame: pd.DataFrame, options: ReadOptions, source: str = "a DataFrame") -> Grid:
    limits.check_shape(*frame.shape)
    cells, header = frame_cells(frame)
    return with_dates_as_typed(make_grid(cells, header, options, [Note(f"Read from {source}")]), options)


def frame_cells(frame: pd.DataFrame) -> tuple[pd.DataFrame, Header]:
    """The cells, with rows numbered from 1, and the header. An index with a name, or of time, is a column."""
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    kept = [place for place, level in enumerate(levels) if _is_a_column(level, frame.columns)]
    if kept:
        frame = frame.reset_index(level=kept, allow_duplicates=True)
    stacks = [tuple(map(cell_text, name)) if isinstance(name, tuple) else (cell_text(name),) for name in frame.columns]
    header = Header(
        names=[" ".join(filter(None, stack)) for stack in stacks],
        headings=[stack if len(stack) > 1 else () for stack in stacks],
    )
    cells = frame.set_axis(pd.RangeIndex(1, len(frame) + 1)).set_axis(range(len(stacks)), axis=1)
    for place, kind in cells.dtypes.items():
        if not isinstance(kind, np.dtype) or kind.kind == "O":
            cells[place] = _in_plain_types(cells[place])
    return cells, header


def _is_a_column(level: pd.Index, columns: pd.Index) -> bool:
    if level.name is not None:
        return level.name not in columns
    return isinstance(level, pd.PeriodIndex) or level.dtype.kind == "M" or level.inferred_type == "date"


def _in_plain_types(column: pd.Series) -> pd.Series:
    """A period as its first moment, Arrow's types as numpy's, and lists and the like as text."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if isinstance(column.dtype, pd.ArrowDtype):
        column = column.array.__arrow_array__().to_pandas().set_axis(column.index)
    if column.dtype == object and pd.api.types.infer_dtype(column) in ("mixed", "mixed-integer", "unknown-array"):
        return column.map(lambda cell: cell if pd.api.types.is_hashable(cell) else str(cell))
    return column


def read_parquet(file: TableFile, options: ReadOptions) -> Grid:
    with _open_parquet(file) as content:
        frame = _to_pandas(content.read(use_threads=False))
    return read_frame(frame, options, "a Parquet file")


def parquet_in_pieces(file: TableFile, options: ReadOptions, rows: int) -> Iterator[Grid]:
    with _open_parquet(file) as content:
        fits_one_piece = content.metadata.num_rows <= rows
        batches = [content.read(use_threads=False)] if fits_one_piece else content.iter_batches(rows, use_threads=False)
        counter, rows_before = _named_counter(content), 0
        for batch in batches:
            frame = _to_pandas(batch)
            if counter is not None:
                frame.index = counter[rows_before : rows_before + len(frame)]
            grid = read_frame(frame, options, "a Parquet file")
            yield replace(grid, cells=grid.cells.set_axis(grid.cells.index + rows_before))
            rows_before += batch.num_rows


def _named_counter(content: Any) -> pd.RangeIndex | None:
    """pandas stores such an index only by its ends, and pyarrow restores it only for the whole table."""
    for index in (content.schema_arrow.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index["name"] is not None:
            counter = pd.RangeIndex(index["start"], index["stop"], index["step"], name=index["name"])
            return counter if len(counter) == content.metadata.num_rows else None
    return None


@contextmanager
def _open_parquet(file: TableFile) -> Iterator[Any]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError as error:
        raise InputError(
            "Parquet files need the `parquet` extra. Run `pip install pyarrow`, or save the table as CSV."
        ) from error
    try:
        with file.open() as stream, parquet.ParquetFile(stream) as content:
            metadata = content.metadata
            limits.check_shape(metadata.num_rows, metadata.num_columns)
            unpacked = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
            limits.check_size(unpacked, file.size)
            yield content
    except pyarrow.ArrowException as error:
        raise InputError(f"The file is not valid Parquet ({error}). Save it again.") from error


def _to_pandas(table: Any) -> pd.DataFrame:
    """pandas notes each column's type in the file, and cannot read its own note of a list's."""
    import pyarrow

    def keep_nested(kind: Any) -> pd.ArrowDtype | None:
        return pd.ArrowDtype(kind) if pyarrow.types.is_nested(kind) else None

    return table.to_pandas(use_threads=False, types_mapper=keep_nested)


def read_stata(file: TableFile, options: ReadOptions) -> Grid:
    try:
        with file.open() as stream, warnings.catch_warnings(action="ignore"):
            # Stata orders all labels by their codes, which says nothing of regions or colours.
            frame = pd.read_stata(stream, order_categoricals=False)
    except (ValueError, struct.error, EOFError, KeyError, OverflowError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"The file is not a Stata file that can be read ({cause}). {SAVE_AS}") from error
    for name, column in frame.items():
        if column.dtype == np.float32:  # Stata's usual type, in which 0.1 is 0.100000001
            frame[name] = column.to_numpy().astype(str).astype(float)
        elif column.dtype == "category" and column.cat.categories.inferred_type in _NUMBERS_AND_LABELS:
            frame[name] = column.astype(object)
    return read_frame(frame, options, "a Stata file")


def read_json_lines(file: TableFile, options: ReadOptions) -> Grid:
    data, _ = as_utf8(file.read(), options.encoding)
    rows = [_json_row(line, number) for number, line in enumerate(lines_of(data), 1) if line.strip()]
    limits.check_shape(len(rows), len({key for row in rows for key in row}))
    return read_frame(pd.json_normalize(rows), options, "a JSON Lines file")


def _json_row(line: str, number: int) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise InputError(
            f"The file is not a table in JSON Lines, which has one whole object on each line: see line {number:,}. "
            f"Other JSON is not read. {SAVE_AS}"
        )
    return row
