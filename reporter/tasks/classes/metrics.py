"""The metrics for classes. They speak of the class of interest, or else are the plain mean over the classes."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.stats import rankdata

from reporter.study.schema import ModelSettings
from reporter.tasks.classes.chances import CLASS_AXIS, chances_of, log_chances, of_own_class, outcomes_of
from reporter.tasks.classes.deciding import Decider, row_costs
from reporter.tasks.metric import Metric
from reporter.tasks.scoring import COST

# As in scikit-learn.
LARGEST_LOSS = -np.log(np.finfo(float).eps)

OfOneClass = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Takes a mask of the rows that have the class, and a stack of its chances or of masks of the rows that got it."""


def log_losses(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return np.minimum(-of_own_class(y, log_chances(scores)), LARGEST_LOSS)


def brier_losses(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Halved for two classes, as in scikit-learn, which makes it the squared error of one chance."""
    count = scores.shape[CLASS_AXIS]
    losses = ((chances_of(scores) - outcomes_of(y, count)) ** 2).sum(axis=CLASS_AXIS)
    return losses / 2 if count == 2 else losses


def area_under_curve(is_case: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """By the ranks of the n cases among m others: (Σ ranks − n(n + 1)/2) / nm."""
    cases, others = is_case.sum(), (~is_case).sum()
    return (rankdata(chances, axis=-1) @ is_case - cases * (cases + 1) / 2) / np.float64(cases * others)


def average_precision(is_case: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The mean over the cases, of the share of cases among the rows with at least that chance."""
    rows_from_there = rankdata(-chances, method="max", axis=-1)[..., is_case]
    cases_from_there = rankdata(-chances[..., is_case], method="max", axis=-1)
    return (cases_from_there / rows_from_there).mean(axis=-1)


def precision(is_case: np.ndarray, is_named: np.ndarray) -> np.ndarray:
    """As in scikit-learn, it is 0 where the class is never named."""
    return (is_named & is_case).sum(axis=-1) / is_named.sum(axis=-1).clip(min=1)


def recall(is_case: np.ndarray, is_named: np.ndarray) -> np.ndarray:
    return is_named[..., is_case].mean(axis=-1)


def class_metrics(decider: Decider) -> list[Metric]:
    of_chances, of_decisions = partial(_of_chances, decider), partial(_of_decisions, decider)
    return [
        Metric(
            name="log_loss",
            label="Log loss",
            question="How far off are the chances, when a confident mistake counts most?",
            unit="other",
            function=partial(_mean, log_losses),
            row_losses=log_losses,
        ),
        Metric(
            name="brier",
            label="Brier score",
            question="What is the average squared error of the chances?",
            unit="other",
            function=partial(_mean, brier_losses),
            row_losses=brier_losses,
        ),
        Metric(
            name="auc",
            label="AUC",
            question="How often does a row of the class get a higher chance than a row outside it?",
            unit="ratio",
            function=partial(of_chances, area_under_curve),
            higher_is_better=True,
        ),
        Metric(
            name="average_precision",
            label="Average precision",
            question="Going down the list by chance, what share of the rows so far are of the class?",
            unit="ratio",
            function=partial(of_chances, average_precision),
            higher_is_better=True,
        ),
        Metric(
            name="accuracy",
            label="Accuracy",
            question="How often is the predicted class right?",
            unit="share",
            function=partial(_accuracy, decider),
            higher_is_better=True,
        ),
        Metric(
            name="precision",
            label="Precision",
            question="Of the rows predicted to be of the class, how many are?",
            unit="share",
            function=partial(of_decisions, precision),
            higher_is_better=True,
        ),
        Metric(
            name="recall",
            label="Recall",
            question="Of the rows that are of the class, how many are found?",
            unit="share",
            function=partial(of_decisions, recall),
            higher_is_better=True,
        ),
    ]


def cost_metric(decider: Decider, settings: ModelSettings) -> Metric:
    costs, false_alarm, miss = partial(_costs, decider, settings), settings.cost_over, settings.cost_under
    return Metric(
        name=COST,
        label="Cost",
        question=f"What do mistakes cost per row, at {false_alarm:g} for a false alarm and {miss:g} for a miss?",
        unit="other",
        function=partial(_mean, costs),
        row_losses=costs,
    )


def _mean(losses: Callable[[np.ndarray, np.ndarray], np.ndarray], y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return losses(y, scores).mean(axis=-1)


def _accuracy(decider: Decider, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return (decider(chances_of(scores)) == y).mean(axis=-1)


def _costs(decider: Decider, settings: ModelSettings, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return row_costs(decider(chances_of(scores)) == decider.positive, y == decider.positive, settings)


def _of_chances(decider: Decider, score: OfOneClass, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    chances = chances_of(scores)
    return _over_classes([score(y == one, chances[..., one, :]) for one in _scored_classes(decider, y)], scores)


def _of_decisions(decider: Decider, score: OfOneClass, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    decided = decider(chances_of(scores))
    return _over_classes([score(y == one, decided == one) for one in _scored_classes(decider, y)], scores)


def _scored_classes(decider: Decider, y: np.ndarray) -> list[int]:
    """Only those that the rows have."""
    return [one for one in np.unique(y).astype(int).tolist() if decider.positive in (None, one)]


def _over_classes(by_class: list[np.ndarray], scores: np.ndarray) -> np.ndarray:
    return np.mean(by_class, axis=0) if by_class else np.full(scores.shape[:CLASS_AXIS], np.nan)
