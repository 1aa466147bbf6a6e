"""The version of a table."""

import hashlib
import json

import numpy as np
import pandas as pd


def data_version(frame: pd.DataFrame) -> str:
    """SHA-256 of the names and typed values, which the file's format and line ends do not touch."""
    digest = hashlib.sha256()
    for name, column in frame.items():
        levels = column.cat.categories.tolist() if column.dtype == "category" else None
        digest.update(json.dumps([name, len(column), levels]).encode())
        if levels is not None:
            digest.update(column.cat.codes.to_numpy().astype("<i4"))
        elif column.dtype.kind == "M":
            digest.update(column.to_numpy().astype("<i8"))
        else:
            values = column.to_numpy() + 0.0  # -0.0 becomes 0.0
            values[np.isnan(values)] = np.nan  # NaN has many bit patterns
            digest.update(values.astype("<f8", copy=False))
    return digest.hexdigest()


def with_test_rows(version: str, count: int) -> str:
    """The version of a table whose last rows were given as its test rows."""
    return hashlib.sha256(f"{version}, of which {count} are test rows".encode()).hexdigest()
