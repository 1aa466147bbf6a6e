"""Sources whose cells already have types: DataFrames and Parquet files."""

from pathlib import Path

import pandas as pd

from reporter.errors import InputError
from reporter.table import limits
from reporter.table.cells import cell_text
from reporter.table.layout import make_grid
from reporter.table.types import Grid, Note, ReadOptions

PARQUET_SUFFIXES = {".parquet", ".pq"}


def frame_cells(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The cells, with rows numbered from 1, and the header. An index with a name, or of dates, is a column."""
    if (
        any(name is not None and name not in frame.columns for name in frame.index.names)
        or frame.index.dtype.kind == "M"
    ):
        frame = frame.reset_index(allow_duplicates=True)
    header = [" ".join(map(cell_text, name if isinstance(name, tuple) else [name])).strip() for name in frame.columns]
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), header


def read_frame(frame: pd.DataFrame, options: ReadOptions, source: str = "a DataFrame") -> Grid:
    limits.check_shape(*frame.shape)
    return make_grid(*frame_cells(frame), options, [Note(f"Read from {source}")])


def read_parquet(path: Path, options: ReadOptions) -> Grid:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError as error:
        raise InputError(
            "Parquet files need the `parquet` extra. Run `pip install pyarrow`, or save the table as CSV."
        ) from error
    try:
        with parquet.ParquetFile(path) as file:
            metadata = file.metadata
            limits.check_shape(metadata.num_rows, metadata.num_columns)
            unpacked = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
            limits.check_size(unpacked, path.stat().st_size)
            frame = file.read(use_threads=False).to_pandas(use_threads=False)
    except pyarrow.ArrowException as error:
        raise InputError(f"The file is not valid Parquet ({error}). Save it again.") from error
    return read_frame(frame, options, "a Parquet file")
