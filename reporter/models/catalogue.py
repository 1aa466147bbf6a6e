"""The built-in models. To add one, add an entry to `CATALOGUE`."""

from dataclasses import replace
from typing import Any

from reporter.features.linear import LinearInputs, TamedInputs
from reporter.features.matrix import Aside
from reporter.features.trees import ClassTreeInputs, PlainClassTreeInputs, PlainTreeInputs, TreeInputs
from reporter.models import grids
from reporter.models.entry import ModelEntry, Parameters, SettingWords, Term, TunedParameter
from reporter.models.paths.boosting import BoostingPath
from reporter.models.paths.classes.boosting import ClassBoostingPath
from reporter.models.paths.classes.kernel import ClassKernelPath
from reporter.models.paths.classes.logistic import LogisticPath
from reporter.models.paths.classes.shares import SharesPath
from reporter.models.paths.classes.tree import ClassTreePath
from reporter.models.paths.given import GivenEstimates, GivenPath
from reporter.models.paths.kernel import KernelPath
from reporter.models.paths.mean import MeanPath
from reporter.models.paths.ridge import RidgePath
from reporter.models.paths.tree import TreePath
from reporter.models.setting import Learner

# Two sections of the report are about these two.
RIDGE, RIDGE_LOG = "ridge", "ridge_log"

# The blend has no entry, since it is made of the others.
BLEND = "blend"
BLEND_LABEL, BLEND_SUBJECT = "Blend", "The blend"
BLEND_TERM = Term("Blend", "A weighted average of several models' predictions.")

_TEXTBOOK_RIDGE = Learner(inputs=LinearInputs, path=RidgePath, textbook=True)
_ALPHA = TunedParameter(name="alpha", label="alpha", set_by_study=True)
_RIDGE_TERM = Term(
    "Ridge, alpha",
    "A weighted sum of the inputs, with its weights held back by a penalty of strength alpha. "
    "Tamed inputs have their skew and extremes reduced first.",
)
_UNPRUNED = 2
_BOOSTING_LABELS = {
    "max_depth": "depth",
    "learning_rate": "learning rate",
    "gamma": "gamma",
    "reg_lambda": "lambda",
    "reg_alpha": "L1 penalty",
    "min_child_weight": "least leaf weight",
    "subsample": "row share",
    "colsample_bytree": "column share per tree",
    "colsample_bylevel": "column share per level",
    "colsample_bynode": "column share per split",
    "max_leaves": "leaves",
    "max_bin": "bins",
}


def _passing_on(estimate: Aside, textbook: bool = True) -> Learner:
    return Learner(inputs=GivenEstimates, path=GivenPath, textbook=textbook, reads=estimate, gives_estimates=True)


def _tree_words(parameters: Parameters, rows: int) -> SettingWords:
    size = parameters["min_samples_split"]
    if size == _UNPRUNED:
        return SettingWords(brief="unpruned", best="unpruned")
    if size > rows:
        return SettingWords(brief="no split", best="without any split")
    return SettingWords(
        brief="splits from {min_samples_split} rows", best="when groups under {min_samples_split} rows stay whole"
    )


def _boosting_words(parameters: Parameters, rows: int) -> SettingWords:
    trees = "{n_estimators} trees of depth {max_depth}" if "max_depth" in parameters else "{n_estimators} trees"
    return SettingWords(brief=trees, best=f"with {trees}")


