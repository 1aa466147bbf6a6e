"""Which columns the chosen model leans on, and how its estimate moves with them. Measured on validation rows."""

from collections import defaultdict

import numpy as np
import pandas as pd

from reporter.analysis import results
from reporter.analysis.run import Run
from reporter.features.matrix import Feature
from reporter.models.fitting import Ensemble
from reporter.workers import Workers

# Shuffled rows that are predicted, over all columns and repeats.
PREDICTION_BUDGET, BATCH_ROWS = 16_000, 1200
FEWEST_ROWS, MOST_ROWS, MOST_REPEATS = 120, 1500, 5
# In a wider table, only the columns most correlated with the model's estimate are measured.
MOST_COLUMNS = 120
# The leading columns, whose order page one states, are measured again on more rows.
LEADERS = 10
EFFECTS, EFFECT_ROWS, EFFECT_STEPS, EFFECT_LEVELS = 4, 100, 12, 8
# Below this share of the total, a column's effect is not worth a chart.
SMALLEST_EFFECT = 0.02


class _HeldOut:
    """Validation rows of the kept folds, each with the chosen model as fitted without it."""

    def __init__(self, run: Run) -> None:
        search, recipe = run.selection.search, run.selection.candidates[run.selection.chosen].recipe
        self.models = {number: Ensemble(recipe, fits) for number, fits in search.fold_fits.items()}
        rows = np.concatenate([search.folds[number][1] for number in self.models])
        folds = np.concatenate([np.full(len(search.folds[number][1]), number) for number in self.models])
        chosen = np.random.default_rng(run.study.split.seed).permutation(len(rows))[:MOST_ROWS]
        self.X, self.y, self.folds = search.rows.X[rows[chosen]], search.rows.y[rows[chosen]], folds[chosen]
        self.donors = search.rows.X
        self.predictions = self.predict(self.X[None])[0]

    def predict(self, variants: np.ndarray) -> np.ndarray:
        """For a stack of altered copies of the first rows."""
        count, rows, width = variants.shape
        predictions = np.empty((count, rows))
        for number, model in self.models.items():
            if (own := self.folds[:rows] == number).any():
                predictions[:, own] = model.predict(variants[:, own].reshape(-1, width)).reshape(count, -1)
        return predictions


def _increases(held: _HeldOut, groups: list[list[int]], budget: int, run: Run) -> np.ndarray:
    """How much the mean absolute error grows when a column's values are swapped for other rows'."""
    rows = min(len(held.y), max(budget // len(groups), FEWEST_ROWS))
    repeats = int(np.clip(budget // (rows * len(groups)), 1, MOST_REPEATS))
    # The same donors for every column, so that their order owes nothing to luck.
    donors = held.donors[np.random.default_rng(run.study.split.seed).integers(len(held.donors), size=(repeats, rows))]
    base = np.abs(held.predictions[:rows] - held.y[:rows]).mean()

    def measure(_: None, batch: list[list[int]]) -> np.ndarray:
        variants = np.tile(held.X[:rows], (len(batch), repeats, 1, 1))
        for variant, places in zip(variants, batch, strict=True):
            variant[..., places] = donors[..., places]
        errors = held.predict(variants.reshape(-1, rows, held.X.shape[1])) - held.y[:rows]
        increases: np.ndarray = np.abs(errors).reshape(len(batch), -1).mean(axis=1) - base
        return increases

    size = max(BATCH_ROWS // (rows * repeats), 1)
    batches = [groups[start : start + size] for start in range(0, len(groups), size)]
    return np.concatenate(Workers(run.jobs).map(measure, None, batches, lambda batch: ""))


def _effect(held: _HeldOut, place: int, feature: Feature) -> results.Effect | None:
    """The average estimate when every row is given the same value."""
    column = held.donors[:, place]
    column = column[~np.isnan(column) & ((column >= 0) | (feature.kind == "number"))]
    if not len(column):
        return None
    if feature.kind == "number":
        grid = np.unique(np.quantile(column, np.linspace(0.02, 0.98, EFFECT_STEPS), method="nearest"))
    else:
        grid = np.sort(pd.Series(column).value_counts().index[:EFFECT_LEVELS])
    variants = np.tile(held.X[:EFFECT_ROWS], (len(grid), 1, 1))
    variants[..., place] = grid[:, None]
    means = held.predict(variants).mean(axis=1)
    order = np.argsort(means, kind="stable") if feature.kind == "level" else np.arange(len(grid))
    values = grid.tolist() if feature.kind == "number" else [feature.levels[int(code)] for code in grid[order]]
    effect = results.Effect(
        column=feature.column, values=values, predictions=means[order].tolist(), is_date=feature.axis == "time"
    )
    return effect if len(grid) > 1 else None


def find_drivers(run: Run) -> results.Drivers:
    if run.selection.chosen == "dummy":
        return results.Drivers(rows=0, columns_measured=0, importance=[], effects=[])
    held, features = _HeldOut(run), run.rows.features
    places = defaultdict(list)
    for place, feature in enumerate(features):
        places[feature.column].append(place)
    names = list(places)
    if len(names) > MOST_COLUMNS:
        with np.errstate(all="ignore"):
            strength = pd.DataFrame(held.X).corrwith(pd.Series(held.predictions)).abs().fillna(0).to_numpy()
        names = sorted(names, key=lambda name: -strength[places[name]].max())[:MOST_COLUMNS]
    increases = dict(
        zip(names, _increases(held, [places[name] for name in names], PREDICTION_BUDGET * 2 // 3, run), strict=True)
    )
    if len(names) > 2 * LEADERS:
        leaders = sorted(names, key=lambda name: -increases[name])[:LEADERS]
        increases |= zip(
            leaders, _increases(held, [places[name] for name in leaders], PREDICTION_BUDGET // 3, run), strict=True
        )
    total = sum(max(increase, 0) for increase in increases.values()) or 1
    importance = [
        results.Importance(column=name, increase=increase, share=max(increase, 0) / total)
        for name, increase in sorted(increases.items(), key=lambda pair: -pair[1])
    ]
    drawn = [
        one.column
        for one in importance
        if one.share >= SMALLEST_EFFECT and run.study.columns[one.column].role != "text"
    ]
    effects = (_effect(held, places[name][0], features[places[name][0]]) for name in drawn[:EFFECTS])
    return results.Drivers(
        rows=len(held.y), columns_measured=len(names), importance=importance, effects=list(filter(None, effects))
    )
