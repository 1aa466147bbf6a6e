"""predictions.csv."""

import re

import pandas as pd

# A spreadsheet would run a cell that starts like this, unless it is a plain number.
_FORMULA = re.compile(r"[=+\-@\t\r](?![\d.]+$)")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def predictions_csv(labels: pd.Series, predictions: pd.DataFrame) -> bytes:
    name = f"{labels.name} (identifier)" if labels.name in predictions else labels.name
    table = predictions.reset_index(drop=True)
    table.insert(0, _as_text(name), [_as_text(label) for label in labels.tolist()])
    text: str = table.to_csv(index=False, lineterminator="\n")
    return text.encode()
