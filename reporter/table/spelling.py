"""Decides, from all of a column's cells, whether it holds numbers, dates or words, and how they are written."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from reporter.errors import quoted
from reporter.table.cells import Cells
from reporter.table.dates import choose_order, choose_pivot, parse_clock, parse_date
from reporter.table.markers import MISSING_AMONG_NUMBERS, missing_among_words
from reporter.table.numbers import CURRENCY, decimal_evidence, parse_number, unit_key
from reporter.table.types import DecimalMark, Note, ReadOptions, Spelling, name_key

# A column is of a kind when this share of its filled cells is. The rest are named, counted and treated as missing.
KIND_SHARE = 0.8
# With so few distinct numbers, a word that repeats is one more level (1, 2, 3, "4+") and no slip of the pen.
FEW_NUMBERS = 10
SLIP_SHARE = 0.05
# Distinct cells that are tried before a whole column is parsed as one kind.
PROBE_CELLS = 300
# float64 holds 15 digits exactly; longer whole numbers are labels.
_TOO_LONG = re.compile(r"\d{16,}")
_LEADING_ZERO = re.compile(r"0\d+")
# Beside bare numbers these change the scale, so 5k and 900, or 97% and 0.97, are mixed units.
_SCALES = {"%", "‰", "k", "m", "M", "b", "bn", "mm", "mn", "million", "billion", "thousand", "lakh", "crore"}


def number_markers(options: ReadOptions) -> frozenset[str]:
    return MISSING_AMONG_NUMBERS | set(map(name_key, options.missing))


def word_spelling(cells: Cells, options: ReadOptions) -> Spelling:
    return Spelling("words", missing=missing_among_words(set(cells.keys)) | set(map(name_key, options.missing)))


def _probe(cells: Cells, filled: np.ndarray) -> np.ndarray:
    """The commonest cells and a spread of the rest."""
    common = filled[np.argsort(-cells.counts[filled], kind="stable")[:PROBE_CELLS]]
    return np.union1d(common, filled[:: max(1, len(filled) // PROBE_CELLS)])


def decimal_vote(cells: Cells) -> DecimalMark | None:
    """The mark that a column of numbers proves. It settles `1,234` in columns that prove nothing."""
    numbers = [parse_number(value) for value in cells.values[:PROBE_CELLS]]
    if sum(number is not None for number in numbers) < KIND_SHARE * len(numbers):
        return None
    evidence = decimal_evidence(filter(None, numbers))
    return None if evidence["."] == evidence[","] else "." if evidence["."] > evidence[","] else ","


def _has_bare_hundreds(cells: Cells) -> bool:
    """Whether points, and no commas, occur in the column beside whole numbers from 100 to 999, and none larger."""
    bare = [abs(number.by_point) for number in cells.numbers if number and number.by_point == number.by_comma]
    return bool(bare) and 100 <= max(bare) < 1000 and not any("," in text for text in cells.texts)


def number_spelling(
    name: str, cells: Cells, options: ReadOptions, usual: DecimalMark, proven: bool
) -> tuple[Spelling, list[Note]]:
    """How the column's numbers are written, supposing that it holds numbers."""
    units: Counter[str] = Counter()
    for number, count in zip(cells.numbers, cells.counts, strict=True):
        if number and number.unit:
            units[number.unit] += count
    evidence = decimal_evidence(filter(None, cells.numbers))
    own: DecimalMark = usual if evidence["."] == evidence[","] else "." if evidence["."] > evidence[","] else ","
    # 987 beside 1.081 and 1.250: a format with three decimals would have written 987.000.
    groups_by_point = (
        not evidence["."] and not evidence[","] and evidence["?"] >= FEW_NUMBERS and _has_bare_hundreds(cells)
    )
    decimal = options.decimal or ("," if groups_by_point else own)
    notes = []
    undecided = bool(evidence["."]) == bool(evidence[","]) and not options.decimal
    if evidence["?"] and undecided:
        at = next(i for i, number in enumerate(cells.numbers) if number and decimal_evidence([number])["?"])
        number = cells.numbers[at]
        assert number is not None
        if "," in cells.texts[at] or decimal == ",":
            # A comma between digits in a comma-separated file, or after a dollar sign, groups thousands.
            doubtful = bool(evidence["."]) or (decimal == "," and (not proven or usual == "."))
            text = f"{quoted([cells.texts[at]])} was read as {number.value(decimal):g}"
            notes.append(Note(text, name, doubtful, override="state the decimal mark in the study"))
    unit = units.most_common(1)[0][0] if units else ""
    bare = sum(count for number, count in zip(cells.numbers, cells.counts, strict=True) if number and not number.unit)
    if unit and units[unit] < bare and not re.fullmatch(CURRENCY, unit):
        unit = ""
    padded = [len(text) for text in cells.texts if _LEADING_ZERO.fullmatch(text)]
    return Spelling("number", decimal, unit, max(padded, default=0), missing=number_markers(options)), notes


