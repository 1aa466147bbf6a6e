"""Sets what was achieved against what was promised, allowing for the luck in both."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from reporter.analysis.checks.range_coverage import SLACK as COVERAGE_SLACK
from reporter.analysis.checks.segment_bias import SHARE_OF_MISS
from reporter.analysis.checks.total_bias import GROSS
from reporter.analysis.checks.total_bias import SLACK as TOTAL_SLACK
from reporter.analysis.evaluation import FEWEST_TEST_UNITS, ROUNDING
from reporter.analysis.holding_up.trial import Trial
from reporter.analysis.results.held_up import Adjustment, HeldVerdict, Lean, Ranges
from reporter.margins import t_quantile
from reporter.predict.model import ReportModel
from reporter.predict.ranges import LEVEL
from reporter.predict.record.luck import Luck, Ties, interval_of_a_mean, row_variance
from reporter.predict.record.record import Promise

# However many rows there are, an error within this ratio of the promise keeps it.
LEAST_RATIO = 1.1
# The comparison is rough if an error of this many times the promise would still pass.
ROUGH_RATIO = 1.5
# A bias is no news if the build's own test showed this share of it.
SAME_LEAN = 0.5
FEWEST_ROWS_FOR_RANGES = 10
# The promise for some rows is page one's own figure, unless it lies this share from it.
LEAST_ADJUSTMENT = 0.05
# Ranges and bias each send people to build again, so each is judged more strictly than the error itself.
STRICT_ERRORS = float(ndtri(0.995))


@dataclass(frozen=True)
class Expected:
    sizes: np.ndarray
    """Each row's expected miss, over their mean."""
    factor: float
    """That mean, over page one's figure."""
    adjusted_for: list[Adjustment]
    reported: float
    """Page one's figure."""


def expected_misses(model: ReportModel, promise: Promise, trial: Trial) -> Expected:
    """A forecast of next month misses less than those of the whole year, and that is no improvement."""
    reported = promise.scores[model.task.plain_metric] or 0
    factors: dict[Adjustment, np.ndarray] = {}
    if model.history_ and (widening := model.calibration.widening):
        factors["steps"] = widening.by_steps(trial.ties["period"] - trial.ties["cut_off"]) / promise.reach
        factors["entities"] = model.history_.usual_misses(trial.frame)
    elif promise.known and promise.new and reported:
        factors["entities"] = np.where(model.past_.knows(trial.frame), promise.known, promise.new) / reported
    sizes = np.prod([np.ones(len(trial.scored)), *factors.values()], axis=0)
    reasons = [reason for reason, by_row in factors.items() if abs(by_row.mean() - 1) >= LEAST_ADJUSTMENT]
    return Expected(
        sizes / sizes.mean(), factor=float(sizes.mean()) if reasons else 1.0, adjusted_for=reasons, reported=reported
    )


def within_luck(promise: Promise, expected: Expected, trial: Trial) -> tuple[float, float]:
    """The average misses that keep the promise.

    On the log scale, the new rows' margin and the promise's own add up as independent errors do: √(a² + b²).
    """
    reported, misses = expected.reported, trial.misses
    rounding = ROUNDING * float(np.abs(trial.scored.y).max())
    if reported <= rounding:
        return 0.0, rounding
    own_variance = row_variance(misses / (misses.mean() or 1), expected.sizes)
    ends_of_the_new = interval_of_a_mean(promise.misses.variance_of_mean(expected.sizes, trial.ties, own_variance))
    with np.errstate(divide="ignore"):
        reaches = np.hypot(np.log(ends_of_the_new), np.log(np.array(promise.bounds) / reported))
    below, above = np.exp(reaches).clip(min=LEAST_RATIO)
    promised = reported * expected.factor
    return float(promised / below), float(promised * above)


def verdict_on(achieved: float, luck: tuple[float, float]) -> HeldVerdict:
    lowest, highest = luck
    if achieved > highest:
        return "worse"
    return "better" if achieved < lowest else "held"


def excuses_a_gross_lean(lean: Lean, total_ratio: float | None) -> bool:
    return lean == "excused" and total_ratio is not None and abs(total_ratio - 1) > GROSS


def is_wide(trial: Trial, promised: float, luck: tuple[float, float]) -> bool:
    """Where enough rows were simply as good as promised, the width of the band does not matter."""
    lowest, highest = luck
    was_plainly_kept = len(trial.misses) >= FEWEST_TEST_UNITS and trial.misses.mean() <= LEAST_RATIO * promised
    return bool(lowest and highest > ROUGH_RATIO * promised and not was_plainly_kept)


def judge_ranges(promise: Promise, holds: np.ndarray, ties: Ties) -> Ranges:
    assert promise.holds
    shortfall = LEVEL - holds.mean()
    if round(shortfall, 2) <= COVERAGE_SLACK:  # as the page shows it
        return "held" if len(holds) >= FEWEST_ROWS_FOR_RANGES else "too_few"
    by_row = LEVEL * (1 - LEVEL)
    of_the_new = promise.holds.variance_of_mean(np.ones(len(holds)), ties, own_variance=by_row)
    of_the_ranges = by_row / promise.holds.rows
    # One row cannot fall short by less than a whole row.
    half_a_row = 0.5 / len(holds)
    return "short" if shortfall - half_a_row > _margin(promise.holds, of_the_new + of_the_ranges) else "excused"


def judge_lean(promise: Promise, expected: Expected, trial: Trial, total_ratio: float | None) -> Lean:
    errors = trial.scored.errors
    bias, miss = float(errors.mean()), float(np.abs(errors).mean())
    is_large = abs(bias) > SHARE_OF_MISS * miss or (total_ratio is not None and abs(total_ratio - 1) > TOTAL_SLACK)
    if not is_large or miss <= ROUNDING * np.abs(trial.scored.y).max():
        return "none"
    unit = expected.reported * expected.factor or miss
    of_the_new = promise.errors.variance_of_mean(
        expected.sizes, trial.ties, row_variance(errors / unit, expected.sizes)
    )
    margin = unit * _margin(promise.errors, of_the_new + promise.errors.variance / promise.errors.rows)
    if abs(bias) <= margin:
        return "excused"
    lean_before = max(promise.bias * np.sign(bias), 0)
    is_much_the_same = lean_before >= SAME_LEAN * abs(bias) and abs(bias) - lean_before <= margin
    return "as_before" if is_much_the_same else "new"


def _margin(luck: Luck, variance: float) -> float:
    return max(STRICT_ERRORS, t_quantile(max(luck.groups - 1, 1))) * math.sqrt(variance)
