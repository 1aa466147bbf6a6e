"""Numbers and users' text, as the report shows them."""

import math
import re
from collections.abc import Iterable, Sequence, Sized
from datetime import datetime, timedelta

NO_VALUE = "–"
MINUS = "−"
NO_BREAK_SPACE = "\u00a0"
DIGITS = 3
VERSION_DIGITS = 12
# Beyond these powers of ten, a number is written with its exponent.
SMALLEST_PLAIN_POWER, LARGEST_PLAIN_POWER = -7, 14
# A share under this would round to one digit, so it gets a decimal.
SMALL_SHARE = 0.095
# A chance under this gets two. Its last digits are an artefact of floating point.
TINY_SHARE, CHANCE_DECIMALS = 0.0095, 12
# From this size on, a share or a ratio is written like any other number.
LARGE_RATIO = 10
# A ratio in this range would round to 1 at three decimals, and does not at four.
NEARLY_ONE = (0.9995, 0.99995)
# Values that differ by less than this share of their size are one value.
INDISTINGUISHABLE = 1e-12
_SUFFIXES = {1e9: "bn", 1e6: "M", 1e3: "k"}
LARGEST_WITH_SUFFIX, MOST_DIGITS_WITH_SUFFIX = 1e12, 4

# Control characters drive terminals and break SVG; direction overrides reverse the text around them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LEADING_UNIT = re.compile(r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿]")
_PLAIN_PLURAL = re.compile(r"(?:[a-z]+ )?[a-z]{2,}(?:[^\Wsuie]|[^\Whsxi]e)s")
_TRAILING_ZEROS = re.compile(r"\.0+(?!\d)|(\.\d*?[1-9])0+(?!\d)")


