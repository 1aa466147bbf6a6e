"""Cross-validates every setting on the same folds, and keeps the out-of-fold predictions that all else reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from reporter.models.catalogue import MODELS
from reporter.models.fitting import Fit, Rows, by_inputs
from reporter.models.metrics import Scoring
from reporter.models.setting import Setting
from reporter.split.folds import Fold
from reporter.workers import Workers

# The training score of a fold, which only the tuning curves show, is taken on at most this many of its rows.
CURVE_ROWS = 1500
# Fitted folds are kept, for measuring importance, until they have this many validation rows between them.
IMPORTANCE_ROWS = 400

FoldScores = dict[str, np.ndarray]


@dataclass(frozen=True)
class Trial:
    predictions: np.ndarray
    """Out of fold, in the order of `Search.positions`."""
    cv: FoldScores
    train: FoldScores


@dataclass(frozen=True)
class _Task:
    number: int
    settings: list[Setting]
    keep_fit: bool


@dataclass(frozen=True)
class _Shared:
    rows: Rows
    folds: list[Fold]
    scoring: Scoring


@dataclass(frozen=True)
class _Outcome:
    fit: Fit | None
    failures: dict[Setting, str]
    predictions: np.ndarray | None = None
    train: FoldScores | None = None


def _run(shared: _Shared, task: _Task) -> _Outcome:
    if task.number == len(shared.folds):
        fit = Fit(shared.rows, task.settings, threads=1)
        return _Outcome(fit, fit.failures)
    train, validation = shared.folds[task.number]
    fit = Fit(shared.rows.take(train), task.settings, threads=1)
    seen = train[:: (len(train) - 1) // CURVE_ROWS + 1]
    predictions = fit.predict(shared.rows.X[np.concatenate([seen, validation])], task.settings)
    scores = shared.scoring.scores(shared.rows.y[seen], np.nan_to_num(predictions[:, : len(seen)]))
    return _Outcome(fit if task.keep_fit else None, fit.failures, predictions[:, len(seen) :].copy(), scores)


@dataclass
class Search:
    rows: Rows
    folds: list[Fold]
    scoring: Scoring
    trials: dict[Setting, Trial] = field(default_factory=dict)
    failures: dict[Setting, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.positions = np.concatenate([validation for _, validation in self.folds])
        self.y = self.rows.y[self.positions]
        sizes = np.array([len(validation) for _, validation in self.folds])
        self.slices = [slice(end - size, end) for size, end in zip(sizes, sizes.cumsum(), strict=True)]
        later_rows = sizes[::-1].cumsum()[::-1] - sizes
        self.fold_fits: dict[int, list[Fit]] = {int(at): [] for at in np.flatnonzero(later_rows < IMPORTANCE_ROWS)}
        self.full_fits: list[Fit] = []
        self._shared = _Shared(self.rows, self.folds, self.scoring)

    def fold_scores(self, predictions: np.ndarray) -> FoldScores:
        """Per metric, with the folds on the last axis."""
        scores = [self.scoring.scores(self.y[fold], predictions[..., fold]) for fold in self.slices]
        return {name: np.stack([fold[name] for fold in scores], axis=-1) for name in self.scoring.defined}

    def loss(self, scores: FoldScores, metric: str | None = None) -> float:
        chosen = self.scoring.defined[metric] if metric else self.scoring.primary
        return float(chosen.loss(scores[chosen.name].mean()))

    def best(self, settings: Sequence[Setting], metric: str | None = None) -> Setting | None:
        tried = (setting for setting in settings if setting in self.trials)
        return min(tried, key=lambda setting: self.loss(self.trials[setting].cv, metric), default=None)

    def run(self, settings: Sequence[Setting], workers: Workers) -> None:
        """Scores the settings on each fold, and fits them on all the tuning rows as one more task."""
        count = len(self.folds)
        # The slowest models come last in the catalogue, and start first so that quick ones fill the gaps.
        groups = by_inputs(settings)[::-1]
        numbers = [count, *range(count)]
        tasks = [_Task(number, group, number in self.fold_fits) for group in groups for number in numbers]

        def describe(task: _Task) -> str:
            models = ", ".join(dict.fromkeys(MODELS[setting.model].name for setting in task.settings))
            return f"{models}: " + (
                f"fold {task.number + 1} of {count}" if task.number < count else "all folds together"
            )

        outcomes = iter(workers.map(_run, self._shared, tasks, describe))
        for group in groups:
            full, *folds = (next(outcomes) for _ in numbers)
            for fits, outcome in (
                (self.full_fits, full),
                *((self.fold_fits.get(at, []), one) for at, one in enumerate(folds)),
            ):
                fits.extend([outcome.fit] if outcome.fit else [])
                self.failures |= outcome.failures
            self._record(group, folds)

    def _record(self, settings: list[Setting], folds: list[_Outcome]) -> None:
        predictions = np.hstack([outcome.predictions for outcome in folds if outcome.predictions is not None])
        cv = self.fold_scores(np.nan_to_num(predictions))
        train = {name: np.column_stack([outcome.train[name] for outcome in folds if outcome.train]) for name in cv}
        for place, setting in enumerate(settings):
            if not np.isfinite(predictions[place]).all():
                self.failures.setdefault(setting, "Some of its estimates are not finite numbers")
            if setting not in self.failures:
                scores = ({name: values[place] for name, values in part.items()} for part in (cv, train))
                self.trials[setting] = Trial(predictions[place], *scores)
