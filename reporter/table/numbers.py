"""One number as people write it: either decimal mark, grouped digits, a unit, brackets for a negative, a limit."""

import math
import re
from datetime import timedelta
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import NamedTuple

from reporter.table.types import DecimalMark, Side, Spelling

# Longer text is no number or date, and the patterns need never be tried on it.
LONGEST_VALUE = 80
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|Rs\.?|kr\.?)"
_SCALE_WORDS = {
    1e-3: "‰",
    1e-2: "%",
    1e3: "k thousand tsd",
    1e4: "万",
    1e5: "l lac lacs lakh lakhs",
    1e6: "m mn mio mln million millions",
    1e7: "cr crore crores",
    1e8: "亿 億",
    1e9: "b bn mrd billion billions",
    1e12: "t tn trillion",
}
_SCALES = {word: scale for scale, words in _SCALE_WORDS.items() for word in words.split()}
_UNIT = r"[€£¥$₽₹]|(?i:(?:sq|cu|fl|square|cubic|per)\.? ?)?°?[^\W\d_]{1,12}[23]?(?:/[^\W\d_]{1,6}[23]?)?\.?|°"
_SHAPE = re.compile(
    rf"""
    (?P<limit>[<>≤≥]=?)?[ ]?
    (?P<sign>[-+−–])?[ ]?
    (?P<currency>{CURRENCY})?[ ]?
    (?P<late_sign>[-−–(])?[ ]?
    (?P<digits>[.,]?[0-9](?:[0-9.,'’ ]*[0-9])?\.?)
    (?P<exponent>[eE][-+]?[0-9]+)?
    (?P<end_sign>[-)])?[ ]?
    (?:(?P<scale>(?i:{"|".join(_SCALES)})\.?)(?=$|[ €£$+]))?
    (?P<or_more>\+)?[ ]?
    (?P<unit>(?-x:{_UNIT}))?
    """,
    re.VERBOSE,
)
# What needs no judgement, and is by far the commonest.
_WHOLE = re.compile(r"-?[0-9]{1,15}")
_PLAIN_FRACTION = re.compile(r"-?[0-9]{1,15}\.(?:[0-9]{1,2}|[0-9]{4,20})")
# Groups of three, or the Indian groups of two before the last three.
_GROUPED = r"[1-9][0-9]{{0,2}}(?:[{group}'’ ][0-9]{{2,3}})*[{group}'’ ][0-9]{{3}}"
_DIGITS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(rf"(?:{_GROUPED.format(group=',')}|[0-9]*)(?:\.[0-9]*)?"),
    ",": re.compile(rf"(?:{_GROUPED.format(group='.')}|[0-9]*)(?:,[0-9]+)?"),
}
_TO_PLAIN = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_INFINITIES = {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"}


class Number(NamedTuple):
    by_point: float
    by_comma: float
    """The value under each decimal mark; NaN where that reading is impossible."""
    unit: str = ""
    """All that stands around the digits, such as "$ K"."""
    scale: float = 1
    unscaled_unit: str = ""
    """What the unit says if a part of it is a scale: 1000, of "$"."""
    limit: Side | None = None

    @property
    def proven_mark(self) -> DecimalMark | None:
        if math.isnan(self.by_comma):
            return "."
        return "," if math.isnan(self.by_point) else None

    @property
    def reads_two_ways(self) -> bool:
        return self.by_point != self.by_comma and not self.proven_mark

    def value(self, decimal: DecimalMark) -> float:
        """By the column's mark, or by the other where only that one fits."""
        return self.by_point if (self.proven_mark or decimal) == "." else self.by_comma

    def in_column(self, spelling: Spelling) -> float:
        """Its value in the column's unit, or NaN if it has another."""
        value = self.value(spelling.decimal)
        if not self.unit:
            return value
        fitting_units = ("", unit_key(spelling.unit))
        if spelling.has_scales and unit_key(self.unscaled_unit) in fitting_units:
            return float(f"{value * self.scale:.15g}")  # 1.05 × 10⁶ is not exactly 1,050,000 in floating point
        return value if unit_key(self.unit) in fitting_units else math.nan


def parse_number(cell: object) -> Number | None:
    if isinstance(cell, str):
        return _parse_text(cell)
    if isinstance(cell, timedelta):
        hours = cell / timedelta(hours=1)
        return Number(hours, hours, unit="hours", unscaled_unit="hours")
    if isinstance(cell, Real | Decimal) and not isinstance(cell, bool):
        return Number(float(cell), float(cell))
    return None


def plain_spacing(text: str) -> str:
    """With single, ordinary spaces, and ordinary digits for full-width ones."""
    return " ".join((text if text.isascii() else text.translate(_FULL_WIDTH)).split())


def _parse_text(cell: str) -> Number | None:
    if _WHOLE.fullmatch(cell):
        return Number(float(cell), float(cell))
    if _PLAIN_FRACTION.fullmatch(cell):
        return Number(float(cell), math.nan)
    text = plain_spacing(cell)
    if len(text) > LONGEST_VALUE:
        return None
    if text.lower() in _INFINITIES:
        return Number(float(text), float(text))
    is_bracketed = text.startswith("(") and text.endswith(")")
    match = _SHAPE.fullmatch(text[1:-1].strip() if is_bracketed else text)
    return _from_parts(match.groupdict(""), is_bracketed) if match else None


def _from_parts(parts: dict[str, str], is_bracketed: bool) -> Number | None:
    is_negative = is_bracketed or parts["late_sign"] or parts["end_sign"] or parts["sign"] not in ("", "+")
    sign = -1.0 if is_negative else 1.0
    by_point = sign * _size(parts["digits"], parts["exponent"], ".")
    by_comma = sign * _size(parts["digits"], parts["exponent"], ",")
    if math.isnan(by_point) and math.isnan(by_comma):
        return None
    scale_word = parts["scale"].rstrip(".").casefold()
    is_litres = scale_word == "l" and not parts["currency"]  # ₹3L is three lakh
    return Number(
        by_point,
        by_comma,
        unit=" ".join(filter(None, (parts["currency"], parts["scale"], parts["unit"]))),
        scale=1 if is_litres else _SCALES.get(scale_word, 1),
        unscaled_unit=" ".join(filter(None, (parts["currency"], "L" if is_litres else "", parts["unit"]))),
        limit=_side_of_limit(parts["limit"] or parts["or_more"]),
    )


def _size(digits: str, exponent: str, mark: DecimalMark) -> float:
    return float(digits.translate(_TO_PLAIN[mark]) + exponent) if _DIGITS[mark].fullmatch(digits) else math.nan


def _side_of_limit(sign: str) -> Side | None:
    if not sign:
        return None
    return "bottom" if sign[0] in "<≤" else "top"


@lru_cache(maxsize=1024)
def unit_key(unit: str) -> str:
    """`mi.` and `mi` are one unit, as are `year` and `years`; `mW` and `MW` are not."""
    unit = unit.rstrip(".")
    if len(unit) > 2:
        return unit.casefold().removesuffix("s")
    return unit if unit[:1] == "M" else unit.casefold()


def number_text(value: float, width: int = 0) -> str:
    """A number as the name of a level, with a code's leading zeros."""
    return f"{int(value):0{width}d}" if value.is_integer() and abs(value) < 1e18 else repr(value)


def are_nearer(reading: float, other_reading: float, to: float) -> bool:
    """Whether one reading of some cells brings their size nearer, as a ratio, to that of the column's other cells."""
    if not min(reading, other_reading, to) > 0:
        return False
    return abs(math.log(reading / to)) < abs(math.log(other_reading / to))
