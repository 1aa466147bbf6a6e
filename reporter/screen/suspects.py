"""What the screen examines: the numbers that the models would get from each column."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from reporter.study.resolve import Resolved
from reporter.study.schema import ColumnSettings, Role, Study
from reporter.table.types import Spelling

# The role that a dropped column would have had, by the kind of its dtype. Any other is categorical.
_NATURAL_ROLES: dict[str, Role] = {"f": "numeric", "M": "date"}


@dataclass(frozen=True)
class Suspect:
    """One feature's values. A column of text gives several."""

    column: str
    values: np.ndarray
    kind: Literal["amount", "label"]


ToSuspects = Callable[[pd.DataFrame, Study, Mapping[str, Spelling]], list[Suspect]]
"""Turns typed rows into suspects. That is the encoder's work, which the pipeline hands in from the next stage."""


@dataclass(frozen=True)
class Lineup:
    """The suspects and the target, on the same rows."""

    y: np.ndarray
    amounts: np.ndarray
    """One column per suspect that is an amount."""
    columns: np.ndarray
    """For each of those, the name of the table's column."""
    labels: list[Suspect]
    times: frozenset[str]
    """The columns that tell the time. A target that grows with them is a trend, and no leak."""
    percentages: frozenset[str]
    in_time_order: bool


def line_up(resolved: Resolved, rows: np.ndarray, columns: list[str], to_suspects: ToSuspects) -> Lineup:
    study, spellings = resolved.study, resolved.table.spellings
    frame = resolved.frame.iloc[rows]
    as_inputs = study.replacing(columns={name: _as_input(study.columns[name], frame[name]) for name in columns})
    suspects = to_suspects(frame, as_inputs, spellings)
    amounts = [suspect for suspect in suspects if suspect.kind == "amount"]
    matrix = np.array([suspect.values for suspect in amounts]).reshape(len(amounts), len(rows)).T
    times = [*as_inputs.with_role("date"), study.split.time]
    return Lineup(
        y=frame[study.target.name].to_numpy(),
        amounts=matrix,
        columns=np.array([suspect.column for suspect in amounts], dtype=object),
        labels=[suspect for suspect in suspects if suspect.kind == "label"],
        times=frozenset(filter(None, times)),
        percentages=frozenset(name for name in columns if spellings[name].unit == "%" or "%" in name),
        in_time_order=study.split.method == "time",
    )


def _as_input(settings: ColumnSettings, column: pd.Series) -> ColumnSettings:
    if settings.role != "dropped":
        return settings
    return settings.replacing(role=_NATURAL_ROLES.get(column.dtype.kind, "categorical"))
