"""The encoded table, and what a preprocessor of it must do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np

Axis = Literal["latitude", "longitude", "time"]
Aside = Literal["benchmark", "last_value", "last_season", "smoothing", "unit", "steps", "maturity", "place"]
"""A ready estimate; or, in a series, the size of a usual miss, the periods since the cut-off, and how much past
there was at the cut-off, where 1 is enough for the smoothing to have settled. A row's `place` is its time or its
entity, which only a model without the past takes as an input."""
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
    dates_the_row: bool = False
    past: Literal["of_the_target", "change", "change_in_units"] | None = None
    """What it takes from earlier rows. A change is its column's value less an earlier one."""
    aside: Aside | None = None
    """What it is, if it is no model's input. Such features come last."""


class Footing(NamedTuple):
    """In a series, models learn by how many units each row's target lies from its base."""

    base: np.ndarray
    unit: np.ndarray


def aside_of(features: Sequence[Feature], X: np.ndarray, name: Aside) -> np.ndarray | None:
    return next((X[:, place] for place, feature in enumerate(features) if feature.aside == name), None)


def footing_of(features: Sequence[Feature], X: np.ndarray) -> Footing | None:
    base, unit = aside_of(features, X, "smoothing"), aside_of(features, X, "unit")
    return None if base is None or unit is None else Footing(base, unit)


@dataclass(frozen=True)
class Rows:
    """Encoded rows with their encoded targets."""

    X: np.ndarray
    y: np.ndarray
    features: tuple[Feature, ...]
    rehearsals: np.ndarray | None = None
    """(rows, versions, features). In a series: each row as of other cut-offs, from which models learn."""

    def take(self, positions: np.ndarray) -> "Rows":
        rehearsals = None if self.rehearsals is None else self.rehearsals[positions]
        return Rows(self.X[positions], self.y[positions], self.features, rehearsals)

    def only(self, places: slice | list[int]) -> "Rows":
        """Without the rehearsals."""
        features = self.features[places] if isinstance(places, slice) else tuple(self.features[at] for at in places)
        return Rows(self.X[:, places], self.y, features)

    def without(self, columns: Sequence[str]) -> "Rows":
        kept = [place for place, feature in enumerate(self.features) if feature.column not in columns]
        rehearsals = None if self.rehearsals is None else self.rehearsals[..., kept]
        return Rows(self.X[:, kept], self.y, tuple(self.features[place] for place in kept), rehearsals)

    def to_learn_from(self) -> "Rows":
        """What a model would learn from a series' first periods does not hold later. At most half the cases go."""
        if self.rehearsals is None:
            return self
        _, versions, width = self.rehearsals.shape
        cases = Rows(self.rehearsals.reshape(-1, width), self.y.repeat(versions), self.features)
        maturity = cases.aside("maturity")
        return cases.take(np.flatnonzero(maturity >= min(1, np.median(maturity))))

    def aside(self, name: Aside) -> np.ndarray:
        values = aside_of(self.features, self.X, name)
        assert values is not None
        return values

    @property
    def asides(self) -> list[Aside]:
        return [feature.aside for feature in self.features if feature.aside]

    @property
    def are_a_series(self) -> bool:
        return "smoothing" in self.asides

    @property
    def places_without_the_past(self) -> list[int]:
        return [place for place, one in enumerate(self.features) if not one.past and one.aside in (None, "place")]

    @property
    def input_places(self) -> slice:
        return slice(len(self.features) - len(self.asides))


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
