"""What a forecast must be told in advance; and the forecast for the next horizon, if that is nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.models.setting import Recipe
from reporter.predict.model import ReportModel
from reporter.predict.new_rows import TypedRows, needed_columns
from reporter.split.panel import Keys
from reporter.split.series import Series
from reporter.study.schema import Study


@dataclass(frozen=True)
class Coming:
    """The next horizon, with one entry per period and entity."""

    labels: pd.DataFrame
    """The columns of the time and of the entity."""
    predictions: pd.DataFrame
    latest_rows: np.ndarray
    """The position in the table of its entity's latest row."""


@dataclass(frozen=True)
class Forecast:
    series: Series
    known_in_advance: list[str]
    coming: Coming | None


def forecast_next(
    series: Series, frame: pd.DataFrame, study: Study, recipe: Recipe, fit_model: Callable[[], ReportModel]
) -> Forecast:
    if needed := _known_in_advance(series, frame, study, recipe):
        return Forecast(series, known_in_advance=needed, coming=None)
    times, latest = _coming_times(series, frame), _latest_rows(series, frame)
    if times.empty:
        return Forecast(series, known_in_advance=[], coming=None)
    rows = times.merge(frame.iloc[latest].drop(columns=times.columns), how="cross")
    predictions = fit_model().predict_typed(TypedRows(rows, unreadable={}, doubtful={}))
    coming = Coming(rows[list(series.columns)], predictions, latest_rows=np.tile(latest, len(times)))
    return Forecast(series, known_in_advance=[], coming=coming)


def _known_in_advance(series: Series, frame: pd.DataFrame, study: Study, recipe: Recipe) -> list[str]:
    """The inputs that change over time. An entity's fixed traits are known already."""
    if recipe.reads_the_benchmark:
        return study.with_role("benchmark")
    if not recipe.uses_inputs:
        return []
    inputs = [name for name in needed_columns(study) if name not in series.columns]
    values_per_entity = frame[inputs].groupby(_entity_of_row(series, frame)).nunique(dropna=False)
    return [name for name in inputs if values_per_entity[name].max() > 1]


def _latest_rows(series: Series, frame: pd.DataFrame) -> np.ndarray:
    """Of each entity that had one within the last horizon."""
    periods = series.period_of_row(frame)
    latest = pd.Series(periods).groupby(_entity_of_row(series, frame)).idxmax().to_numpy()
    return latest[periods[latest] > periods.max() - series.horizon]


def _coming_times(series: Series, frame: pd.DataFrame) -> pd.DataFrame:
    dating = series.clock.dating
    times = dating.cells(series.clock.moments(_open_periods(series, series.period_of_row(frame))), frame).dropna()
    if series.clock.measure == "months" and not dating.parts:
        times[dating.time] = _on_the_usual_day(times[dating.time], frame[dating.time].dropna())
    return times


def _entity_of_row(series: Series, frame: pd.DataFrame) -> np.ndarray:
    return Keys(frame, []).entity_of_row(series.keys)


def _open_periods(series: Series, periods: np.ndarray) -> np.ndarray:
    """Not the weekends or the nights, if the table has none."""
    coming = periods.max() + np.arange(1, series.horizon + 1)
    cycle = max(series.seasons, default=1)
    return coming[np.isin(coming % cycle, periods % cycle)]


def _on_the_usual_day(firsts: pd.Series, dates: pd.Series) -> pd.Series:
    days_in_month = firsts.dt.days_in_month
    day = days_in_month if dates.dt.is_month_end.all() else days_in_month.clip(upper=dates.dt.day.mode().iloc[0])
    return firsts + pd.to_timedelta(day - 1, unit="D")
