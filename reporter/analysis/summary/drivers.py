"""What drives the estimate."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

import numpy as np

from reporter.analysis.results.root import Results
from reporter.analysis.results.selected import Importance, Shape
from reporter.analysis.summary.shared import Bar, make_bars

MOST_BARS = 12
# A shape rises or falls if the change from end to end is this share of its whole span.
STEADY_SHARE = 0.8
# It is curved if it strays from a straight line over this share of its span.
CURVED_SHARE = 0.35

Course = Literal["levels", "rises", "falls", "wavers"]


@dataclass(frozen=True, kw_only=True)
class ShapeSummary:
    shape: Shape
    course: Course
    size: float
    """From end to end where it rises or falls, and otherwise from lowest to highest."""
    is_curved: bool = False
    bars: Sequence[Bar] = ()
    """For levels, on a scale that all charts of levels share."""


@dataclass(frozen=True, kw_only=True)
class DriversSummary:
    leader: Importance | None
    """None if the largest rise could be chance."""
    bars: list[tuple[Importance, Bar]]
    sets: list[Importance]
    """Those of the bars that stand for several columns."""
    measured_all: bool
    shapes: list[ShapeSummary]


def clear_leaders(importance: list[Importance]) -> list[Importance]:
    """Up to the first that could be chance. One that is named after it would pass for more than it is."""
    return list(takewhile(lambda one: one.is_clear, importance))


def summarise_drivers(results: Results) -> DriversSummary:
    drivers = results.drivers
    helpful = clear_leaders(drivers.importance)
    of_a_series = results.series.columns if results.series else []
    inputs = [column for column in results.columns if column.is_used and column.name not in of_a_series]
    shown = helpful[:MOST_BARS]
    of_levels = (shape for shape in drivers.effects if _is_of_levels(shape))
    longest_bar = max((max(shape.predictions) - _start_of_bars(shape) for shape in of_levels), default=0)
    return DriversSummary(
        leader=helpful[0] if helpful else None,
        bars=list(zip(shown, make_bars([(one.column, one.increase) for one in shown]), strict=True)),
        sets=[one for one in shown if one.together_with],
        measured_all=drivers.columns_measured >= len(inputs),
        shapes=[_summarise_shape(shape, longest_bar) for shape in drivers.effects],
    )


def _is_of_levels(shape: Shape) -> bool:
    return isinstance(shape.values[0], str)


def _start_of_bars(shape: Shape) -> float:
    """A chance is measured from zero."""
    return 0 if shape.of_class else min(shape.predictions)


def _summarise_shape(shape: Shape, longest_bar: float) -> ShapeSummary:
    span = max(shape.predictions) - min(shape.predictions)
    if _is_of_levels(shape):
        by_level = list(zip(map(str, shape.values), shape.predictions, strict=True))
        bars = make_bars(by_level if shape.is_in_order else by_level[::-1], _start_of_bars(shape), longest_bar)
        return ShapeSummary(shape=shape, course="levels", size=span, bars=bars)
    change = shape.predictions[-1] - shape.predictions[0]
    if abs(change) <= STEADY_SHARE * span:
        return ShapeSummary(shape=shape, course="wavers", size=span, is_curved=True)
    values = np.array(shape.values, dtype=float)
    off_the_line = shape.predictions - np.polynomial.Polynomial.fit(values, shape.predictions, deg=1)(values)
    is_curved = bool(np.ptp(off_the_line) > CURVED_SHARE * span)
    return ShapeSummary(shape=shape, course="rises" if change > 0 else "falls", size=abs(change), is_curved=is_curved)
