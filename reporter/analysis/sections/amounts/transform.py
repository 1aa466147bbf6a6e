"""Ridge on the raw target against ridge on its log, on paired folds."""

from dataclasses import replace

import numpy as np

from reporter.analysis.evaluation import Scored, predict_recipes
from reporter.analysis.results.errors import RowError
from reporter.analysis.results.models import TargetTransform, TransformCase
from reporter.analysis.results.part import Scores
from reporter.analysis.sections.listing import RowLister
from reporter.analysis.uncertainty import paired_difference
from reporter.features.matrix import Rows
from reporter.models.catalogue import RIDGE, RIDGE_LOG
from reporter.models.selection import Selection
from reporter.models.setting import Recipe, Setting
from reporter.tasks.scoring import finite

# Rows are listed until they hold this share of what the log model loses.
RESPONSIBLE_SHARE = 0.8
MOST_ROWS = 3


def compare_scales(selection: Selection, cv: Scored, test: Rows, lister: RowLister) -> TargetTransform | None:
    """`cv` gives the out-of-fold rows."""
    if RIDGE not in selection.candidates or RIDGE_LOG not in selection.candidates:
        return None
    raw = selection.candidates[RIDGE].setting
    own_alpha = selection.candidates[RIDGE_LOG].setting
    same_alpha = replace(own_alpha, parameters=raw.parameters)
    pairing = _Pairing(selection, raw, [same_alpha, own_alpha], test)
    at_same_alpha = pairing.case(same_alpha)
    leads = {name: difference.mean for name, difference in at_same_alpha.against_raw.items()}

    by_raw = replace(cv, predictions=selection.search.trials[raw].predictions)
    by_log = replace(cv, predictions=selection.search.trials[same_alpha].predictions)
    responsible, others = _responsible_rows(by_log, by_raw, lister)
    return TargetTransform(
        scale=own_alpha.scale,
        raw=pairing.case(raw),
        log_same_alpha=at_same_alpha,
        log_own_alpha=pairing.case(own_alpha),
        preferred="raw" if selection.search.best([raw, own_alpha]) == raw else "log",
        favour_log=[name for name, lead in leads.items() if lead > 0],
        favour_raw=[name for name, lead in leads.items() if lead <= 0],
        rows=responsible,
        raw_without_rows=pairing.scores_among(by_raw, others),
        log_without_rows=pairing.scores_among(by_log, others),
    )


def _responsible_rows(by_log: Scored, by_raw: Scored, lister: RowLister) -> tuple[list[RowError], np.ndarray]:
    """The few rows on which the log model loses most squared error, and a mask of all the others."""
    lost = (by_log.errors**2 - by_raw.errors**2).clip(min=0)
    rows = lister.heaviest(by_log, lost, MOST_ROWS)
    needed = int(np.searchsorted(np.cumsum([row.share for row in rows]), RESPONSIBLE_SHARE)) + 1
    rows = rows[:needed]
    others = np.ones(len(lost), dtype=bool)
    others[np.argsort(-lost, kind="stable")[: len(rows)]] = False
    return rows, others


class _Pairing:
    """Scores settings beside the raw one, by the primary metric and the task's few main ones."""

    def __init__(self, selection: Selection, raw: Setting, logs: list[Setting], test: Rows) -> None:
        self.validation = selection.validation
        self.trials = selection.search.trials
        self.raw = raw
        scoring = self.validation.scoring
        names = (scoring.primary.name, *self.validation.task.compared_metrics)
        self.metrics = {name: scoring.defined[name] for name in names if name in scoring.defined}
        self.test_y = test.y
        self.on_test = predict_recipes(selection, [Recipe.single(setting) for setting in (raw, *logs)], test.X)

    def case(self, setting: Setting) -> TransformCase:
        scoring = self.validation.scoring
        cv, raw_cv = self.trials[setting].cv, self.trials[self.raw].cv
        against_raw = {name: paired_difference(cv[name], raw_cv[name], metric) for name, metric in self.metrics.items()}
        return TransformCase(
            alpha=setting["alpha"],
            cv={name: finite(cv[name].mean()) for name in self.metrics},
            folds=cv[scoring.primary.name].tolist(),
            test=scoring.scores(self.test_y, self.on_test[Recipe.single(setting)]),
            against_raw={} if setting == self.raw else against_raw,
        )

    def scores_among(self, cv: Scored, kept: np.ndarray) -> Scores:
        """The mean over the folds, of the kept rows only."""
        folds = [cv.take(fold).take(kept[fold]) for fold in self.validation.slices if kept[fold].any()]
        return {
            name: finite(np.mean([metric(fold.y, fold.predictions) for fold in folds]))
            for name, metric in self.metrics.items()
        }