# Simplest first: a tie goes to the earlier model.
CATALOGUE = [
    ModelEntry(
        name="dummy",
        label="Guess the mean",
        learner=Learner(inputs=LinearInputs, path=MeanPath, textbook=True, gives_estimates=True),
        scales="raw",
        is_simple_rule=True,
    ),
    ModelEntry(
        name="benchmark",
        label="The study's benchmark",
        learner=_passing_on("benchmark"),
        scales="raw",
        is_simple_rule=True,
    ),
    ModelEntry(
        name="last_value",
        label="Last value",
        learner=_passing_on("last_value"),
        scales="raw",
        is_simple_rule=True,
        blends=True,
        subject="Repeating the last value",
    ),
    ModelEntry(
        name="last_season",
        label="Last season",
        learner=_passing_on("last_season"),
        scales="raw",
        is_simple_rule=True,
        blends=True,
        subject="Repeating the last season",
    ),
    ModelEntry(
        name="smoothing",
        label="Exponential smoothing",
        learner=_passing_on("smoothing", textbook=False),
        scales="raw",
        blends=True,
        term=Term(
            "Exponential smoothing",
            "A forecast from a series' own level, slope and seasons, in which recent periods count most.",
        ),
    ),
    ModelEntry(
        name="linear",
        label="Least squares",
        learner=_TEXTBOOK_RIDGE,
        grid=grids.no_penalty,
        scales="raw",
        has_adjusted_score=True,
    ),
    ModelEntry(
        name=RIDGE,
        label="Ridge",
        learner=_TEXTBOOK_RIDGE,
        grid=grids.ridge_alphas,
        scales="raw",
        tuned=_ALPHA,
        untuned={"alpha": 1.0},
        blends=True,
        has_adjusted_score=True,
        chart="alpha",
        term=_RIDGE_TERM,
    ),
    ModelEntry(
        name=RIDGE_LOG,
        label="Ridge, log target",
        learner=_TEXTBOOK_RIDGE,
        grid=grids.ridge_alphas,
        scales="log",
        tuned=_ALPHA,
        subject="Ridge on the log target",
        chart="alpha",
        term=_RIDGE_TERM,
    ),
    ModelEntry(
        name="tree",
        label="Decision tree",
        learner=Learner(inputs=PlainTreeInputs, path=TreePath),
        grid=grids.tree_sizes,
        tuned=TunedParameter(
            name="min_samples_split",
            label="node size",
            axis="Fewest rows in a node that is split",
            lowest=_UNPRUNED,
            set_by_study=True,
        ),
        untuned={"min_samples_split": _UNPRUNED},
        subject="A single tree",
        words=_tree_words,
        topic="tree size",
        untuned_subject="the unpruned tree",
    ),
    ModelEntry(
        name="ridge_tamed",
        label="Ridge, tamed inputs",
        learner=Learner(inputs=TamedInputs, path=RidgePath),
        grid=grids.ridge_alphas,
        tuned=_ALPHA,
        blends=True,
        chart=None,
        term=_RIDGE_TERM,
    ),
    ModelEntry(
        name="kernel",
        label="Kernel ridge",
        learner=Learner(inputs=TamedInputs, path=KernelPath),
        grid=grids.kernel_alphas,
        tuned=TunedParameter(name="alpha", label="alpha"),
        blends=True,
        scales_up=False,
        chart=None,
        term=Term("Kernel ridge", "A smooth surface that gives similar rows similar estimates."),
    ),
    ModelEntry(
        name="xgboost",
        label="XGBoost",
        learner=Learner(inputs=TreeInputs, path=BoostingPath),
        grid=grids.boosting_grid,
        tuned=TunedParameter(name="n_estimators", label="tree count", axis="Trees", set_by_study=True),
        blends=True,
        gains_from_rows=True,
        parameter_labels=_BOOSTING_LABELS,
        words=_boosting_words,
        chart="grid",
        topic="the XGBoost grid",
        term=Term("XGBoost", "Many small decision trees, each correcting those before it."),
    ),
    # Where the inputs set a series' target, its past is only noise.
    ModelEntry(
        name="ridge_without_past",
        label="Ridge, no past",
        learner=Learner(inputs=LinearInputs, path=RidgePath, ignores_the_past=True),
        grid=grids.ridge_alphas,
        tuned=_ALPHA,
        blends=True,
        subject="Ridge without the past",
        chart=None,
        term=_RIDGE_TERM,
    ),
    ModelEntry(
        name="xgboost_without_past",
        label="XGBoost, no past",
        learner=Learner(inputs=TreeInputs, path=BoostingPath, ignores_the_past=True),
        grid=grids.first_boosting_fit,
        tuned=TunedParameter(name="n_estimators", label="tree count", axis="Trees"),
        blends=True,
        needs_inputs=True,
        subject="XGBoost without the past",
        parameter_labels=_BOOSTING_LABELS,
        words=_boosting_words,
        chart=None,
    ),
]

_LOGISTIC_TERM = Term(
    "Logistic ridge, alpha",
    "A weighted sum of the inputs gives the log-odds, with its weights held back by a penalty of strength alpha. "
    "Tamed inputs have their skew and extremes reduced first.",
)


def _for_classes(name: str, **differences: Any) -> ModelEntry:
    """What is not given is as in the entry of that name for an amount."""
    (entry,) = (entry for entry in CATALOGUE if entry.name == name)
    return replace(entry, task="classes", has_adjusted_score=False, **differences)


CATALOGUE += [
    _for_classes(
        "dummy",
        label="Base rate",
        learner=Learner(inputs=LinearInputs, path=SharesPath, textbook=True, gives_estimates=True),
    ),
    _for_classes(
        RIDGE,
        label="Logistic ridge",
        learner=Learner(inputs=LinearInputs, path=LogisticPath, textbook=True),
        grid=grids.logistic_alphas,
        term=_LOGISTIC_TERM,
    ),
    _for_classes("tree", learner=Learner(inputs=PlainClassTreeInputs, path=ClassTreePath)),
    _for_classes(
        "ridge_tamed",
        label="Logistic ridge, tamed inputs",
        learner=Learner(inputs=TamedInputs, path=LogisticPath),
        grid=grids.logistic_alphas,
        term=_LOGISTIC_TERM,
    ),
    _for_classes(
        "kernel",
        label="Logistic kernel",
        learner=Learner(inputs=TamedInputs, path=ClassKernelPath),
        grid=grids.logistic_kernel_alphas,
        term=Term("Logistic kernel", "A smooth surface that gives similar rows similar chances."),
    ),
    _for_classes(
        "xgboost", learner=Learner(inputs=ClassTreeInputs, path=ClassBoostingPath), grid=grids.boosting_grid_for_classes
    ),
]
