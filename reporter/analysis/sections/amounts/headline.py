"""The figures of page one."""

import numpy as np

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.results.errors import SignedErrors
from reporter.analysis.results.selected import Acceptable, EntityErrors, Headline, Without
from reporter.analysis.sections.amounts.signs import signs_on
from reporter.analysis.sections.amounts.tenths import compare_tenths
from reporter.analysis.sections.contest import Contest
from reporter.analysis.sections.headline import contest_headline
from reporter.analysis.sections.without import Lacking
from reporter.analysis.uncertainty import score_interval
from reporter.models.selection import Selection
from reporter.split.partition import Split
from reporter.tasks.metric import Metric


def describe_headline(
    *,
    selection: Selection,
    contest: Contest,
    signed: SignedErrors,
    entities: EntityErrors | None,
    without: Lacking | None,
) -> Headline:
    validation, evaluation, split = selection.validation, contest.evaluation, contest.split
    scoring, rows = validation.scoring, evaluation.headline
    bounded = dict.fromkeys([scoring.primary.name, "mae", "rmse"])
    bounds = {name: _interval(scoring.defined[name], evaluation, split) for name in bounded}
    # Nobody ranks the periods of a series.
    tenths = None if split.plan.series else compare_tenths(validation, evaluation, split)
    headline = contest_headline(contest, bounds, sorts_well=bool(tenths and tenths.differ))
    signs = signs_on(signed, rows.source)
    of_an_amount = {
        "mae_gain": contest.gain(rows.source, "mae"),
        "mae_gain_is_clear": contest.misses_clearly_less(),
        "tenths": tenths,
        "entities": entities,
        "without": _without(without) if without else None,
        "relative_error": None if signs.total_ratio is None else (headline.scores["mae"] or 0) / float(rows.y.mean()),
        "within_tenth": signs.within["10"] if signs.within else None,
        "acceptable": _acceptable(scoring.target.acceptable_error, bounds["mae"]),
    }
    return headline.model_copy(update=of_an_amount)


def _without(lacking: Lacking) -> Without:
    return Without(columns=lacking.columns, mae=np.abs(lacking.scored.errors).mean(), is_a_guess=lacking.is_a_guess)


def _interval(metric: Metric, evaluation: Evaluation, split: Split) -> tuple[float, float]:
    rows = evaluation.headline
    low, high = score_interval(metric, rows.y, rows.predictions, split.clusters(rows.positions), split.seed)
    if metric.unit == "target":
        low *= _room_for_more_rows(evaluation, split)
    return low, high


def _room_for_more_rows(evaluation: Evaluation, split: Split) -> float:
    """The model that gets used is refitted on every row, and so may do better than the fits that were scored.

    About half of the gap between the squared errors on unseen and on fitted rows comes from having too few rows,
    and that part shrinks in proportion to them.
    """
    on_fitted, on_unseen = (np.mean(scored.errors**2) for scored in (evaluation.train, evaluation.cv))
    if split.is_sampled or on_unseen <= on_fitted:
        return 1.0
    in_a_fold = np.mean([len(fold.train) for fold in split.folds])
    fitted_rows = len(split.train) if evaluation.headline.source == "test" else in_a_fold
    share_not_fitted = 1 - fitted_rows / len(split.units)
    return float(np.sqrt(1 - share_not_fitted * (1 - on_fitted / on_unseen) / 2))


def _acceptable(limit: float | None, bounds: tuple[float, float]) -> Acceptable | None:
    if limit is None:
        return None
    low, high = bounds
    if high <= limit:
        return "met"
    return "missed" if low > limit else "borderline"
