"""The settings that the built-in models try."""

import math
from itertools import product

from reporter.errors import InputError
from reporter.models.entry import ONE_HOT, Parameters, Problem
from reporter.study.schema import BoostingGrid

ALPHAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1e3, 3e3, 1e4, 3e4, 1e5)
LOGISTIC_ALPHAS = (0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1e3, 1e4)
LOGISTIC_KERNEL_ALPHAS = (0.002, 0.005, 0.015, 0.04, 0.1, 0.3, 1.0)
KERNEL_ALPHAS = (0.001, 0.01, 0.05, 0.3, 2.0)
TREE_SIZES = (2, 5, 10, 20, 40, 80, 160, 320, 640, 1280, 2560)

# Shares of the full tree count at which a boosted fit is scored.
STAGES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
XGBOOST_DEFAULT_TREES = 100
MOST_GRID_FITS = 500
# From here on a table carries deeper trees and finer bins.
MANY_ROWS = 3000
# From here on each tree sees fewer columns.
MANY_FEATURES = 30
# From here on bins are coarser, since each node costs all the columns times their bins, however few are sampled.
VERY_MANY_FEATURES = 250
# For classes, once the rows times the trees of one round pass the first number, boosting takes fewer and larger steps:
# by the root of the excess, up to the second number.
UNHURRIED_ROWS, MOST_HASTE = 12_000, 3
# Each class grows its own trees, so the classes share the bins among them.
SHARED_BINS, FEWEST_BINS = 256, 32


def no_penalty(problem: Problem) -> list[Parameters]:
    return [{"alpha": 0.0}]


def ridge_alphas(problem: Problem) -> list[Parameters]:
    return [{"alpha": alpha} for alpha in sorted(set(problem.settings.alphas or ALPHAS))]


def kernel_alphas(problem: Problem) -> list[Parameters]:
    return [{"alpha": alpha} for alpha in KERNEL_ALPHAS]


def logistic_alphas(problem: Problem) -> list[Parameters]:
    return [{"alpha": alpha} for alpha in sorted(set(problem.settings.alphas or LOGISTIC_ALPHAS))]


def logistic_kernel_alphas(problem: Problem) -> list[Parameters]:
    return [{"alpha": alpha} for alpha in LOGISTIC_KERNEL_ALPHAS]


def tree_sizes(problem: Problem) -> list[Parameters]:
    # One size beyond the rows gives the tree without any split, and more would repeat it.
    sizes = problem.settings.tree_sizes or [size for size in TREE_SIZES if size < 2 * problem.rows]
    return [{"min_samples_split": size} for size in sorted(set(sizes))]


def boosting_grid(problem: Problem) -> list[Parameters]:
    if problem.settings.xgboost:
        return _stated_boosting(problem.settings.xgboost)
    return _in_stages(_default_boosting(problem))


def boosting_grid_for_classes(problem: Problem) -> list[Parameters]:
    if problem.settings.xgboost:
        return _stated_boosting(problem.settings.xgboost)
    return _in_stages(_boosting_for_classes(problem))


def first_boosting_fit(problem: Problem) -> list[Parameters]:
    return _in_stages(_default_boosting(problem)[:1])


def _in_stages(fits: list[Parameters]) -> list[Parameters]:
    return [fit | {"n_estimators": round(fit["n_estimators"] * stage)} for fit in fits for stage in STAGES]


def _stated_boosting(grid: BoostingGrid) -> list[Parameters]:
    """Every combination of the study's lists."""
    lists = {name: sorted(set(values)) for name, values in grid.model_dump(exclude={ONE_HOT}).items() if values}
    tree_counts = lists.pop("n_estimators", [XGBOOST_DEFAULT_TREES])
    count = math.prod(map(len, lists.values()))
    if count > MOST_GRID_FITS:
        raise InputError(f"The XGBoost grid has {count:,} combinations; the limit is {MOST_GRID_FITS}. Trim it.")
    inputs = {ONE_HOT: 1} if grid.one_hot else {}
    fits = [dict(zip(lists, values, strict=True)) | inputs for values in product(*lists.values())]
    return [fit | {"n_estimators": trees} for fit in fits for trees in tree_counts]


def _default_boosting(problem: Problem) -> list[Parameters]:
    """A shallow fit and a deep one, or one alone on a sample. The fewer the rows, the more randomness pays."""
    is_wide = problem.features > MANY_FEATURES
    is_very_wide = problem.features > VERY_MANY_FEATURES
    deep: Parameters = {
        "max_depth": 7,
        "learning_rate": 0.05,
        "subsample": 0.8,
        "colsample_bytree": 0.5 if is_wide else 0.8,
        "colsample_bynode": 0.7,
        "min_child_weight": 3,
        "reg_lambda": 3,
        "max_bin": 48 if is_very_wide else 256,
        "n_estimators": 600,
    }
    if problem.is_sampled:
        quick = {"learning_rate": 0.15, "subsample": 1, "colsample_bytree": 0.8, "max_bin": 128, "n_estimators": 200}
        return [deep | quick]
    if problem.rows >= MANY_ROWS:
        shallow = deep | {"max_depth": 4, "learning_rate": 0.12, "n_estimators": 300}
        return [shallow, deep]
    deep |= {"max_depth": 6, "learning_rate": 0.06, "max_bin": 16 if is_very_wide else 64, "n_estimators": 300}
    shallow = deep | {
        "max_depth": 4,
        "learning_rate": 0.05,
        "subsample": 0.5,
        "colsample_bytree": 1,
        "colsample_bynode": 0.2 if is_wide else 0.35,
        "min_child_weight": 1,
        "n_estimators": 400,
    }
    return [shallow, deep]


def _boosting_for_classes(problem: Problem) -> list[Parameters]:
    """A row weighs at most a quarter here, and far less once its class is nearly sure, so leaves may be lighter."""
    trees_per_round = problem.outputs if problem.outputs > 2 else 1
    haste = min(max(problem.rows * trees_per_round / UNHURRIED_ROWS, 1) ** 0.5, MOST_HASTE)
    bins = FEWEST_BINS if problem.features > VERY_MANY_FEATURES else max(SHARED_BINS // problem.outputs, FEWEST_BINS)
    shallow: Parameters = {
        "max_depth": 4,
        "learning_rate": round(0.05 * haste, 2),
        "subsample": 0.6,
        "colsample_bynode": 0.35,
        "min_child_weight": 0.3,
        "reg_lambda": 5,
        "max_bin": bins,
        "n_estimators": round(400 / haste, -1),
    }
    deep = shallow | {
        "max_depth": 7,
        "learning_rate": round(0.04 * haste, 2),
        "subsample": 0.8,
        "colsample_bynode": 0.5,
        "min_child_weight": 0.1,
        "reg_lambda": 2,
        "n_estimators": round(300 / haste, -1),
    }
    if problem.is_sampled:
        steps = {"learning_rate": 0.15, "n_estimators": 200} if haste < MOST_HASTE else {"learning_rate": 0.3}
        return [deep | {"subsample": 1, "min_child_weight": 1, "reg_lambda": 5} | steps]
    return [shallow, deep]
