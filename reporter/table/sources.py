"""Hands each kind of file to its reader."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from reporter.errors import InputError, existing_file
from reporter.table import frames, workbook
from reporter.table.delimited import read_delimited
from reporter.table.files import TableFile, unpacked
from reporter.table.header import EMPTY_FILE
from reporter.table.text import SAVE_AS
from reporter.table.types import Grid, ReadOptions, Source

PARQUET = (".parquet", ".pq")
_READERS = {
    **dict.fromkeys(workbook.SUFFIXES, workbook.read_workbook),
    **dict.fromkeys(PARQUET, frames.read_parquet),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), frames.read_json_lines),
    ".dta": frames.read_stata,
}
_OTHER_FORMATS = {
    "an SPSS file": ".sav .zsav .por",
    "a SAS file": ".sas7bdat .xpt",
    "an R file": ".rds .rda .rdata",
    "a Feather file": ".feather .arrow",
    "a MATLAB file": ".mat",
    "an HDF5 or NetCDF file": ".h5 .hdf5 .nc",
    "a NumPy file": ".npy .npz",
    "a Python pickle": ".pkl .pickle",
    "an ARFF file": ".arff",
    "a Numbers file": ".numbers",
    "an Access database": ".mdb .accdb",
    "a SQLite database": ".db .sqlite .sqlite3",
    "a dBase file": ".dbf",
    "a Word document": ".doc .docx",
    "a PDF": ".pdf",
    "an XML file": ".xml",
    "an HTML page": ".htm .html",
    "a tar, 7z or RAR archive": ".tar .tgz .7z .rar",
}


def read_grid(source: Source, options: ReadOptions) -> Grid:
    if isinstance(source, pd.DataFrame):
        return frames.read_frame(source, options)
    with naming_the_file(source):
        return read_file(unpacked(source), options)


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    existing_file(path)
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror or error}). Check its permissions.") from error


def read_file(file: TableFile, options: ReadOptions) -> Grid:
    if not file.size:
        raise InputError(EMPTY_FILE)
    if name := _other_format(file):
        raise InputError(f"This is {name}, and not a table that can be read. {SAVE_AS}")
    return _READERS.get(file.suffix, read_delimited)(file, options)


def is_delimited(file: TableFile) -> bool:
    return file.suffix not in _READERS and not _other_format(file)


def _other_format(file: TableFile) -> str | None:
    return next((name for name, suffixes in _OTHER_FORMATS.items() if file.suffix in suffixes.split()), None)
