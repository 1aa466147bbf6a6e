"""The regular steps in which a series' time advances, and the number of each row's period."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from reporter.split.dating import Dating
from reporter.study import names

Unit = Literal["hour", "day", "week", "month", "quarter", "year", "period"]
Measure = Literal["months", "seconds", "number"]

# Dates drawn at random reach about 0.63 in even steps and in equal rows per date; weekdays without weekends 0.8.
REGULAR_SHARE = 0.7
# One period for the test, one to start from, and two folds.
FEWEST_PERIODS = 4
# Months and years differ in length by up to a tenth.
STEP_TOLERANCE = 0.11
HOUR, DAY, WEEK, YEAR = 3600, 86_400, 7 * 86_400, 365.25 * 86_400
# Four weeks are no month.
SHORTEST_MONTH = 29 * DAY
# Numbers in this range that advance by a year or by a part of one are years, whatever their name.
YEARS = (1800, 2100)
SECONDS: dict[Unit, float] = {
    "hour": HOUR,
    "day": DAY,
    "week": WEEK,
    "month": YEAR / 12,
    "quarter": YEAR / 4,
    "year": YEAR,
}
UNIT_TOLERANCE = 0.01
_COUNTER_NAMES: dict[Unit, frozenset[str]] = {
    "hour": names.HOUR,
    "day": names.DAY,
    "week": names.WEEK,
    "month": names.MONTH,
    "quarter": names.QUARTER,
    "year": names.YEAR,
}
_DATE_FORMATS: dict[Unit, str] = {"day": "%Y-%m-%d", "week": "%Y-%m-%d", "month": "%b %Y", "year": "%Y"}
# Not pandas' own, which counts in nanoseconds and so reaches only from 1677 to 2262.
EPOCH = np.datetime64("1970-01-01", "us")


@dataclass(frozen=True)
class Clock:
    dating: Dating
    measure: Measure
    start: float
    step: float
    """Both in that measure."""
    seconds: float | None
    """The length of a step, where it is known."""

    @property
    def unit(self) -> Unit:
        fitting = (unit for unit, length in SECONDS.items() if abs((self.seconds or 0) / length - 1) < UNIT_TOLERANCE)
        return next(fitting, "period")

    def periods(self, frame: pd.DataFrame) -> np.ndarray:
        """Counted from the table's first, and NaN for an undated row."""
        steps = (_measured(self.dating.moments(frame), self.measure) - self.start) / self.step
        return np.floor(steps) if self.measure == "months" else np.rint(steps)

    def moments(self, periods: np.ndarray) -> pd.Series:
        places = self.start + periods * self.step
        if self.measure == "number":
            return pd.Series(places)
        dtype = "datetime64[M]" if self.measure == "months" else "datetime64[s]"
        return pd.Series(np.rint(places).astype("int64").astype(dtype).astype("datetime64[us]"))

    def labels(self, periods: np.ndarray) -> list[str]:
        moments = self.moments(periods)
        if self.measure == "number":
            return [f"{round(number, 2):.10g}" for number in moments]
        if self.unit == "quarter":
            return [f"{moment.year} Q{moment.quarter}" for moment in moments]
        form = "%Y-%m-%d" if (self.seconds or 0) >= DAY else "%Y-%m-%d %H:%M"
        return list(moments.dt.strftime(_DATE_FORMATS.get(self.unit, form)))


def find_clock(frame: pd.DataFrame, dating: Dating) -> Clock | None:
    """If nearly all rows are dated, and most steps between their moments are alike."""
    when = dating.moments(frame)
    distinct = when.dropna().drop_duplicates().sort_values()
    if len(distinct) < FEWEST_PERIODS or when.notna().mean() < REGULAR_SHARE:
        return None
    measure = _measure_of(distinct)
    places = _measured(distinct, measure)
    gaps = np.diff(places)
    if share_near_median(gaps, STEP_TOLERANCE) < REGULAR_SHARE:
        return None
    step = float(np.quantile(gaps, 0.5, method="lower"))
    if measure == "number" and step % 1:
        step = float(gaps.sum() / np.rint(gaps / step).sum())  # a twelfth is written with few decimals
    return Clock(dating, measure, float(places[0]), step, _seconds_per_step(dating.time, measure, places, step))


def share_near_median(values: np.ndarray, tolerance: float) -> float:
    usual = np.sort(values)[len(values) // 2]
    return float(np.mean(np.abs(values - usual) <= tolerance * usual))


def are_years(numbers: np.ndarray | pd.Series) -> bool:
    return bool(YEARS[0] <= numbers.min() and numbers.max() <= YEARS[1])


def _measure_of(distinct: pd.Series) -> Measure:
    if distinct.dtype.kind != "M":
        return "number"
    are_months_apart = np.median(np.diff(_measured(distinct, "seconds"))) >= SHORTEST_MONTH
    return "months" if are_months_apart and np.diff(_measured(distinct, "months")).all() else "seconds"


def _measured(moments: pd.Series, measure: Measure) -> np.ndarray:
    if measure == "months":
        return (12 * (moments.dt.year - 1970) + moments.dt.month - 1).to_numpy(dtype=float)
    if measure == "seconds":
        return (moments.to_numpy() - EPOCH) / np.timedelta64(1, "s")
    return moments.to_numpy(dtype=float)


def _seconds_per_step(name: str, measure: Measure, places: np.ndarray, step: float) -> float | None:
    if measure != "number":
        return step * (SECONDS["month"] if measure == "months" else 1)
    if are_years(places):
        return step * YEAR
    words = {word.removesuffix("s") for word in names.words(name)} | names.words(name)
    return next((step * SECONDS[unit] for unit, said in _COUNTER_NAMES.items() if words & said), None)
