"""What the report calls a series' periods, seasons and entities."""

import math
from itertools import islice

import numpy as np
import pandas as pd

from reporter.analysis.results.series import Cycle
from reporter.analysis.sections.values import shown_cell
from reporter.split.clock import DAY, HOUR, WEEK, YEAR
from reporter.split.series import Series
from reporter.study.disclosure import WITHHELD
from reporter.study.resolve import Resolved

_LONGEST_FIRST = {"year": YEAR, "month": YEAR / 12, "week": WEEK, "day": DAY, "hour": HOUR, "minute": 60, "second": 1}


class Labels:
    def __init__(self, series: Series, resolved: Resolved) -> None:
        self.series = series
        self.resolved = resolved
        self.entity_of_row = series.entity_of_row(resolved.frame)
        self._first_row_of_entity = np.unique(self.entity_of_row, return_index=True)[1]

    @property
    def entities(self) -> int:
        return len(self._first_row_of_entity)

    @property
    def cycle(self) -> Cycle | None:
        if not self.series.seasons or not self.series.clock.seconds:
            return None
        seconds = self.series.seasons[-1] * self.series.clock.seconds
        return "day" if seconds < 2 * DAY else "week" if seconds < 2 * WEEK else "year"

    @property
    def step(self) -> str | None:
        clock = self.series.clock
        if clock.unit != "period" or not clock.seconds:
            return None
        counts = {unit: clock.seconds / length for unit, length in _LONGEST_FIRST.items()}
        whole = (unit for unit, count in counts.items() if count >= 1 and math.isclose(count, round(count)))
        return next((f"{round(counts[unit])} {unit}{'s' if counts[unit] > 1 else ''}" for unit in whole), None)

    def periods(self, periods: np.ndarray) -> list[str]:
        if any(map(self.resolved.disclosure.is_personal, self.series.clock.dating.columns)):
            return [str(period + 1) for period in periods]
        return self.series.clock.labels(periods)

    def seasons(self, periods: np.ndarray) -> pd.DataFrame:
        """Each period's `place` in the shortest season, and its `label`."""
        clock, season = self.series.clock, self.series.seasons[0]
        if clock.measure == "number":
            return self._seasons_of_a_counter(periods, season)
        dates = clock.moments(periods).dt
        if clock.unit == "quarter":
            return pd.DataFrame({"place": dates.quarter, "label": "Q" + dates.quarter.astype(str)})
        assert clock.seconds
        if clock.seconds < DAY:
            return pd.DataFrame({"place": 60 * dates.hour + dates.minute, "label": dates.strftime("%H:%M")})
        if clock.unit == "day":
            return pd.DataFrame({"place": dates.day_of_week, "label": dates.day_name()})
        return pd.DataFrame({"place": dates.month, "label": dates.month_name()})

    def largest_entities(self, sizes: pd.Series, most: int) -> dict[int, str]:
        """The names of those that may be named, by their number, the largest first. A single series has none."""
        if not self.series.keys:
            return {}
        largest_first = sizes.sort_values(ascending=False, kind="stable").index
        return dict(islice(((number, name) for number in largest_first if (name := self._entity(number))), most))

    def _entity(self, number: int) -> str | None:
        """Unless it may not be named."""
        row = self._first_row_of_entity[number]
        cells = [shown_cell(self.resolved, key, self.resolved.frame[key].iloc[row]) for key in self.series.keys]
        if WITHHELD in cells:
            return None
        return ", ".join(f"{cell:.15g}" if isinstance(cell, float) else cell or "missing" for cell in cells)

    def _seasons_of_a_counter(self, periods: np.ndarray, season: int) -> pd.DataFrame:
        """Only a decimal year tells where the year begins."""
        clock = self.series.clock
        if clock.step < 1:
            places = np.rint(clock.start / clock.step + periods).astype(int) % season
            return pd.DataFrame({"place": places, "label": [f"{clock.unit} {place + 1}" for place in places]})
        places = periods % season
        return pd.DataFrame({"place": places, "label": [f"place {place + 1} of {season}" for place in places]})
