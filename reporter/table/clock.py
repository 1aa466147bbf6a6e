"""Times of day and durations, which are written in sixtieths."""

import math
import re
from collections.abc import Iterable, Sequence
from statistics import median

from reporter.grouping import grouped
from reporter.table.numbers import are_nearer

HOURS_PER_DAY = 24
# A few times with seconds, all this early, are durations that passed the hour, and no times of day.
FIRST_HOURS = 2
_SIXTIETHS = r"[0-5]\d(?:[.,]\d+)?"
_CLOCK = re.compile(
    rf"(?:(?P<days>\d{{1,5}}) days?,? )?"
    rf"(?P<parts>\d{{1,4}}(?:[.,]\d+|(?::[0-5]\d)?(?::{_SIXTIETHS})?))"
    r" ?(?P<half>[ap]\.?m\.?)?",
    re.IGNORECASE,
)

Parts = tuple[float, ...]
"""The one to three numbers between the colons."""


def clock_parts(text: str) -> Parts | None:
    """A bare number counts too, since 59.87 can stand beside 1:01.23."""
    match = _CLOCK.fullmatch(text)
    if not match:
        return None
    first, *others = (float(part.replace(",", ".")) for part in match["parts"].split(":"))
    if match["half"]:
        if first > HOURS_PER_DAY:
            return None
        first = first % 12 + (12 if match["half"][0] in "pP" else 0)
    return (first + HOURS_PER_DAY * int(match["days"] or 0), *others)


def parse_clock(text: str, ends_in_seconds: bool = False) -> float:
    """In minutes if the last part is seconds, and otherwise in the unit of the first part. NaN if it is no time."""
    parts = clock_parts(text)
    if parts is None:
        return math.nan
    return _in_minutes(parts) if ends_in_seconds else _in_first_unit(parts)


def end_in_seconds(times: Iterable[Parts]) -> bool:
    """Whether the shorter times lack their first part, as 58:28 beside 1:03:10, and not their last, as 9:30 may."""
    by_length = grouped(times, key=len)
    longest = by_length.pop(max(by_length))
    shorter = [parts for group in by_length.values() for parts in group]
    if not shorter:
        return any(len(parts) == 2 and parts[-1] % 1 for parts in longest)  # only seconds have fractions
    if len(shorter) > len(longest) and all(len(parts) == 3 and parts[0] <= FIRST_HOURS for parts in longest):
        return True
    # Under each reading, the size of the shorter times as a share of the longest's.
    from_the_end = _typical_ratio(list(map(_in_minutes, shorter)), list(map(_in_minutes, longest)))
    from_the_start = _typical_ratio(list(map(_in_first_unit, shorter)), list(map(_in_first_unit, longest)))
    return are_nearer(from_the_end, from_the_start, to=1)


def _typical_ratio(values: Sequence[float], others: Sequence[float]) -> float:
    return median(values) / (median(others) or math.nan)


def _in_first_unit(parts: Parts) -> float:
    return sum(part / 60**place for place, part in enumerate(parts))


def _in_minutes(parts: Parts) -> float:
    return sum(part * 60**place for place, part in enumerate(reversed(parts))) / 60
