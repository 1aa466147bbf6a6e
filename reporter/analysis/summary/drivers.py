"""What drives the estimate."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from reporter.analysis.results.root import Results
from reporter.analysis.results.selected import Effect, Importance
from reporter.analysis.summary.shared import Bar, make_bars

MOST_BARS = 12
# An effect rises or falls if the change from end to end is this share of its whole span.
STEADY_SHARE = 0.8

EffectShape = Literal["levels", "rises", "falls", "wavers"]


@dataclass(frozen=True, kw_only=True)
class EffectSummary:
    effect: Effect
    shape: EffectShape
    size: float
    """From end to end where it rises or falls, and otherwise from lowest to highest."""
    bars: list[Bar]
    """For levels: the last first, each measured from the lowest."""


@dataclass(frozen=True, kw_only=True)
class DriversSummary:
    leader: Importance | None
    """None if the largest rise could be chance."""
    bars: list[tuple[Importance, Bar]]
    sets: list[Importance]
    """Those of the bars that stand for several columns."""
    measured_all: bool
    effects: list[EffectSummary]


def clear_leaders(importance: list[Importance]) -> list[Importance]:
    """Up to the first that could be chance. One that is named after it would pass for more than it is."""
    return list(takewhile(lambda one: one.is_clear, importance))


def summarise_drivers(results: Results) -> DriversSummary:
    drivers = results.drivers
    helpful = clear_leaders(drivers.importance)
    of_a_series = results.series.columns if results.series else []
    inputs = [column for column in results.columns if column.is_used and column.name not in of_a_series]
    shown = helpful[:MOST_BARS]
    return DriversSummary(
        leader=helpful[0] if helpful else None,
        bars=list(zip(shown, make_bars([(one.column, one.increase) for one in shown]), strict=True)),
        sets=[one for one in shown if one.together_with],
        measured_all=drivers.columns_measured >= len(inputs),
        effects=[_effect(effect) for effect in drivers.effects],
    )


def _effect(effect: Effect) -> EffectSummary:
    lowest = min(effect.predictions)
    span = max(effect.predictions) - lowest
    if isinstance(effect.values[0], str):
        by_level = list(zip(map(str, effect.values), effect.predictions, strict=True))
        return EffectSummary(effect=effect, shape="levels", size=span, bars=make_bars(by_level[::-1], start=lowest))
    change = effect.predictions[-1] - effect.predictions[0]
    if abs(change) > STEADY_SHARE * span:
        return EffectSummary(effect=effect, shape="rises" if change > 0 else "falls", size=abs(change), bars=[])
    return EffectSummary(effect=effect, shape="wavers", size=span, bars=[])
