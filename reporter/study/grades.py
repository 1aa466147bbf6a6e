"""The order of graded levels, from common vocabularies or from numbers in their names. Never from the target."""

import re
from collections.abc import Sequence

from reporter.table.types import name_key

# Lowest first. Words in one rung are synonyms, and a column that uses two of them is left unordered.
_LADDERS = [
    "po < fa < ta < gd < ex",
    "terrible, very poor, very bad < poor, bad < below average < fair < average, typical, ok, okay, satisfactory"
    " < above average < good < very good < great < excellent < outstanding, exceptional",
    "none, no < very low, minimal < low, lo < medium, med, moderate, mid, middle, normal, average < high, hi"
    " < very high < extreme, critical",
    "none, no < minimal, slight < mild, minor, light < moderate < major, heavy, serious < severe < critical, extreme",
    "tiny, very small < small < medium, mid < large, big < very large, extra large, huge",
    "xxs < xs < s < m < l < xl < xxl, 2xl < xxxl, 3xl",
    "strongly disagree < disagree < somewhat disagree < neutral, neither agree nor disagree, undecided"
    " < somewhat agree < agree < strongly agree",
    "very dissatisfied, very unsatisfied < dissatisfied, unsatisfied < neutral < satisfied < very satisfied",
    "very unlikely < unlikely < neutral < likely < very likely",
    "never < rarely, seldom < occasionally < sometimes < often, frequently < usually, very often < always",
    "never < yearly, annually < quarterly < monthly < weekly < daily",
    "none < primary, elementary < secondary, high school < some college < associate, associates"
    " < bachelor, bachelors, bachelor's, undergraduate < master, masters, master's < phd, doctorate",
    "beginner, novice, basic < intermediate < advanced < expert",
    "intern < entry, entry level < junior < mid, mid level < senior < lead < principal < director < executive",
    "bronze < silver < gold < platinum < diamond",
    "freezing < cold < cool < mild < warm < hot",
    "zero < one < two < three < four < five < six < seven < eight < nine < ten < eleven < twelve",
    "first < second < third < fourth < fifth",
    "i < ii < iii < iv < v",
    "$ < $$ < $$$ < $$$$ < $$$$$",
]
_RANKS = [
    {word: rank for rank, rung in enumerate(ladder.split(" < ")) for word in rung.split(", ")} for ladder in _LADDERS
]
_BAND = re.compile(
    r"(?P<side>[<>≤≥]=?|under|below|less than|up to|over|above|more than)? ?"
    r"[$€£]?(?P<low>\d[\d,]*(?:\.\d+)?)(?P<low_scale>[km]\b)?"
    r"(?P<upper> ?(?:[-–]|to) ?[$€£]?(?P<high>\d[\d,]*(?:\.\d+)?)(?P<high_scale>[km]\b)?| ?\+| or more)?"
    r"(?P<unit>[ a-z%]*?)s?\+?"
)
_BELOW = ("<", "≤", "under", "below", "less", "up")
_SCALES = {None: 1, "k": 1e3, "m": 1e6}
# Two levels gain nothing from an order, and match some ladder too easily, unless it is one of the first two.
FEWEST_LEVELS, QUALITY_LADDERS = 3, 2
MOST_LEVELS = 30


def grade_order(levels: Sequence[str]) -> tuple[str, ...]:
    """The levels from lowest to highest, or nothing if they are not known grades."""
    if not 2 <= len(levels) <= MOST_LEVELS:
        return ()
    keys = [name_key(level) for level in levels]
    ranks: Sequence = _ladder_ranks(keys) or _band_ranks(keys)
    if len(set(ranks)) < len(levels):
        return ()
    return tuple(level for _, level in sorted(zip(ranks, levels, strict=True)))


def _ladder_ranks(keys: Sequence[str]) -> list[int]:
    """On the first ladder that has all the levels."""
    words = [re.sub(r"[_-]", " ", key) for key in keys]
    ladders = _RANKS if len(keys) >= FEWEST_LEVELS else _RANKS[:QUALITY_LADDERS]
    for ladder in ladders:
        if all(word in ladder for word in words):
            return [ladder[word] for word in words]
    return []


def _band_ranks(keys: Sequence[str]) -> list[tuple[float, int]]:
    """For levels such as `<5 years`, `5-10 years`, `10+ years`."""
    bands = [band for band in map(_BAND.fullmatch, keys) if band]
    share_a_unit = len({band["unit"].strip() for band in bands}) == 1
    if len(bands) < len(keys) or not share_a_unit or not any(band["side"] or band["upper"] for band in bands):
        return []
    return [(_start(band), _side(band)) for band in bands]


def _start(band: re.Match[str]) -> float:
    low = float(band["low"].replace(",", ""))
    high = float((band["high"] or "0").replace(",", ""))
    # The k of 10-20k counts for both ends, and that of 500-1k does not.
    scale = band["low_scale"] or (band["high_scale"] if low < high else None)
    return low * _SCALES[scale]


def _side(band: re.Match[str]) -> int:
    """`<5` comes before `5-10`, and `>5` after `5`."""
    if not band["side"]:
        return 0
    return -1 if band["side"].startswith(_BELOW) else 1
