"""Turns typed rows into one matrix of numbers. It works row by row and never sees the target."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from reporter.study import names
from reporter.study.schema import FEATURE_ROLES, Column, Study
from reporter.table.dates import MONTH_NAMES
from reporter.table.numbers import number_text
from reporter.table.types import Spelling, name_key

UNSEEN = -1
ABSENT, UNKNOWN = "Absent", "Unknown"
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
# A calendar part is used once the dates cover its cycle; before that it would only repeat the trend.
DAYS_FOR_SEASONS, DAYS_FOR_WEEKDAYS = 360, 14
MOST_WORDS, MOST_UNITS = 40, 4
FEWEST_ROWS_PER_WORD = 8
UNIT_SHARE = 0.1
# Labels such as "3.5L V6 Turbo" are also read as text once there are too many to learn one by one.
PHRASE_LEVELS = 30
VOCABULARY_PHRASES = 20_000
_WORD = re.compile(r"\w{2,}")
_AMOUNT = re.compile(r"(?<![\w.,])(\d{1,9}(?:\.\d+)?)[ -]?([^\W\d_]{1,10})\b")


@dataclass(frozen=True)
class Feature:
    """One column of the matrix. A `level` is a position in `levels`, or UNSEEN; the other kinds are NaN if missing."""

    name: str
    column: str
    kind: Literal["number", "grade", "level"]
    levels: tuple[str, ...] = ()
    extra: bool = False
    """Left out of plain ridge, whose coefficients the report lists."""
    axis: Literal["latitude", "longitude", "time"] | None = None


def level_codes(column: pd.Series, width: int = 0) -> tuple[np.ndarray, list[str]]:
    """Each row's position among the level names, or -1 where it is missing."""
    if column.dtype == "category":
        return column.cat.codes.to_numpy(), column.cat.categories.tolist()
    codes, values = pd.factorize(column, sort=True)
    return codes, [number_text(value, width) if isinstance(value, float) else str(value) for value in values.tolist()]


def _absent(frame: pd.DataFrame, name: str, rule: Column) -> np.ndarray:
    if rule.absent_when_zero:
        return frame[name].isna().to_numpy() & (frame[rule.absent_when_zero].to_numpy() == 0)
    return frame[name].isna().to_numpy() & (rule.missing == "absent")


