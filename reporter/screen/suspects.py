"""What the screen examines: the numbers that the models would get from each column."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd

from reporter.correlation import correlations_with
from reporter.study.resolve import Resolved
from reporter.study.schema import ColumnSettings, Role, Study
from reporter.table.types import Spelling

# The role that a dropped column would have had, by the kind of its dtype. Any other is categorical.
_NATURAL_ROLES: dict[str, Role] = {"f": "numeric", "M": "date"}
# A target with this rank correlation with the time hardly ever turns back.
STEADY_TREND = 0.995


@dataclass(frozen=True)
class Suspect:
    """One feature's values. A column of text gives several."""

    column: str
    values: np.ndarray
    kind: Literal["amount", "label"]

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows])


ToSuspects = Callable[[pd.DataFrame, Study, Mapping[str, Spelling]], list[Suspect]]
"""Turns typed rows into suspects. That is the encoder's work, which the pipeline hands in from the next stage."""


@dataclass(frozen=True)
class Lineup:
    """The suspects and the target, on the same rows."""

    y: np.ndarray
    suspects: list[Suspect]
    gaps: dict[str, np.ndarray]
    """By column, a mask of its empty cells."""
    numbers: frozenset[str]
    """The columns whose zeros are amounts, and not the first grade or an absent word."""
    times: frozenset[str]
    """The columns that tell the time, or a panel's entity. A target that grows with them is a trend, and no leak."""
    percentages: frozenset[str]
    in_time_order: bool

    @cached_property
    def labels(self) -> list[Suspect]:
        return [suspect for suspect in self.suspects if suspect.kind == "label"]

    @cached_property
    def first_features(self) -> dict[str, Suspect]:
        """By column: a date's trend, say, and not its weekday."""
        return {suspect.column: suspect for suspect in reversed(self.suspects)}

    @cached_property
    def amounts(self) -> np.ndarray:
        """One column per suspect that is an amount."""
        values = [suspect.values for suspect in self.suspects if suspect.kind == "amount"]
        return np.array(values).reshape(len(values), len(self.y)).T

    @cached_property
    def columns(self) -> np.ndarray:
        """For each amount, the name of the table's column."""
        return np.array([suspect.column for suspect in self.suspects if suspect.kind == "amount"], dtype=object)

    @cached_property
    def linear(self) -> np.ndarray:
        """Each amount's correlation with the target."""
        return correlations_with(self.amounts, self.y)

    @cached_property
    def ranked(self) -> np.ndarray:
        return correlations_with(pd.DataFrame(self.amounts).rank().to_numpy(), pd.Series(self.y).rank().to_numpy())

    @cached_property
    def closeness(self) -> np.ndarray:
        return np.maximum(np.abs(self.linear), np.abs(self.ranked))

    @cached_property
    def only_trends(self) -> bool:
        """Whatever tells the time sorts a target that only ever moves one way."""
        moves_one_way = self.in_time_order and len(np.unique(np.sign(np.diff(self.y)))) == 1
        with_times = self.ranked[[name in self.times for name in self.columns]]
        return bool(moves_one_way or (np.abs(with_times) >= STEADY_TREND).any())


def line_up(resolved: Resolved, rows: np.ndarray, columns: list[str], to_suspects: ToSuspects) -> Lineup:
    study, spellings = resolved.study, resolved.table.spellings
    frame = resolved.frame.iloc[rows]
    as_inputs = study.replacing(columns={name: _as_input(study.columns[name], frame[name]) for name in columns})
    times = [*as_inputs.with_role("date"), study.split.time, *resolved.series_columns]
    return Lineup(
        y=resolved.target_numbers[rows],
        suspects=to_suspects(frame, as_inputs, spellings),
        gaps={name: frame[name].isna().to_numpy() for name in columns},
        numbers=frozenset(as_inputs.with_role("numeric")),
        times=frozenset(filter(None, times)),
        percentages=frozenset(name for name in columns if spellings[name].unit == "%" or "%" in name),
        in_time_order=study.split.method == "time",
    )


def _as_input(settings: ColumnSettings, column: pd.Series) -> ColumnSettings:
    if settings.role != "dropped":
        return settings
    return settings.replacing(role=_NATURAL_ROLES.get(column.dtype.kind, "categorical"))
