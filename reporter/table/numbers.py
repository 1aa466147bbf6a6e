"""Numbers as people write them: either decimal mark, grouped digits, a unit, brackets for a negative."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from numbers import Real
from typing import NamedTuple

from reporter.table.types import DecimalMark

CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|Rs\.?|kr\.?)"
_SHAPE = re.compile(
    rf"(?P<sign>[-+−–])?\s*(?P<before>{CURRENCY})?\s*(?P<late_sign>[-−–(])?\s*"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’\s]*[0-9])?\.?)(?P<exponent>[eE][-+]?[0-9]+)?(?P<end_sign>[-)])?"
    r"\s*(?P<after>[%‰€£¥$₽₹]|"
    r"(?i:(?:sq|cu|fl|square|cubic|per)\.? ?)?°?[^\W\d_]{1,12}[23]?(?:/[^\W\d_]{1,6}[23]?)?\.?|°)?"
)
# Groups of three, or the Indian groups of two before the last three.
_GROUPED = r"[1-9][0-9]{{0,2}}(?:[{group}'’\s][0-9]{{2,3}})*[{group}'’\s][0-9]{{3}}"
_DIGITS = {
    ".": re.compile(rf"(?:{_GROUPED.format(group=',')}|[0-9]*)(?:\.[0-9]*)?"),
    ",": re.compile(rf"(?:{_GROUPED.format(group='.')}|[0-9]*)(?:,[0-9]+)?"),
}
_TO_PLAIN = {
    mark: str.maketrans({mark: "."} | dict.fromkeys(f"{group}'’ \t\u00a0\u2009\u202f")) for mark, group in (".,", ",.")
}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_INFINITIES = {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"}


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma; NaN where that reading is impossible."""

    by_point: float
    by_comma: float
    unit: str = ""

    def value(self, decimal: DecimalMark) -> float:
        """By the column's mark, or by the other where only that one fits."""
        first, second = (self.by_point, self.by_comma) if decimal == "." else (self.by_comma, self.by_point)
        return second if math.isnan(first) else first


def parse_number(cell: object) -> Number | None:
    if not isinstance(cell, str):
        if isinstance(cell, timedelta):
            return Number(hours := cell / timedelta(hours=1), hours, "hours")
        if isinstance(cell, Real | Decimal) and not isinstance(cell, bool):
            return Number(float(cell), float(cell))
        return None
    text = (cell if cell.isascii() else cell.translate(_FULL_WIDTH)).strip()
    bracketed = text.startswith("(") and text.endswith(")")
    match = _SHAPE.fullmatch(text[1:-1].strip() if bracketed else text)
    if not match:
        return Number(float(text), float(text)) if text.lower() in _INFINITIES else None
    sign, before, late_sign, digits, exponent, end_sign, after = match.groups("")
    factor = -1.0 if bracketed or late_sign or end_sign or sign not in ("", "+") else 1.0
    by_point, by_comma = (
        factor * float("".join(digits.translate(_TO_PLAIN[mark]).split()) + exponent)
        if _DIGITS[mark].fullmatch(digits)
        else math.nan
        for mark in ".,"
    )
    if math.isnan(by_point) and math.isnan(by_comma):
        return None
    return Number(by_point, by_comma, f"{before} {after}".strip())


def decimal_evidence(numbers: Iterable[Number]) -> Counter[str]:
    """How many cells fit only a point ("."), only a comma (","), or both with different values ("?")."""
    return Counter(
        "." if math.isnan(number.by_comma) else "," if math.isnan(number.by_point) else "?"
        for number in numbers
        if number.by_point != number.by_comma
    )


def unit_key(unit: str) -> str:
    """`mi.` and `mi` are one unit, as are `year` and `years`; `mW` and `MW` are not."""
    unit = unit.rstrip(".")
    if len(unit) > 2:
        return unit.casefold().removesuffix("s")
    return unit if unit[:1] == "M" else unit.casefold()


def number_text(value: float, width: int = 0) -> str:
    """A number as the name of a level, with a code's leading zeros."""
    return f"{int(value):0{width}d}" if value.is_integer() and abs(value) < 1e18 else repr(value)
