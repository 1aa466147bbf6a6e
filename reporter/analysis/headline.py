"""The figures and the verdict of page one."""

from typing import Literal

import numpy as np

from reporter.analysis import results
from reporter.analysis.comparison import members_of
from reporter.analysis.residuals import signs
from reporter.analysis.run import Run, Scored, finite
from reporter.analysis.uncertainty import bootstrap, paired_difference
from reporter.models.metrics import Metric
from reporter.models.ranges import LEVEL

# Shares of a guess's error that the model removes. Tuning alone can gain the first on pure noise.
NEGLIGIBLE_GAIN, WEAK_GAIN, STRONG_GAIN = 0.02, 0.15, 0.5


def _guess(metric: Metric, y: np.ndarray) -> float:
    return float(y.mean() if metric.guess is None else np.quantile(y, metric.guess))


def _guesses(run: Run, scored: Scored, metric: Metric) -> np.ndarray:
    """The fair constant guess for each row, learned as the model was: without that row."""
    if scored is not run.cv:
        return np.full(len(scored.y), _guess(metric, run.training_y))
    search = run.selection.search
    return np.concatenate(
        [np.full(len(validation), _guess(metric, search.rows.y[train])) for train, validation in search.folds]
    )


def _gain(metric: Metric, model: float, guess: float) -> float:
    """The share of the guess's error that the model removes, on the scale of the target where there is one."""
    if metric.unit == "ratio":
        model, guess = 1 - model, 1 - guess
    elif metric.higher_is_better:
        model, guess = -model, -guess
    if metric.unit in ("ratio", "squared"):
        model, guess = np.sqrt(max(model, 0)), np.sqrt(max(guess, 0))
    return float((guess - model) / abs(guess)) if guess else 0.0


def _verdict(gain: float, cv_gain: float, clear: bool) -> Literal["none", "unproven", "weak", "moderate", "strong"]:
    if min(gain, cv_gain) <= NEGLIGIBLE_GAIN:
        return "none"
    if not clear:
        return "unproven" if min(gain, cv_gain) >= WEAK_GAIN else "none"
    return "weak" if gain < WEAK_GAIN else "moderate" if gain < STRONG_GAIN else "strong"


def _headline(run: Run) -> results.Headline:
    scored, primary, defined = run.headline, run.scoring.primary, run.scoring.defined
    search, cv = run.selection.search, run.selection.candidates[run.selection.chosen].cv
    fold_guesses = {name: search.fold_scores(_guesses(run, run.cv, metric))[name] for name, metric in defined.items()}
    against_guess = paired_difference(cv[primary.name], fold_guesses[primary.name], primary)
    clear = against_guess.clear and against_guess.mean > 0
    cv_gain = _gain(primary, cv[primary.name].mean(), fold_guesses[primary.name].mean())
    bounds: dict[str, tuple[float, float]] = {}
    if scored is run.cv:
        scores = {name: finite(folds.mean()) for name, folds in cv.items()}
        baseline = {name: finite(folds.mean()) for name, folds in fold_guesses.items()}
    else:
        scores = run.scores(scored)
        baseline = {
            name: None if scores[name] is None else finite(metric(scored.y, _guesses(run, scored, metric)))
            for name, metric in defined.items()
        }
        shown, guesses = list(dict.fromkeys([primary.name, "mae", "rmse"])), _guesses(run, scored, primary)

        def statistics(rows: np.ndarray) -> list[float]:
            y, predictions = scored.y[rows], scored.predictions[rows]
            values = [float(defined[name](y, predictions)) for name in shown]
            return [*values, _gain(primary, values[0], float(primary(y, guesses[rows])))]

        *intervals, (lowest_gain, _) = bootstrap(statistics, run.clusters(scored.positions), run.study.split.seed)
        bounds, clear = dict(zip(shown, intervals, strict=True)), clear or lowest_gain > 0
    gain, mae = _gain(primary, scores[primary.name] or 0, baseline[primary.name] or 0), scores["mae"] or 0.0
    acceptable: Literal["met", "missed", "borderline"] | None = None
    if limit := run.study.target.acceptable_error:
        low, high = bounds.get("mae", (mae, mae))
        acceptable = "met" if high <= limit else "missed" if low > limit else "borderline"
    errors = signs(run, scored)
    return results.Headline(
        source="cv" if scored is run.cv else "test",
        rows=len(scored.y),
        scores=scores,
        bounds=bounds,
        baseline=baseline,
        gain=gain,
        cv_gain=cv_gain,
        mae_gain=_gain(defined["mae"], mae, baseline["mae"] or 0),
        verdict="none" if run.selection.chosen == "dummy" else _verdict(gain, cv_gain, clear),
        relative_error=None if errors.total_ratio is None else mae / scored.y.mean(),
        within_tenth=errors.within["10"] if errors.within else None,
        acceptable=acceptable,
    )


def describe_selected(run: Run) -> results.Selected:
    scored = run.test if len(run.test.y) else run.cv
    lower, upper = run.selection.ranges(scored.predictions)
    coverage = float(np.mean((lower <= scored.y) & (scored.y <= upper))) if scored is run.test else None
    return results.Selected(
        model=run.selection.chosen,
        test=run.scores(run.test),
        interval=results.Interval(level=LEVEL, coverage=coverage, mean_width=np.mean(upper - lower)),
        members=members_of(run.selection.final.recipe),
        headline=_headline(run),
    )
