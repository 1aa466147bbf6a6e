"""Inputs that only restate the time, such as a weekday's name or a running number, and so are known in advance."""

import numpy as np
import pandas as pd

from reporter.split.clock import Clock

# Of a pandas date.
CYCLES = ("day_of_week", "month", "hour", "day")
# Each place in a cycle must have come round this often.
FEWEST_ROUNDS = 2
# A straight line may miss by this share of one step, for rounding.
LINE_TOLERANCE = 0.05


def continued(column: pd.Series, periods: np.ndarray, coming: np.ndarray, clock: Clock) -> pd.Series | None:
    """Its values in the coming periods, if the time alone sets them."""
    by_period = column.groupby(periods)
    if column.hasnans or by_period.nunique().max() > 1:
        return None
    values = by_period.first()
    known = values.index.to_numpy()
    counters = [(known, coming)]
    if clock.measure != "number":
        dates, coming_dates = clock.moments(known).dt, clock.moments(coming).dt
        counters.append((dates.year.to_numpy(), coming_dates.year.to_numpy()))
        for cycle in CYCLES:
            repeated = _repeated(values, getattr(dates, cycle).to_numpy(), getattr(coming_dates, cycle))
            if repeated is not None:
                return repeated
    lines = (_along_a_line(values, *counter) for counter in counters if values.dtype.kind == "f")
    return next((line for line in lines if line is not None), None)


def _repeated(values: pd.Series, places: np.ndarray, coming: pd.Series) -> pd.Series | None:
    by_place = values.groupby(places)
    rounds = pd.Series(places[np.diff(places, prepend=-1) != 0]).value_counts()
    if by_place.nunique().max() > 1 or rounds.min() < FEWEST_ROUNDS or not coming.isin(rounds.index).all():
        return None
    return coming.map(by_place.first()).astype(values.dtype)


def _along_a_line(values: pd.Series, counter: np.ndarray, coming: np.ndarray) -> pd.Series | None:
    if not np.ptp(counter):
        return None
    line = np.polynomial.Polynomial.fit(counter, values, deg=1)
    step = abs(line(1) - line(0))
    return pd.Series(line(coming).round(6)) if np.abs(line(counter) - values).max() <= LINE_TOLERANCE * step else None
