"""The chosen model against the simple rule: by how much it wins, and whether that could be luck."""

from dataclasses import dataclass

import numpy as np

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.results.part import Scores
from reporter.analysis.results.selected import Verdict
from reporter.analysis.uncertainty import bootstrap, paired_difference
from reporter.models.selection import Selection
from reporter.models.validation import FoldScores, Validation
from reporter.split.partition import Split
from reporter.tasks.scoring import finite

# Shares of the rule's error that the model removes. Tuning alone can gain the first on pure noise.
NEGLIGIBLE_GAIN, WEAK_GAIN, STRONG_GAIN = 0.02, 0.15, 0.5


@dataclass(frozen=True)
class Contest:
    """The model and the rule on one set of rows."""

    scores: Scores
    rule_scores: Scores
    bounds: dict[str, tuple[float, float]]
    """95% intervals of the model's scores."""
    gain: float
    """By the primary metric."""
    is_clear: bool


def contest_in_folds(selection: Selection) -> Contest:
    primary = selection.validation.scoring.primary
    model = selection.chosen.cv
    rule = _rule_in_folds(selection.validation)
    lead = paired_difference(model[primary.name], rule[primary.name], primary)
    return Contest(
        scores={name: finite(folds.mean()) for name, folds in model.items()},
        rule_scores={name: finite(folds.mean()) for name, folds in rule.items()},
        bounds={},
        gain=primary.gain(model[primary.name].mean(), rule[primary.name].mean()),
        is_clear=lead.clear and lead.mean > 0,
    )


def contest_on_test(validation: Validation, evaluation: Evaluation, split: Split) -> Contest:
    task, scoring, test = validation.task, validation.scoring, evaluation.test
    primary = scoring.primary
    scores = scoring.scores(test.y, test.predictions)
    rules = {
        name: task.simple_rule(metric, evaluation.training_y, len(test)) for name, metric in scoring.defined.items()
    }
    rule_scores = {
        name: None if scores[name] is None else finite(metric(test.y, rules[name]))
        for name, metric in scoring.defined.items()
    }
    bounded = list(dict.fromkeys([primary.name, task.plain_metric, task.default_metric]))

    def scores_and_gain(rows: np.ndarray) -> list[float]:
        y, predictions = test.y[rows], test.predictions[..., rows]
        resampled = {name: float(scoring.defined[name](y, predictions)) for name in bounded}
        rule_score = float(primary(y, rules[primary.name][..., rows]))
        return [*resampled.values(), primary.gain(resampled[primary.name], rule_score)]

    *intervals, (lowest_gain, _) = bootstrap(scores_and_gain, split.clusters(test.positions), split.seed)
    return Contest(
        scores=scores,
        rule_scores=rule_scores,
        bounds=dict(zip(bounded, intervals, strict=True)),
        gain=primary.gain(scores[primary.name] or 0, rule_scores[primary.name] or 0),
        is_clear=lowest_gain > 0,
    )


def judge(headline: Contest, in_folds: Contest) -> Verdict:
    """The gain must show in both contests, and be clear in one."""
    lesser_gain = min(headline.gain, in_folds.gain)
    if lesser_gain <= NEGLIGIBLE_GAIN:
        return "none"
    if not (headline.is_clear or in_folds.is_clear):
        return "unproven" if lesser_gain >= WEAK_GAIN else "none"
    if headline.gain < WEAK_GAIN:
        return "weak"
    return "moderate" if headline.gain < STRONG_GAIN else "strong"


def _rule_in_folds(validation: Validation) -> FoldScores:
    """For each metric its own fair rule, learned as the model was: without the rows that it is scored on."""
    y = validation.rows.y
    scores = {}
    for name, metric in validation.scoring.defined.items():
        by_fold = []
        for fold in validation.folds:
            predictions = validation.task.simple_rule(metric, y[fold.train], len(fold.validation))
            by_fold.append(metric(y[fold.validation], predictions))
        scores[name] = np.array(by_fold)
    return scores
