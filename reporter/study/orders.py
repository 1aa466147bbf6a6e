"""The order in which a reader expects levels that have one, though no model needs it."""

import re
from collections.abc import Callable, Sequence

from reporter.study.grades import grade_order
from reporter.table.months import WEEKDAYS, month_number
from reporter.table.types import name_key

_SEASONS = {"winter": 0, "spring": 1, "summer": 2, "autumn": 3, "fall": 3}
_NUMBER_OR_HOUR = re.compile(r"(?:q|week ?)?(-?\d+(?:\.\d+)?)(?::00)?")
SHORTEST_WEEKDAY = 3


def natural_order(levels: Sequence[str], stated: Sequence[str] = ()) -> list[str] | None:
    """Grades, months, weekdays, seasons or numbers, lowest first. `stated` are the column's grades, if it has any."""
    grades = list(map(name_key, stated or grade_order(levels)))
    places: list[Callable[[str], float | None]] = [
        lambda key: grades.index(key) if key in grades else None,
        month_number,
        _weekday,
        _SEASONS.get,
        _number,
    ]
    for place_of in places:
        known = {level: place for level in levels if (place := place_of(name_key(level))) is not None}
        if len(known) == len(levels):
            return sorted(known, key=known.__getitem__)
    return None


def _weekday(key: str) -> int | None:
    days = (place for place, day in enumerate(WEEKDAYS) if day.lower().startswith(key))
    return next(days, None) if len(key) >= SHORTEST_WEEKDAY else None


def _number(key: str) -> float | None:
    return float(match[1]) if (match := _NUMBER_OR_HOUR.fullmatch(key)) else None
