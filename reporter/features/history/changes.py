"""How an input has changed since the cut-off. The target's past already holds the effect of its earlier values."""

from typing import Literal

import numpy as np

from reporter.features.history.grid import Asked, Grid
from reporter.features.matrix import Feature


def changes_of(
    feature: Feature, values: np.ndarray, grid: Grid, asked: Asked, recent: int, unit: np.ndarray
) -> dict[Feature, np.ndarray]:
    """Each also per unit, since a fixed amount moves the target by fewer units where those are large."""
    earlier_values = {
        "its recent mean": grid.recent_mean(asked.entities, asked.cut_offs, recent),
        "its last value": grid.latest(asked.entities, asked.cut_offs),
    }
    changes = {}
    for label, earlier in earlier_values.items():
        change = np.nan_to_num(values - earlier)
        changes[_derived(feature, f"against {label}", "change")] = change
        changes[_derived(feature, f"against {label}, per usual miss", "change_in_units")] = change / unit
    return changes


def _derived(feature: Feature, label: str, past: Literal["change", "change_in_units"]) -> Feature:
    return Feature(name=f"{feature.name} ({label})", column=feature.column, kind="number", past=past)