class _Numbers:
    def __init__(self, name: str, rule: Column, column: pd.Series) -> None:
        self.name, self.rule = name, rule
        parts = names.words(name)
        axis: Literal["latitude", "longitude"] | None = None
        if any(map(names.LATITUDE.fullmatch, parts)) and column.abs().max() <= 90:
            axis = "latitude"
        elif any(map(names.LONGITUDE.fullmatch, parts)) and column.abs().max() <= 360:
            axis = "longitude"
        self.features = [Feature(name, name, "number", axis=axis)]

    def encode(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        values = frame[self.name].to_numpy()
        has_rule = self.rule.absent_when_zero or self.rule.missing == "absent"
        yield np.where(_absent(frame, self.name, self.rule), 0, values) if has_rule else values


class _Levels:
    def __init__(self, name: str, rule: Column, column: pd.Series, width: int) -> None:
        self.name, self.rule, self.width = name, rule, 0 if rule.role == "ordinal" else width
        if rule.role == "ordinal":
            levels = list(rule.levels)
            self.features = [Feature(name, name, "grade", rule.levels)]
        else:
            codes, texts = level_codes(column, width)
            levels = [texts[code] for code in np.flatnonzero(np.bincount(codes + 1)[1:])]
            # The table may have an "Unknown" of its own, which must not be taken for a gap.
            gaps = [f"{word} (no entry)" if word in levels else word for word in (ABSENT, UNKNOWN)]
            self.features = [Feature(name, name, "level", (*levels, *gaps))]
        self.count = len(levels)
        self.places = {name_key(level): place for place, level in enumerate(levels)}

    def _places(self, column: pd.Series, unseen: float, unknown: float) -> np.ndarray:
        codes, texts = level_codes(column, self.width)
        return np.array([*(self.places.get(name_key(text), unseen) for text in texts), unknown], dtype=float)[codes]

    def unseen(self, frame: pd.DataFrame) -> np.ndarray:
        return self._places(frame[self.name], UNSEEN, 0) == UNSEEN

    def encode(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        graded = self.rule.role == "ordinal"
        values = self._places(frame[self.name], *((np.nan, np.nan) if graded else (UNSEEN, self.count + 1)))
        if self.rule.absent_when_zero or self.rule.missing == "absent":
            # Having none ranks below the lowest grade.
            values[_absent(frame, self.name, self.rule)] = -1 if graded else self.count
        yield values


class _Dates:
    def __init__(self, name: str, column: pd.Series) -> None:
        self.name, self.parts = name, list[str]()
        self.features = [Feature(f"{name} (trend)", name, "number", axis="time")]
        dates = pd.DatetimeIndex(column.dropna())
        days = (dates.max() - dates.min()).days if len(dates) else 0
        for part, label, levels, applies in (
            ("month", "month", (UNKNOWN, *MONTH_NAMES), days >= DAYS_FOR_SEASONS),
            ("day_of_week", "weekday", WEEKDAYS, days >= DAYS_FOR_WEEKDAYS and dates.day.nunique() > 4),
            ("hour", "hour", tuple(f"{hour:02}:00" for hour in range(24)), True),
            ("day_of_year", "day of year", (), days >= DAYS_FOR_SEASONS),
            ("day", "day of month", (), days >= DAYS_FOR_SEASONS),
        ):
            if applies and getattr(dates, part).nunique() > 1:
                self.parts.append(part)
                self.features.append(
                    Feature(f"{name} ({label})", name, "level" if levels else "number", levels, not levels)
                )

    def encode(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        dates = pd.DatetimeIndex(frame[self.name])
        yield ((dates - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy()
        for part, feature in zip(self.parts, self.features[1:], strict=True):
            values = getattr(dates, part).to_numpy(dtype=float)
            yield np.nan_to_num(values, nan=UNSEEN) if feature.levels else values


class _Text:
    """The length, the commonest words, and amounts with a unit, such as the 300 of "300 HP"."""

    def __init__(self, name: str, column: pd.Series) -> None:
        self.name = name
        words, units = Counter[str](), Counter[str]()
        counts = column.value_counts().iloc[:VOCABULARY_PHRASES]
        for phrase, count in counts[counts > 0].items():
            words.update(dict.fromkeys(_WORD.findall(phrase.casefold()), count))
            units.update({unit: count for _, unit in _AMOUNT.findall(phrase.casefold())})
        rows = counts.sum()
        # The most telling words are those nearest to being in half of the rows.
        ranked = sorted((-min(count, rows - count), word) for word, count in words.items())
        self.words = [word for rarity, word in ranked[:MOST_WORDS] if -rarity >= FEWEST_ROWS_PER_WORD]
        self.units = [unit for unit, count in units.most_common(MOST_UNITS) if count >= UNIT_SHARE * rows]
        parts = [
            "length",
            *(f"amount {at}" for at in range(len(self.units))),
            *(f"word {at}" for at in range(len(self.words))),
        ]
        self.features = [Feature(f"{name} ({part})", name, "number", extra=True) for part in parts]

    def encode(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        codes, phrases = level_codes(frame[self.name])
        values = np.zeros((len(phrases) + 1, len(self.features)), dtype=np.float32)
        values[:, 1 : 1 + len(self.units)] = np.nan
        units = {unit: at for at, unit in enumerate(self.units, 1)}
        words = {word: at for at, word in enumerate(self.words, 1 + len(units))}
        for row, phrase in zip(values, map(str.casefold, phrases), strict=False):
            found = _WORD.findall(phrase)
            row[0] = len(found)
            row[[words[word] for word in found if word in words]] = 1
            for amount, unit in _AMOUNT.findall(phrase) if units else ():
                if unit in units:
                    row[units[unit]] = float(amount)
        return (column[codes] for column in values.T)


def _holds_phrases(column: pd.Series) -> bool:
    levels = column.cat.categories if column.dtype == "category" else []
    return len(levels) > PHRASE_LEVELS and bool(np.mean([len(level.split()) for level in levels[:1000]]) >= 2)


class Encoder:
    """Learns the levels and words of some rows, and then encodes any rows."""

    def __init__(self, frame: pd.DataFrame, study: Study, spellings: Mapping[str, Spelling]) -> None:
        self._parts: list[_Numbers | _Levels | _Dates | _Text] = []
        for name in study.with_role(*FEATURE_ROLES):
            rule, column = study.columns[name], frame[name]
            if rule.role == "numeric":
                self._parts.append(_Numbers(name, rule, column))
            elif rule.role == "date":
                self._parts.append(_Dates(name, column))
            elif rule.role != "text":
                self._parts.append(_Levels(name, rule, column, spellings[name].width))
            if rule.role == "text" or (rule.role == "categorical" and _holds_phrases(column)):
                self._parts.append(_Text(name, column))
        self.features = tuple(feature for part in self._parts for feature in part.features)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        matrix = np.empty((len(frame), len(self.features)), order="F")
        for place, values in enumerate(values for part in self._parts for values in part.encode(frame)):
            matrix[:, place] = values
        return matrix

    def unseen(self, frame: pd.DataFrame) -> dict[str, np.ndarray]:
        """Per column of levels, a mask of the rows with a level that was not learned."""
        return {part.name: part.unseen(frame) for part in self._parts if isinstance(part, _Levels)}
