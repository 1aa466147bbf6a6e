"""The candidate models and the settings tried for each. To add a model, add an entry to `MODELS`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Literal

from reporter.errors import InputError
from reporter.features.linear import LinearInputs, TamedInputs
from reporter.features.matrix import Preprocessor
from reporter.features.trees import OneHotInputs, PlainTreeInputs, TreeInputs
from reporter.models.boosting import BoostingPath
from reporter.models.kernel import KernelPath
from reporter.models.ridge import MeanPath, RidgePath
from reporter.models.setting import Path, Setting
from reporter.models.trees import TreePath
from reporter.study.schema import ModelSettings

Parameters = dict[str, float]
Inputs = type[Preprocessor]

ALPHAS = tuple(float(f"{digit}e{power}") for power in range(-3, 6) for digit in (1, 3))[:-1]
KERNEL_ALPHAS = (0.001, 0.01, 0.05, 0.3, 2.0)
TREE_SIZES = (2, 5, 10, 20, 40, 80, 160, 320, 640, 1280, 2560)
# Shares of the full tree count at which a boosted fit is scored.
STAGES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
MOST_GRID_FITS = 500
# From here on a table carries deeper trees and finer bins; from there on each tree sees fewer columns.
MANY_ROWS, MANY_FEATURES, VERY_MANY_FEATURES = 3000, 30, 250


@dataclass(frozen=True)
class Problem:
    """What the default grids depend on."""

    settings: ModelSettings
    rows: int
    features: int
    sampled: bool


@dataclass(frozen=True)
class Model:
    name: str
    label: str
    inputs: Inputs
    path: type[Path]
    grid: Callable[[Problem], list[Parameters]]
    scale: Literal["raw", "log", "either"] = "either"
    tuned: str | None = None
    """The parameter along which one fit gives every value."""
    untuned: Parameters | None = None
    """A setting shown beside the tuned one."""
    textbook: bool = False
    """Equals its scikit-learn namesake, so its estimates are never floored at zero."""
    blends: bool = False
    scales_up: bool = True
    """Whether it is worth its time, by default, on a table large enough to be sampled."""


def _alphas(problem: Problem) -> list[Parameters]:
    return [{"alpha": alpha} for alpha in sorted(set(problem.settings.alphas or ALPHAS))]


def _tree_sizes(problem: Problem) -> list[Parameters]:
    sizes = problem.settings.tree_sizes or [size for size in TREE_SIZES if size < 2 * problem.rows]
    return [{"min_samples_split": size} for size in sorted(set(sizes))]


def _default_boosting(problem: Problem) -> list[tuple[Parameters, int]]:
    """A shallow fit and a deep one, with their tree counts. The fewer the rows, the more randomness pays."""
    wide = problem.features > MANY_FEATURES
    deep: Parameters = {
        "max_depth": 7,
        "learning_rate": 0.05,
        "subsample": 0.8,
        "colsample_bytree": 0.5 if wide else 0.8,
        "colsample_bynode": 0.7,
        "min_child_weight": 3,
        "reg_lambda": 3,
        "max_bin": 256,
    }
    very_wide = problem.features > VERY_MANY_FEATURES
    if very_wide:  # each node costs all the columns times their bins, however few are sampled
        deep |= {"max_bin": 48}
    if problem.sampled:
        return [(deep | {"learning_rate": 0.15, "subsample": 1, "colsample_bytree": 0.8, "max_bin": 128}, 200)]
    if problem.rows >= MANY_ROWS:
        return [(deep | {"max_depth": 4, "learning_rate": 0.12}, 300), (deep, 600)]
    deep |= {"max_depth": 6, "learning_rate": 0.06, "max_bin": 16 if very_wide else 64}
    sampling = {"subsample": 0.5, "colsample_bytree": 1, "colsample_bynode": 0.2 if wide else 0.35}
    return [(deep | sampling | {"max_depth": 4, "learning_rate": 0.05, "min_child_weight": 1}, 400), (deep, 300)]


def _boosting(problem: Problem) -> list[Parameters]:
    if grid := problem.settings.xgboost:
        lists = {name: sorted(set(values)) for name, values in grid.model_dump(exclude={"one_hot"}).items() if values}
        trees = lists.pop("n_estimators", [100])
        if (fits := math.prod(map(len, lists.values()))) > MOST_GRID_FITS:
            raise InputError(f"The XGBoost grid has {fits:,} combinations; the limit is {MOST_GRID_FITS}. Trim it.")
        fixed = {"one_hot": 1} if grid.one_hot else {}
        cells = (dict(zip(lists, values, strict=True)) for values in product(*lists.values()))
        return [cell | fixed | {"n_estimators": count} for cell in cells for count in trees]
    return [
        fit | {"n_estimators": round(trees * stage)} for fit, trees in _default_boosting(problem) for stage in STAGES
    ]


# Simplest first: a tie goes to the earlier model.
MODELS = {
    model.name: model
    for model in (
        Model("dummy", "Guess the mean", LinearInputs, MeanPath, lambda _: [{}], "raw", textbook=True),
        Model("linear", "Least squares", LinearInputs, RidgePath, lambda _: [{"alpha": 0.0}], "raw", textbook=True),
        Model(
            "ridge",
            "Ridge",
            LinearInputs,
            RidgePath,
            _alphas,
            "raw",
            "alpha",
            {"alpha": 1.0},
            textbook=True,
            blends=True,
        ),
        Model("ridge_log", "Ridge, log target", LinearInputs, RidgePath, _alphas, "log", "alpha", textbook=True),
        Model(
            "tree",
            "Decision tree",
            PlainTreeInputs,
            TreePath,
            _tree_sizes,
            tuned="min_samples_split",
            untuned={"min_samples_split": 2},
        ),
        Model("ridge_tamed", "Ridge, tamed inputs", TamedInputs, RidgePath, _alphas, tuned="alpha", blends=True),
        Model(
            "kernel",
            "Kernel ridge",
            TamedInputs,
            KernelPath,
            lambda _: [{"alpha": alpha} for alpha in KERNEL_ALPHAS],
            tuned="alpha",
            blends=True,
            scales_up=False,
        ),
        Model("xgboost", "XGBoost", TreeInputs, BoostingPath, _boosting, tuned="n_estimators", blends=True),
    )
}
BLEND, BLEND_LABEL = "blend", "Blend"


def inputs_of(setting: Setting) -> Inputs:
    return OneHotInputs if ("one_hot", 1) in setting.parameters else MODELS[setting.model].inputs