def printable(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


def clip(text: str, most: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def number(value: float | None, digits: int = DIGITS, signed: bool = False) -> str:
    """With separators, to `digits` significant digits."""
    if value is None or not math.isfinite(value):
        return NO_VALUE
    if not value:
        return "0"
    rounded = f"{abs(value):.{digits - 1}e}"
    mantissa, exponent = rounded.split("e")
    power = int(exponent)
    if SMALLEST_PLAIN_POWER <= power <= LARGEST_PLAIN_POWER:
        decimals = max(digits - 1 - power, 0)
        text = f"{float(rounded):,.{decimals}f}"
    else:
        text = f"{mantissa[: DIGITS + 1]} × 10{str(power).translate(_SUPERSCRIPTS)}"
    if value < 0:
        return MINUS + text
    return f"+{text}" if signed else text


def trimmed(value: float | None, digits: int = 4) -> str:
    """Without trailing zeros: a setting, or an axis label."""
    return _TRAILING_ZEROS.sub(r"\1", number(value, digits))


def count(value: int) -> str:
    return f"{value:,}"


def cell(value: float | str | None, is_year: bool = False, fewest_digits: int = DIGITS + 1) -> str:
    """A value from the table. Its whole part is never rounded."""
    if value is None:
        return NO_VALUE
    if isinstance(value, str):
        return clip(value, 40)
    is_plain = abs(value) < 10 ** (LARGEST_PLAIN_POWER + 1)
    whole_digits = len(f"{abs(value):.0f}")
    if is_year:  # a mean year keeps a decimal
        return trimmed(value, whole_digits + 1).replace(",", "")
    return trimmed(value, max(fewest_digits, whole_digits) if is_plain else DIGITS)


def percent(share: float | None, decimals: int | None = None) -> str:
    """A share that is neither none nor all is never rounded to either."""
    if share is None or not math.isfinite(share):
        return NO_VALUE
    percentage = 100 * share
    if abs(share) >= LARGE_RATIO:
        return number(percentage) + "%"
    if decimals is None:
        decimals = 1 if 0 < abs(share) < SMALL_SHARE else 0
    step = 10.0**-decimals
    if 0 < abs(percentage) < step / 2:
        return f"under {step:g}%"
    if 0 < 100 - percentage <= step / 2:
        return f"over {100 - step:g}%"
    return f"{percentage:.{decimals}f}%".replace("-", MINUS)


def ratio(value: float | None) -> str:
    if value is None or not math.isfinite(value) or abs(value) >= LARGE_RATIO:
        return number(value)
    decimals = DIGITS + 1 if NEARLY_ONE[0] <= value < NEARLY_ONE[1] else DIGITS
    return f"{value:z.{decimals}f}".replace("-", MINUS)


def leads(unit: str | None) -> bool:
    """Whether it stands before its number, as $ does."""
    return bool(_LEADING_UNIT.fullmatch(unit or ""))


def for_one(unit: str) -> str:
    """A plain plural such as "years" loses its s. A symbol such as "ms" keeps it."""
    return unit[:-1] if _PLAIN_PLURAL.fullmatch(unit) else unit


def to_precision(value: float, precision: float, signed: bool = False) -> str:
    """With as many decimals as a power of ten has, so that a column of figures adds up."""
    if not math.isfinite(value) or not SMALLEST_PLAIN_POWER <= math.log10(precision) <= LARGEST_PLAIN_POWER:
        return number(value, signed=signed)
    decimals = max(-round(math.log10(precision)), 0)
    return f"{value:{'+' if signed and value else '-'}z,.{decimals}f}".replace("-", MINUS)


def with_unit(text: str, unit: str | None) -> str:
    if not unit or text == NO_VALUE:
        return text
    if leads(unit):
        text = re.sub(r"\.\d$", r"\g<0>0", text)  # money has two decimals or none
        return re.sub(f"^[{MINUS}+]?", lambda sign: sign[0] + unit, text)
    return text + unit if unit == "%" else text + NO_BREAK_SPACE + unit


def difference(value: float | None, unit: str | None, signed: bool = False) -> str:
    """An error in the target's unit. The gap between two percentages is in points."""
    return with_unit(number(value, signed=signed), "points" if unit == "%" else unit)


def stated_error(value: float | None, kind: str, unit: str | None) -> str:
    """Where versions of any task stand side by side."""
    return difference(value, "log loss" if kind == "classes" else unit)


def chance(share: float | None) -> str:
    """Near 0 and 1 a whole percent is too coarse."""
    if share is None or not math.isfinite(share):
        return NO_VALUE
    share = round(share, CHANCE_DECIMALS)
    decimals = sum(share < limit for limit in (SMALL_SHARE, TINY_SHARE)) + (share > 1 - TINY_SHARE)
    return _TRAILING_ZEROS.sub(r"\1", percent(share, decimals))


def points(gap: float, unit: bool = True) -> str:
    """Between two chances."""
    return number(100 * gap, 2) + (f"{NO_BREAK_SPACE}points" if unit else "")


def digits_to_tell(low: float, high: float) -> int:
    """Significant digits that tell values in this range apart, however far from zero it lies."""
    size = max(abs(low), abs(high))
    width = high - low
    if not INDISTINGUISHABLE * size < width < size:
        return DIGITS
    return DIGITS + int(math.log10(size / width))


def short(value: float, digits: int = DIGITS) -> str:
    """For an axis."""
    if digits <= MOST_DIGITS_WITH_SUFFIX and abs(value) < LARGEST_WITH_SUFFIX:
        for size, suffix in _SUFFIXES.items():
            if abs(value) >= size:
                return trimmed(value / size, digits) + suffix
    return trimmed(value, max(digits, DIGITS + 1))


def day(timestamp: str) -> str:
    """Of an ISO timestamp."""
    return timestamp.partition("T")[0]


def date_of(days_since_1970: float) -> str:
    return f"{datetime(1970, 1, 1) + timedelta(days_since_1970):%Y-%m-%d}"


def short_version(version: str) -> str:
    return version[:VERSION_DIGITS]


def listed(items: Iterable[str], most: int = 6, noun: str = "") -> str:
    """`noun` says what the items are that get only a count."""
    texts = list(items)
    if len(texts) > most:
        rest = len(texts) - most
        texts = [*texts[:most], f"{rest:,} more {agree(rest, noun, plural(noun))}" if noun else f"{rest:,} more"]
    if len(texts) < 2:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} and {texts[-1]}"


def name(text: str) -> str:
    return f"“{clip(text)}”"


def names(items: Iterable[str], most: int = 6, noun: str = "") -> str:
    return listed(map(name, items), most, noun)


def either(items: Sequence[str], most: int = 4) -> str:
    if len(items) > most:
        return f"one of {len(items)} classes"
    *others, last = map(name, items)
    return f"{', '.join(others)} or {last}" if others else last


def agree(how_many: int | Sized, one: str, several: str) -> str:
    """The word that goes with a count, or with a list."""
    size = how_many if isinstance(how_many, int) else len(how_many)
    return one if size == 1 else several


def plural(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(s|x|ch|sh)$", word) else "s")
