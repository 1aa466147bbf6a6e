"""A series: the question that was asked of it, its forecasts in time, and where they miss."""

from typing import Literal

from reporter.analysis.results.part import Part, Real
from reporter.split.clock import Unit

Cycle = Literal["day", "week", "year"]


class Timeline(Part):
    """The latest periods and, where they were forecast, the next. Each list has one entry per period."""

    entity: str | None
    """None for the whole table: its one series, or the mean of its entities."""
    periods: list[str]
    observed: list[float | None]
    predicted: list[float | None]
    lower: list[float | None]
    upper: list[float | None]
    steps: list[int | None]
    """Periods since the forecast's cut-off."""
    coming: int
    """How many of the periods lie after the table's end."""


class Stretch(Part):
    """Some of page one's rows."""

    first: str
    last: str
    """Their labels, which are the same for a single period, season or entity."""
    rows: int
    mean: Real
    mae: Real
    rule_mae: float | None
    bias: Real
    coverage: float | None
    range_width: Real


class SeriesResult(Part):
    time: list[str]
    entity_columns: list[str]
    entities: int
    unit: Unit
    step: str | None
    """The length of a period that is no common unit, such as "5 years"."""
    periods: int
    first: str
    last: str
    cycle: Cycle | None
    """The longest season."""
    cut_offs: int
    """From how many page one's rows were forecast."""
    known_in_advance: list[str]
    timeline: Timeline
    largest_entities: list[Timeline]
    by_horizon: list[Stretch]
    by_season: list[Stretch]
    by_cut_off: list[Stretch]
    by_entity: list[Stretch]
    """Of those that may be named, the ones with the largest misses."""
    entities_scored: int
    entities_ahead: int
    """In how many of those the model missed by less than the strongest rule."""

    @property
    def columns(self) -> list[str]:
        return [*self.time, *self.entity_columns]
