"""Turns typed rows into one matrix of numbers. It works row by row and never sees the target."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Protocol

import numpy as np
import pandas as pd

from reporter.features.columns import BenchmarkColumn, DateColumn, LevelColumn, NumberColumn
from reporter.features.matrix import Feature
from reporter.features.text import TextColumn, holds_phrases
from reporter.screen.suspects import Suspect
from reporter.study.schema import FEATURE_ROLES, ColumnSettings, Study
from reporter.table.types import Spelling


class ColumnEncoder(Protocol):
    features: list[Feature]

    def encode(self, frame: pd.DataFrame) -> Iterator[np.ndarray]:
        """The values of each feature in turn."""


class Encoder:
    """Learns the levels and words of some rows, and then encodes any rows."""

    def __init__(self, frame: pd.DataFrame, study: Study, spellings: Mapping[str, Spelling]) -> None:
        self.columns: list[ColumnEncoder] = []
        for name in study.with_role(*FEATURE_ROLES):
            self.columns += _encoders_for(name, study.columns[name], frame[name], spellings[name])
        if study.benchmark:
            self.columns.append(BenchmarkColumn(study.benchmark))
        features = [feature for column in self.columns for feature in column.features]
        self.features = tuple(_marked_if_dating(feature, study.split.time) for feature in features)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        matrix = np.empty((len(frame), len(self.features)), order="F")
        features = (values for column in self.columns for values in column.encode(frame))
        for place, values in enumerate(features):
            matrix[:, place] = values
        return matrix

    def unseen_rows(self, frame: pd.DataFrame) -> dict[str, np.ndarray]:
        """Per column of levels, a mask of the rows with a level that was not learned."""
        return {column.name: column.unseen_rows(frame) for column in self.columns if isinstance(column, LevelColumn)}


def _marked_if_dating(feature: Feature, time: str | None) -> Feature:
    is_the_time = feature.column == time and (feature.axis == "time" or feature.name == time)
    return replace(feature, dates_the_row=True) if is_the_time and feature.kind == "number" else feature


def _encoders_for(name: str, settings: ColumnSettings, column: pd.Series, spelling: Spelling) -> list[ColumnEncoder]:
    if settings.role == "numeric":
        return [NumberColumn(name, settings, column)]
    if settings.role == "date":
        return [DateColumn(name, column)]
    if settings.role == "text":
        return [TextColumn(name, column)]
    levels = LevelColumn(name, settings, column, spelling.width)
    if settings.role == "categorical" and holds_phrases(column):
        return [levels, TextColumn(name, column)]
    return [levels]


def to_suspects(frame: pd.DataFrame, study: Study, spellings: Mapping[str, Spelling]) -> list[Suspect]:
    """The features, for the leak screen. Of a date only its trend, since no formula is made of weekdays."""
    encoder = Encoder(frame, study, spellings)
    suspects = []
    for feature, values in zip(encoder.features, encoder.encode(frame).T, strict=True):
        is_calendar_part = study.columns[feature.column].role == "date" and feature.axis != "time"
        if not is_calendar_part:
            suspects.append(Suspect(feature.column, values, kind="label" if feature.kind == "level" else "amount"))
    return suspects
