"""Numbers and users' text, as the report shows them."""

import math
import re
from collections.abc import Iterable

NO_VALUE = "–"
# Control characters drive terminals and break SVG; direction overrides reverse the text around them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LEADING_UNIT = re.compile(r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿]")


def printable(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


def clip(text: str, most: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def number(value: float | None, digits: int = 3, signed: bool = False) -> str:
    """With separators, to `digits` significant digits."""
    if value is None or not math.isfinite(value):
        return NO_VALUE
    if not value:
        return "0"
    mantissa, power = f"{abs(value):.{digits - 1}e}".split("e")
    if -8 < int(power) < 15:
        text = f"{float(f'{mantissa}e{power}'):,.{max(digits - 1 - int(power), 0)}f}"
    else:
        text = f"{mantissa[:4]} × 10{str(int(power)).translate(_SUPERSCRIPTS)}"
    return ("−" if value < 0 else "+" * signed) + text


def trimmed(value: float | None, digits: int = 4) -> str:
    """Without trailing zeros: a setting, or an axis label."""
    return re.sub(r"\.0+(?!\d)|(\.\d*?[1-9])0+(?!\d)", r"\1", number(value, digits))


def count(value: int) -> str:
    return f"{value:,}"


def cell(value: float | str | None, is_year: bool = False) -> str:
    """A value from the table. Its whole part is never rounded."""
    if value is None or isinstance(value, str):
        return NO_VALUE if value is None else clip(value, 40)
    text = trimmed(value, max(4, len(f"{abs(value):.0f}")) if abs(value) < 1e15 else 3)
    return text.replace(",", "") if is_year else text


def percent(share: float | None, decimals: int | None = None) -> str:
    """A share that is neither none nor all is never rounded to either."""
    if share is None or not math.isfinite(share):
        return NO_VALUE
    if abs(share) >= 10:
        return number(100 * share) + "%"
    decimals = int(0 < abs(share) < 0.095) if decimals is None else decimals
    step = 10.0**-decimals
    if 0 < abs(share) * 100 < step / 2:
        return f"under {step:g}%"
    if 0 < 100 - share * 100 <= step / 2:
        return f"over {100 - step:g}%"
    return f"{100 * share:.{decimals}f}%".replace("-", "−")


def ratio(value: float | None) -> str:
    if value is None or not math.isfinite(value):
        return NO_VALUE
    decimals = 4 if 0.9995 <= value < 0.99995 else 3
    return number(value) if abs(value) >= 10 else f"{value:z.{decimals}f}".replace("-", "−")


def with_unit(text: str, unit: str | None) -> str:
    if not unit or text == NO_VALUE:
        return text
    if _LEADING_UNIT.fullmatch(unit):
        return re.sub(r"^[−+]?", lambda sign: sign[0] + unit, text)
    return text + ("" if unit == "%" else "\u00a0") + unit


def difference(value: float | None, unit: str | None, signed: bool = False) -> str:
    """An error in the target's unit. The gap between two percentages is in points."""
    return with_unit(number(value, signed=signed), "points" if unit == "%" else unit)


def digits_to_tell(low: float, high: float) -> int:
    """Significant digits that tell values in this range apart, however far from zero it lies."""
    size = max(abs(low), abs(high))
    return 3 + int(math.log10(size / (high - low))) if high - low > size * 1e-12 and size > high - low else 3


def short(value: float, digits: int = 3) -> str:
    """For an axis."""
    for size, suffix in ((1e9, "bn"), (1e6, "M"), (1e3, "k")) if digits <= 4 and 1e3 <= abs(value) < 1e12 else ():
        if abs(value) >= size:
            return trimmed(value / size, digits) + suffix
    return trimmed(value, max(digits, 4))


def listed(items: Iterable[str], most: int = 6) -> str:
    texts = list(items)
    if len(texts) > most:
        texts = [*texts[:most], f"{len(texts) - most:,} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def names(items: Iterable[str], most: int = 6) -> str:
    return listed((f"“{clip(item)}”" for item in items), most)


def plural(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search(r"(s|x|ch|sh)$", word) else "s")
