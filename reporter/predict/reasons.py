"""Explanations as the columns that `predict --explain` writes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reporter.predict.explaining import Explanations
from reporter.tasks.task import Task

REASONS = 3
EFFECTS = [f"effect_{number}" for number in range(1, REASONS + 1)]
REASON_COLUMNS = [f"reason_{number}" for number in range(1, REASONS + 1)]
# A part below this share of the typical value is an artefact of floating point.
ROUNDING = 1e-12


def with_part(explanations: Explanations, column: str, part: np.ndarray) -> Explanations:
    columns = list(dict.fromkeys([*explanations.columns, column]))
    parts = np.pad(explanations.parts, [(0, 0), (0, len(columns) - len(explanations.columns))])
    parts[:, columns.index(column)] += part
    return replace(explanations, columns=columns, parts=parts)


def reason_columns(explanations: Explanations) -> dict[str, np.ndarray]:
    """With fewer columns that play a part, a row has empty reasons, with an effect of 0."""
    lacking = max(REASONS - len(explanations.columns), 0)
    padded = replace(explanations, parts=np.pad(explanations.parts, [(0, 0), (0, lacking)]))
    places = padded.largest(REASONS)
    effects = np.take_along_axis(padded.parts, places, axis=1)
    is_a_reason = np.abs(effects) > ROUNDING * np.abs(explanations.typical[:, np.newaxis])
    names = np.array([*explanations.columns, *[""] * lacking], dtype=object)
    effects = np.where(is_a_reason, effects, 0)
    return {
        "typical": explanations.typical,
        **dict(zip(REASON_COLUMNS, np.where(is_a_reason, names[places], "").T, strict=True)),
        **dict(zip(EFFECTS, effects.T, strict=True)),
        "effect_rest": padded.parts.sum(axis=1) - effects.sum(axis=1),
    }


def rounded_to_add_up(explained: pd.DataFrame, background: pd.DataFrame, task: Task) -> pd.DataFrame:
    """As each row's prediction is rounded, and the typical value as the `background`'s. The rest takes what is left."""
    outputs = task.outputs_to_explain(task.estimates_in(explained))
    rounded = task.rounded(explained)
    totals = task.estimates_in(rounded)[outputs, np.arange(len(rounded))]

    steps, typical_steps = task.steps_per_unit(explained), task.steps_per_unit(background).min()
    typical = _rounded(explained["typical"].to_numpy(), typical_steps)
    effects = _rounded(explained[EFFECTS].to_numpy().T, steps)
    rest = _rounded(totals - typical - effects.sum(axis=0), np.maximum(steps, typical_steps))
    return rounded.assign(typical=typical, **dict(zip(EFFECTS, effects, strict=True)), effect_rest=rest)


def _rounded(values: np.ndarray, steps_per_unit: np.ndarray) -> np.ndarray:
    return (values * steps_per_unit).round() / steps_per_unit + 0.0  # -0.0 becomes 0.0
