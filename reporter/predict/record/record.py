"""Where a model comes from, what it promised, which rows it saw, and how its inputs were spread."""

from dataclasses import dataclass

import numpy as np

from reporter.predict.record.fingerprints import SeenRows
from reporter.predict.record.luck import Luck
from reporter.predict.record.profiles import InputProfile


@dataclass(frozen=True, kw_only=True)
class Origin:
    date: str
    label: str | None
    version: str
    identity: str
    release: str
    model: str
    """The chosen model's label."""
    rows: int


@dataclass(frozen=True, kw_only=True)
class Promise:
    """Page one's figures, and how far new rows can stray from them by luck."""

    scores: dict[str, float | None]
    bounds: tuple[float, float]
    """The 95% interval of the average miss."""
    bias: float
    is_useful: bool
    known: float | None
    new: float | None
    """The average miss for each kind of entity, where page one tells them apart."""
    reach: float
    """In a series, the mean widening of page one's forecasts by their distance from the cut-off. Otherwise 1."""
    misses: Luck
    errors: Luck
    """Both in units of the average miss."""
    holds: Luck | None
    """Of a range holding its true value."""
    hits: float | None = None
    """Page one's figure for classes."""


@dataclass(frozen=True, kw_only=True)
class Record:
    origin: Origin
    promise: Promise
    seen: SeenRows
    inputs: list[InputProfile]
    rows_per_level: dict[str, np.ndarray]
    """By column, in the order of its feature's levels. It tells which of them may be named."""
