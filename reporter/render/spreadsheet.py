"""predictions.csv."""

import codecs
import re

import pandas as pd

from reporter.table.numbers import number_text

# A spreadsheet would run a cell that starts like this, unless it is a plain number.
_FORMULA = re.compile(r"[=+\-@\t\r](?![\d.]+$)")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def as_typed(labels: pd.DataFrame) -> pd.DataFrame:
    """With years and other whole numbers free of decimals."""
    numbers = labels.select_dtypes("float")
    return labels.assign(**{name: column.map(number_text, na_action="ignore") for name, column in numbers.items()})


def predictions_csv(labels: pd.DataFrame, predictions: pd.DataFrame, is_first_piece: bool = True) -> bytes:
    """The file starts with a byte order mark, without which Excel takes it for the machine's own code page."""
    # Without a ".0", and several times as fast as pandas' own `float_format`.
    numbers = {
        name: [f"{value:.15g}" for value in column.tolist()]
        for name, column in predictions.select_dtypes("float").items()
    }
    table = predictions.reset_index(drop=True).assign(**numbers)
    for name in table.columns.difference(list(numbers)):  # the names of classes and of columns are the user's text
        table[name] = table[name].map({text: _as_text(text) for text in table[name].unique()})
    for place, (name, column) in enumerate(labels.items()):
        heading = f"{name} (identifier)" if name in predictions else name
        table.insert(place, _as_text(heading), [_as_text(label) for label in column.tolist()])
    text: str = table.to_csv(index=False, header=is_first_piece, lineterminator="\n")
    return (codecs.BOM_UTF8 if is_first_piece else b"") + text.encode()
