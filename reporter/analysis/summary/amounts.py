"""What page one and Data and setting may say of an amount."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.evaluation import FEWEST_TEST_UNITS
from reporter.analysis.results.data import TargetResult
from reporter.analysis.results.root import Results
from reporter.analysis.results.selected import Headline
from reporter.analysis.summary.judgement import Judgement, summarise_judgement
from reporter.analysis.summary.models import ModelNames

# R² from which the estimates follow the actual values closely, fairly well, and loosely.
CLOSE_R2, FAIR_R2, LOOSE_R2 = 0.85, 0.6, 0.1
# A few very large values can give a high R² alone, so "closely" also needs this share of the estimates within 10%.
FEW_WITHIN_A_TENTH = 0.25
# A guess that is off by less than this share of the mean is nearly always within 10% too.
EASY_TARGET = 0.05
# The skewness from which a distribution has a long tail.
LONG_TAIL = 0.75

Tracking = Literal["hardly", "loosely", "fairly_well", "closely"]
Tail = Literal["high", "low", "none"]


@dataclass(frozen=True, kw_only=True)
class AmountSummary:
    judgement: Judgement
    has_estimates: bool
    """Whether anything is recommended: a model, the study's benchmark, or a series' simple rule."""
    states_coverage: bool
    states_within_tenth: bool
    tracking: Tracking
    chart_is_a_sample: bool
    has_negatives: bool
    tail: Tail
    log_tail: Tail | None


def summarise_amount(results: Results, names: ModelNames) -> AmountSummary | None:
    target, headline = results.target, results.selected.headline
    if not isinstance(target, TargetResult) or results.residuals is None:
        return None
    return AmountSummary(
        judgement=summarise_judgement(results, names.chose_a_rule),
        has_estimates=headline.is_useful or not headline.rule_is_a_guess or bool(results.series),
        states_coverage=results.split.test_rows >= FEWEST_TEST_UNITS,
        states_within_tenth=_a_tenth_is_a_feat(headline),
        tracking=_tracking(headline),
        chart_is_a_sample=len(results.residuals.observed) < headline.rows,
        has_negatives=target.minimum < 0,
        tail=_tail(target.skew),
        log_tail=None if target.log_skew is None else _tail(target.log_skew),
    )


def _a_tenth_is_a_feat(headline: Headline) -> bool:
    miss = headline.scores["mae"]
    if headline.within_tenth is None or not headline.relative_error or not miss:
        return False
    return headline.relative_error * headline.rule_mae / miss > EASY_TARGET


def _tracking(headline: Headline) -> Tracking:
    r2 = headline.scores["r2"] or 0
    mostly_far_off = headline.within_tenth is not None and headline.within_tenth < FEW_WITHIN_A_TENTH
    if r2 > CLOSE_R2 and not mostly_far_off:
        return "closely"
    if r2 > FAIR_R2:
        return "fairly_well"
    # One wild row, or a shift in level, can spoil R² for estimates that plainly rise with the actual values.
    rise_together = headline.is_praised or (headline.tenths and headline.tenths.differ)
    return "loosely" if r2 > LOOSE_R2 or rise_together else "hardly"


def _tail(skew: float) -> Tail:
    if skew > LONG_TAIL:
        return "high"
    return "low" if skew < -LONG_TAIL else "none"
