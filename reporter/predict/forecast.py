"""What a forecast must be told in advance; and the forecast for the next horizon, if that is nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.features.history.history import History
from reporter.models.setting import Recipe
from reporter.predict.calendar_inputs import continued
from reporter.predict.model import ReportModel
from reporter.predict.new_rows import needed_columns
from reporter.predict.typed_rows import TypedRows
from reporter.split.series import Series
from reporter.study.derived import derived_for_new_rows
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
    history: History, frame: pd.DataFrame, study: Study, recipe: Recipe, fit_model: Callable[[], ReportModel]
) -> Forecast:
    series = history.series
    periods = series.period_of_row(frame)
    coming_periods = _open_periods(series, periods)
    changing = _changing_inputs(series, frame, study)
    calendar = {name: continued(frame[name], periods, coming_periods, series.clock) for name in changing}
    used = [name for name in changing if recipe.uses_inputs or name in history.closing_columns]
    needed = [name for name in used if calendar[name] is None]
    if recipe.reads_the_benchmark:
        needed = study.with_role("benchmark")
    times = _times_of(coming_periods, series, frame)
    if needed or times.empty:
        return Forecast(series, known_in_advance=needed, coming=None)

    times = times.assign(**{name: values for name, values in calendar.items() if values is not None})
    latest = _latest_rows(series, frame, periods)
    rows = times.merge(frame.iloc[latest].drop(columns=times.columns), how="cross")
    model = fit_model()
    inputs = derived_for_new_rows(rows, study, model.spellings).drop(columns=study.target.name)
    predictions = model.predict_typed(TypedRows(inputs, unreadable={}, doubtful={}))
    coming = Coming(rows[list(series.columns)], predictions, latest_rows=np.tile(latest, len(times)))
    return Forecast(series, known_in_advance=[], coming=coming)


def _changing_inputs(series: Series, frame: pd.DataFrame, study: Study) -> list[str]:
    """An entity's fixed traits are known already."""
    inputs = [name for name in needed_columns(study) if name not in series.columns]
    values_per_entity = frame[inputs].groupby(series.entity_of_row(frame)).nunique(dropna=False)
    return [name for name in inputs if values_per_entity[name].max() > 1]


def _latest_rows(series: Series, frame: pd.DataFrame, periods: np.ndarray) -> np.ndarray:
    """Of each entity that had one within the last horizon."""
    latest = pd.Series(periods).groupby(series.entity_of_row(frame)).idxmax().to_numpy()
    return latest[periods[latest] > periods.max() - series.horizon]


def _times_of(periods: np.ndarray, series: Series, frame: pd.DataFrame) -> pd.DataFrame:
    dating = series.clock.dating
    times = dating.cells(series.clock.moments(periods), frame).dropna()
    if series.clock.measure == "months" and not dating.parts:
        times[dating.time] = _on_the_usual_day(times[dating.time], frame[dating.time].dropna())
    return times


def _open_periods(series: Series, periods: np.ndarray) -> np.ndarray:
    """Not the weekends or the nights, if the table has none."""
    coming = periods.max() + np.arange(1, series.horizon + 1)
    cycle = max(series.seasons, default=1)
    return coming[np.isin(coming % cycle, periods % cycle)]


def _on_the_usual_day(firsts: pd.Series, dates: pd.Series) -> pd.Series:
    days_in_month = firsts.dt.days_in_month
    day = days_in_month if dates.dt.is_month_end.all() else days_in_month.clip(upper=dates.dt.day.mode().iloc[0])
    return firsts + pd.to_timedelta(day - 1, unit="D")
