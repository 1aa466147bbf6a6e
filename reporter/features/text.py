"""How free text is encoded: its length, its most telling words, and amounts such as the 300 of "300 HP"."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from reporter.features.matrix import Feature
from reporter.table.levels import level_codes

MOST_WORDS = 40
FEWEST_ROWS_PER_WORD = 8
MOST_UNITS = 4
# The share of the rows in which a unit must appear.
UNIT_SHARE = 0.1
VOCABULARY_PHRASES = 20_000
# Labels such as "3.5L V6 Turbo" are also read as text once there are too many to learn one by one.
PHRASE_LEVELS = 30
WORDS_PER_PHRASE = 2
PROBED_LEVELS = 1000
_WORD = re.compile(r"\w{2,}")
_AMOUNT = re.compile(r"(?<![\w.,])(\d{1,9}(?:\.\d+)?)[ -]?([^\W\d_]{1,10})\b")
# The place of the first feature.
_LENGTH = 0


def holds_phrases(column: pd.Series) -> bool:
    if column.dtype != "category" or len(column.cat.categories) <= PHRASE_LEVELS:
        return False
    lengths = [len(level.split()) for level in column.cat.categories[:PROBED_LEVELS]]
    return bool(np.mean(lengths) >= WORDS_PER_PHRASE)


class TextColumn:
    def __init__(self, name: str, column: pd.Series) -> None:
        self.name = name
        units, words = _vocabulary(column)
        self.place_of_unit = {unit: place for place, unit in enumerate(units, start=_LENGTH + 1)}
        self.place_of_word = {word: place for place, word in enumerate(words, start=_LENGTH + 1 + len(units))}
        # Features are numbered, not named, since the words are the users' own and may be private.
        labels = ["length"]
        labels += [f"amount {number}" for number in range(len(units))]
        labels += [f"word {number}" for number in range(len(words))]
        self.features = [Feature(name=f"{name} ({label})", column=name, kind="number", extra=True) for label in labels]

    def encode(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        codes, phrases = level_codes(frame[self.name])
        # One row per distinct phrase, and a last one for the gaps.
        table = np.zeros((len(phrases) + 1, len(self.features)), dtype=np.float32)
        table[:, list(self.place_of_unit.values())] = np.nan
        for row, phrase in zip(table, phrases, strict=False):
            self._fill(row, phrase.casefold())
        return (feature[codes] for feature in table.T)

    def _fill(self, row: np.ndarray, phrase: str) -> None:
        words = _WORD.findall(phrase)
        row[_LENGTH] = len(words)
        row[[self.place_of_word[word] for word in words if word in self.place_of_word]] = 1
        if not self.place_of_unit:
            return
        for amount, unit in _AMOUNT.findall(phrase):
            if unit in self.place_of_unit:
                row[self.place_of_unit[unit]] = float(amount)


def _vocabulary(column: pd.Series) -> tuple[list[str], list[str]]:
    """The units and the words that get a feature."""
    counts = column.value_counts().iloc[:VOCABULARY_PHRASES]
    rows = counts.sum()
    rows_with_word: Counter[str] = Counter()
    rows_with_unit: Counter[str] = Counter()
    for phrase, count in counts[counts > 0].items():
        folded = phrase.casefold()
        rows_with_word.update(dict.fromkeys(_WORD.findall(folded), count))
        rows_with_unit.update({unit: count for _, unit in _AMOUNT.findall(folded)})
    units = [unit for unit, count in rows_with_unit.most_common(MOST_UNITS) if count >= UNIT_SHARE * rows]

    # A word parts the rows in two. It tells most where the smaller side is largest.
    smaller_side = {word: min(count, rows - count) for word, count in rows_with_word.items()}
    most_telling = sorted(smaller_side, key=lambda word: (-smaller_side[word], word))[:MOST_WORDS]
    return units, [word for word in most_telling if smaller_side[word] >= FEWEST_ROWS_PER_WORD]
