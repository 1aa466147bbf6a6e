"""What each coefficient of a linear model compares. In a column of two levels, that is the one with the other.

As fitted, each of the two would get half of their gap; and so would a column of 0 and 1, per standard deviation.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.analysis.sections.effects.terms import reference_among
from reporter.features.columns import is_a_gap, level_name
from reporter.features.linear import ScaledInputs
from reporter.features.matrix import Feature, Rows
from reporter.table.numbers import number_text


@dataclass(frozen=True)
class Contrast:
    feature: str
    column: str
    level: str | None = None
    against: str | None = None

    @property
    def name(self) -> str:
        return self.feature if self.level is None else f"{self.feature}: {self.level}"


def as_contrasts(coefficients: np.ndarray, inputs: ScaledInputs, rows: Rows) -> tuple[list[Contrast], np.ndarray]:
    """The last axis of the coefficients runs over the outputs of `inputs`, which was fitted to these rows."""
    by_contrast: list[tuple[Contrast, np.ndarray]] = []
    for output, feature in enumerate(inputs.scaler.outputs):
        is_a_mark = output >= len(inputs.amounts)
        contrast, width = (
            (Contrast(feature.name, feature.column), 1.0) if is_a_mark else _of_an_amount(output, inputs, rows)
        )
        by_contrast.append((contrast, coefficients[..., output] * width))

    of_levels = coefficients[..., len(inputs.scaler.outputs) :]
    for place, outputs in zip(inputs.levels, inputs.one_hot.outputs_by_feature(), strict=True):
        feature = rows.features[place]
        by_level = {inputs.one_hot.outputs[output].levels[0]: of_levels[..., output] for output in outputs}
        against = _first_of_two(feature, rows.X[:, place])
        start = by_level.pop(against) if against in by_level else 0
        by_contrast += [
            (Contrast(feature.name, feature.column, level, against), own - start) for level, own in by_level.items()
        ]
    return [contrast for contrast, _ in by_contrast], np.stack([own for _, own in by_contrast], axis=-1)


def _of_an_amount(output: int, inputs: ScaledInputs, rows: Rows) -> tuple[Contrast, float]:
    """And how far apart, once scaled, the two values lie that it compares."""
    feature, values = rows.features[inputs.amounts[output]], rows.X[:, inputs.amounts[output]]
    if feature.past or feature.extra or feature.axis or pd.Series(values).nunique() != 2:
        return Contrast(feature.name, feature.column), 1.0
    ends = [np.nanargmin(values), np.nanargmax(values)]
    low, high = inputs.transform(rows.X[ends])[:, output]
    against, level = (
        number_text(end) if feature.kind == "number" else level_name(feature, end) for end in values[ends].tolist()
    )
    return Contrast(feature.name, feature.column, level, against), high - low


def _first_of_two(feature: Feature, values: np.ndarray) -> str | None:
    """The reference, if the column has two levels beside its gaps."""
    codes = [code for code in pd.Series(values).value_counts().index if not is_a_gap(feature, code)]
    return level_name(feature, reference_among(feature, codes)) if len(codes) == 2 else None
