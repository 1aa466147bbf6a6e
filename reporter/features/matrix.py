"""The encoded table, and what a preprocessor of it must do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

Axis = Literal["latitude", "longitude", "time"]
# The code of a level that the training rows did not have.
UNSEEN = -1
# Rows are prepared in blocks of this many cells (32 MB), so that no dense one-hot matrix holds a large table.
BLOCK_CELLS = 4_000_000


@dataclass(frozen=True)
class Feature:
    """One column of the matrix. A `level` is a position in `levels`, or UNSEEN; the other kinds are NaN if missing."""

    name: str
    column: str
    kind: Literal["number", "grade", "level"]
    levels: tuple[str, ...] = ()
    extra: bool = False
    """Left out of plain ridge, whose coefficients the report lists."""
    axis: Axis | None = None
    is_rule: bool = False
    """An estimate to compare with, and no model's input. Such features come last."""


@dataclass(frozen=True)
class Rows:
    """Encoded rows with their encoded targets."""

    X: np.ndarray
    y: np.ndarray
    features: tuple[Feature, ...]

    def take(self, positions: np.ndarray) -> "Rows":
        return Rows(self.X[positions], self.y[positions], self.features)

    def only(self, places: slice) -> "Rows":
        return Rows(self.X[:, places], self.y, self.features[places])

    def without(self, columns: Sequence[str]) -> "Rows":
        kept = [place for place, feature in enumerate(self.features) if feature.column not in columns]
        return Rows(self.X[:, kept], self.y, tuple(self.features[place] for place in kept))

    @property
    def input_places(self) -> slice:
        return slice(sum(not feature.is_rule for feature in self.features))

    @property
    def rule_places(self) -> slice:
        return slice(self.input_places.stop, None)


class Preprocessor(Protocol):
    """Turns encoded rows into the inputs of one kind of model. Making one fits it, to one fold's training rows."""

    width: int

    def __init__(self, rows: Rows) -> None: ...

    def transform(self, X: np.ndarray) -> np.ndarray:
        """For rows that it was not fitted to."""

    def transform_training(self, X: np.ndarray) -> np.ndarray:
        """For the very rows that it was fitted to, none of which may be handed its own target."""


def places_of_levels(features: Sequence[Feature]) -> list[int]:
    return [place for place, feature in enumerate(features) if feature.kind == "level"]


def places_of_amounts(features: Sequence[Feature]) -> list[int]:
    return [place for place, feature in enumerate(features) if feature.kind != "level"]


def slots(codes: np.ndarray) -> np.ndarray:
    """Level codes as array indices: slot 0 is for an unseen level."""
    return codes.astype(int) - UNSEEN


def slices_of(rows: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, rows, size))


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices of the rows, each small enough to be held at this width."""
    return slices_of(rows, max(BLOCK_CELLS // max(width, 1), 1))


def fits_one_block(rows: int, width: int) -> bool:
    return rows * width <= BLOCK_CELLS