def _holds_numbers(cells: Cells, filled: np.ndarray, spelling: Spelling) -> bool:
    numbers = {at: number for at in filled if (number := cells.numbers[at])}
    fitting = [at for at, number in numbers.items() if unit_key(number.unit) in ("", unit_key(spelling.unit))]
    total = cells.counts[filled].sum()
    stray_share = 1 - cells.counts[fitting].sum() / total
    if stray_share > 1 - KIND_SHARE + 1e-9 or (len(fitting) <= FEW_NUMBERS and stray_share > SLIP_SHARE):
        return False
    if unit_key(spelling.unit) in _SCALES and any(not numbers[at].unit and numbers[at].by_point for at in fitting):
        return False
    if spelling.unit and cells.counts[list(set(numbers) - set(fitting))].sum() > 1:
        return False  # $850K and $1.1M: dropping the rarer unit would drop just the largest values
    texts = [cells.texts[at] for at in fitting]
    if not all(text.isdigit() for text in texts):
        return True
    if any(map(_TOO_LONG.fullmatch, texts)):
        return False
    if spelling.width and len({int(text) for text in texts}) < len(set(texts)) and spelling.width > 2:
        return False  # 007 and 7 are both in use, so the zeros tell codes apart
    # 1001, 1002, C1003: whole numbers of one length, or all distinct, beside codes with letters.
    strays = set(filled) - set(fitting)
    coded = any(re.fullmatch(r"[A-Za-z]{1,4}-?\d+[A-Za-z]?|\d{3,}-?[A-Z]|\d{3,}-\d+", cells.texts[at]) for at in strays)
    return not (coded and (len({len(text) for text in texts}) == 1 or len(filled) == total))


def date_spelling(name: str, cells: Cells, options: ReadOptions, usual: DecimalMark) -> tuple[Spelling, list[Note]]:
    spelling = Spelling("date", missing=number_markers(options), century_pivot=choose_pivot(cells.texts))
    if options.day_first is not None:
        return replace(spelling, day_first=options.day_first), []
    # Where decimals take a comma, the day comes first.
    day_first, doubtful = choose_order(cells.texts, usually_day_first=usual == ",")
    order = "day first" if day_first else "month first"
    notes = []
    if doubtful:
        text = f"the dates do not settle whether the day or the month comes first, and were read {order}"
        notes.append(Note(text, name, doubtful=True, override="set day_first in the study"))
    elif re.match(r"\d{1,2}[-/.]\d", cells.texts[0] if cells.texts else ""):
        notes.append(Note(f"dates were read {order}", name))
    return replace(spelling, day_first=day_first), notes


def choose_spelling(
    name: str, cells: Cells, options: ReadOptions, usual: DecimalMark, proven: bool
) -> tuple[Spelling, list[Note]]:
    markers = number_markers(options)
    filled = np.flatnonzero([key not in markers for key in cells.keys])
    if not len(filled):
        return (word_spelling(cells, options) if "none" in cells.keys else Spelling("number", missing=markers)), []
    probe = _probe(cells, filled)

    def share(fits: list[bool]) -> float:
        return float(np.average(fits, weights=cells.counts[probe]))

    texts = [cells.texts[at] for at in probe]
    if (
        share([bool(parse_date(text, True) is not None or parse_date(text, False) is not None) for text in texts])
        >= KIND_SHARE
    ):
        return date_spelling(name, cells, options, usual)
    if share([not np.isnan(parse_clock(text)) for text in texts]) >= KIND_SHARE:
        return Spelling("clock", missing=markers), [Note("times of day were read as hours since midnight", name)]
    if share([parse_number(cells.values[at]) is not None for at in probe]) >= KIND_SHARE / 2:
        spelling, notes = number_spelling(name, cells, options, usual, proven)
        if _holds_numbers(cells, filled, spelling):
            return spelling, notes
        units = {unit_key(number.unit): number.unit for number in cells.numbers if number and number.unit}
        if units and all(cells.numbers[at] for at in filled) and len(filled) > FEW_NUMBERS:
            note = Note(f"the units differ from cell to cell ({quoted(units.values())}), so it was read as words", name)
            return word_spelling(cells, options), [note]
    return word_spelling(cells, options), []
