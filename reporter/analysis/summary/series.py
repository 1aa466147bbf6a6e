"""What the report may say of a series' forecasts."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.results.series import SeriesResult, Stretch, Timeline
from reporter.analysis.summary.shared import sums_of_outer_thirds

# Errors grow with the horizon if those in its last third are this many times those in its first.
GROWTH = 1.2
# A longer forecast is charted, and listed only in predictions.csv.
MOST_LISTED_PERIODS, PERIODS_IN_BRIEF = 31, 12


@dataclass(frozen=True)
class ComingPeriod:
    label: str
    predicted: float | None
    lower: float | None
    upper: float | None
    of_entities: list[float | None]
    """Of the largest, in their order."""


@dataclass(frozen=True, kw_only=True)
class SeriesSummary:
    with_the_horizon: Literal["grows", "does_not_grow"] | None
    """None for a horizon of one period."""
    hardest_season: Stretch | None
    hardest_stretch: Stretch
    coming: list[ComingPeriod]
    coming_in_brief: list[ComingPeriod]
    lists_coming: bool
    lists_every_entity: bool


def summarise_series(series: SeriesResult) -> SeriesSummary:
    timeline = series.timeline
    coming = [_coming(series, at) for at in range(len(timeline.periods) - timeline.coming, len(timeline.periods))]
    return SeriesSummary(
        with_the_horizon=_with_the_horizon(series.by_horizon),
        hardest_season=max(series.by_season, key=lambda season: season.mae) if len(series.by_season) > 1 else None,
        hardest_stretch=max(series.by_cut_off, key=lambda stretch: stretch.mae),
        coming=coming,
        coming_in_brief=coming[:PERIODS_IN_BRIEF],
        lists_coming=0 < len(coming) <= MOST_LISTED_PERIODS,
        lists_every_entity=len(series.by_entity) == series.entities_scored,
    )


def _with_the_horizon(bands: list[Stretch]) -> Literal["grows", "does_not_grow"] | None:
    if len(bands) < 2:
        return None
    near, far = sums_of_outer_thirds([band.mae for band in bands])
    return "grows" if far > GROWTH * near else "does_not_grow"


def _coming(series: SeriesResult, at: int) -> ComingPeriod:
    timeline = series.timeline
    label = timeline.periods[at]
    of_entities = [_forecast_for(label, entity) for entity in series.largest_entities]
    return ComingPeriod(label, timeline.predicted[at], timeline.lower[at], timeline.upper[at], of_entities)


def _forecast_for(period: str, timeline: Timeline) -> float | None:
    return dict(zip(timeline.periods, timeline.predicted, strict=True)).get(period)
