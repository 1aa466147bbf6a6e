"""Cross-validates settings on the same folds, and keeps the out-of-fold predictions that all else reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from reporter.models.bias import log_bias_factor
from reporter.models.fitting import Fit, by_inputs
from reporter.models.setting import Recipe, Setting
from reporter.models.validation import FoldScores, Validation, join_folds
from reporter.workers import Workers

# The training score of a fold, which only the tuning curves show, is taken on at most this many of its rows.
CURVE_ROWS = 1500
# The last folds' fits are kept, for measuring importance, until they have this many cases between them.
IMPORTANCE_ROWS = 400


@dataclass(frozen=True)
class Trial:
    """How one setting did."""

    predictions: np.ndarray
    """Out of fold, as the learner gave them."""
    recipe: Recipe
    """The setting as it is compared."""
    cv: FoldScores
    train: FoldScores


@dataclass(frozen=True)
class _Job:
    """One group of settings on one fold, or with `fold=None` on all the tuning rows."""

    settings: list[Setting]
    fold: int | None
    keeps_fit: bool


@dataclass(frozen=True)
class _FoldResult:
    """Each array has the job's settings on its first axis."""

    predictions: np.ndarray
    train_scores: dict[str, np.ndarray]


@dataclass(frozen=True)
class _Done:
    job: _Job
    fit: Fit | None
    failures: dict[Setting, str]
    result: _FoldResult | None


class Search:
    def __init__(self, validation: Validation, workers: Workers) -> None:
        self.validation = validation
        self.trials: dict[Setting, Trial] = {}
        self.failures: dict[Setting, str] = {}
        self.full_fits: list[Fit] = []
        self.fold_fits: dict[int, list[Fit]] = {number: [] for number in _kept_folds(validation)}
        self._workers = workers
        self._shared = workers.share(validation)

    def run(self, settings: Sequence[Setting]) -> None:
        """Scores the settings on each fold, and fits them on all the tuning rows as one more job."""
        # The slowest models come last in the catalogue, and start first so that quick ones fill the gaps.
        groups = by_inputs(settings)[::-1]
        jobs = [job for group in groups for job in self._jobs_for(group)]
        finished = self._workers.map(_do, self._shared, jobs)
        for done in finished:
            self.failures |= done.failures
            if done.fit:
                kept = self.full_fits if done.job.fold is None else self.fold_fits[done.job.fold]
                kept.append(done.fit)
        for group in groups:
            self._record(group, [done.result for done in finished if done.result and done.job.settings == group])

    def loss(self, setting: Setting, metric_name: str | None = None) -> float:
        return self.validation.loss(self.trials[setting].cv, metric_name)

    def tried(self, settings: Iterable[Setting]) -> list[Setting]:
        """Those that ran and did not fail."""
        return [setting for setting in settings if setting in self.trials]

    def best(self, settings: Iterable[Setting], metric_name: str | None = None) -> Setting:
        """Of settings that were tried. A tie goes to the earlier one."""
        return min(settings, key=lambda setting: self.loss(setting, metric_name))

    def factor(self, setting: Setting) -> float:
        """That undoes the bias of a tried setting's log."""
        return self._factor(setting, self.trials[setting].predictions)

    def _factor(self, setting: Setting, predictions: np.ndarray) -> float:
        validation = self.validation
        metric, in_a_series = validation.scoring.primary, validation.rows.are_a_series
        return log_bias_factor(setting, metric, validation.y, predictions, in_a_series)

    def _recipe(self, setting: Setting, predictions: np.ndarray) -> Recipe:
        if setting.learner.textbook:
            return Recipe.single(setting)
        return Recipe.single(setting, self._factor(setting, predictions))

    def _jobs_for(self, settings: list[Setting]) -> list[_Job]:
        numbers = range(len(self.validation.folds))
        on_folds = [_Job(settings, fold=number, keeps_fit=number in self.fold_fits) for number in numbers]
        return [_Job(settings, fold=None, keeps_fit=True), *on_folds]

    def _record(self, settings: list[Setting], folds: list[_FoldResult]) -> None:
        predictions = np.concatenate([fold.predictions for fold in folds], axis=-1)
        recipes = [self._recipe(setting, own) for setting, own in zip(settings, predictions, strict=True)]
        by_setting = dict(zip(settings, np.nan_to_num(predictions), strict=True))
        cv = self.validation.fold_scores(
            np.array([recipe.mix(by_setting, self.validation.limits) for recipe in recipes])
        )
        train = join_folds([fold.train_scores for fold in folds])
        for place, setting in enumerate(settings):
            if setting not in self.failures:
                self.trials[setting] = Trial(
                    predictions[place], recipes[place], cv=_at(cv, place), train=_at(train, place)
                )


def _do(validation: Validation, job: _Job) -> _Done:
    """Runs on a worker."""
    rows = validation.rows
    if job.fold is None:
        fit = Fit(validation.task, rows, job.settings, threads=1)
        return _Done(job, fit, fit.failures, result=None)
    fold = validation.folds[job.fold]
    fit = Fit(validation.task, rows.take(fold.train), job.settings, threads=1)

    # Both sets of rows go through the preprocessor and the learners at once.
    seen = fold.train[:: (len(fold.train) - 1) // CURVE_ROWS + 1]
    attempt = fit.predict(rows.X[np.concatenate([seen, fold.validation])], job.settings)
    stacked = np.array([attempt.predictions[setting] for setting in job.settings])
    on_seen, on_validation = np.split(stacked, [len(seen)], axis=-1)

    train_scores = validation.scoring.stacked_scores(rows.y[seen], np.nan_to_num(on_seen))
    result = _FoldResult(predictions=on_validation.copy(), train_scores=train_scores)
    return _Done(job, fit if job.keeps_fit else None, attempt.failures, result)


def _kept_folds(validation: Validation) -> list[int]:
    sizes = [validation.task.cases(validation.y[fold]) for fold in validation.slices]
    return [number for number in range(len(sizes)) if sum(sizes[number + 1 :]) < IMPORTANCE_ROWS]


def _at(scores: FoldScores, place: int) -> FoldScores:
    return {name: stack[place] for name, stack in scores.items()}
