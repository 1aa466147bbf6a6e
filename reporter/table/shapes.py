"""What a cell looks like at a glance, which tells names from the values under them."""

import re
from functools import lru_cache
from typing import Literal

from reporter.table.clock import clock_parts
from reporter.table.dates import looks_like_date
from reporter.table.markers import MISSING_AMONG_NUMBERS
from reporter.table.numbers import parse_number
from reporter.table.types import name_key

Shape = Literal["gap", "number", "number with letters", "date", "time", "word"]
_YEAR = re.compile(r"(?:19|20)\d\d")


@lru_cache(maxsize=4096)
def shape_of(text: str) -> Shape:
    if number := parse_number(text):
        return "number with letters" if number.unit[-1:].isalpha() else "number"
    if name_key(text) in MISSING_AMONG_NUMBERS:
        return "gap"
    if looks_like_date(text):
        return "date"
    return "time" if clock_parts(text) else "word"


def is_value(text: str) -> bool:
    """A number with letters, such as "1st floor", can as well be a name."""
    return shape_of(text) in ("number", "date", "time")


def is_period(text: str) -> bool:
    """A year or a date, which can name a column of figures."""
    return bool(_YEAR.fullmatch(text)) or shape_of(text) == "date"
