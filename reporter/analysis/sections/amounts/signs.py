"""The direction of the errors."""

import numpy as np

from reporter.analysis.evaluation import Evaluation, Scored
from reporter.analysis.results.errors import SignedErrors, Signs
from reporter.study.schema import TargetSettings
from reporter.tasks.scoring import Scoring

TOLERANCES_IN_PERCENT = (5, 10, 20)


def describe_signed_errors(evaluation: Evaluation, scoring: Scoring) -> SignedErrors:
    rounding = evaluation.rounding
    return SignedErrors(
        train=_signs(evaluation.train, scoring, rounding),
        cv=_signs(evaluation.cv, scoring, rounding),
        test=_signs(evaluation.test, scoring, rounding) if len(evaluation.test) else None,
        pooled=_signs(evaluation.unseen, scoring, rounding) if evaluation.headline.source == "pooled" else None,
    )


def signs_on(signed: SignedErrors, source: str) -> Signs:
    """Those of the rows that page one speaks of."""
    return {"test": signed.test, "pooled": signed.pooled}.get(source) or signed.cv


def total_ratio(scored: Scored, target: TargetSettings) -> float | None:
    """The estimated total over the true one, where a total means something."""
    return scored.predictions.sum() / scored.y.sum() if _adds_up(scored, target) and scored.y.any() else None


def _adds_up(scored: Scored, target: TargetSettings) -> bool:
    return bool(target.true_zero and scored.y.min() >= 0)


def _signs(scored: Scored, scoring: Scoring, rounding: float) -> Signs:
    errors = scored.errors
    too_high = errors > rounding
    too_low = errors < -rounding
    has_percentages = _adds_up(scored, scoring.target) and "mape" in scoring.defined
    return Signs(
        rows=len(errors),
        over=too_high.sum(),
        under=too_low.sum(),
        exact=(~too_high & ~too_low).sum(),
        mean_over=errors[too_high].mean() if too_high.any() else None,
        mean_under=-errors[too_low].mean() if too_low.any() else None,
        bias=errors.mean(),
        total_ratio=total_ratio(scored, scoring.target),
        within=_shares_within(scored) if has_percentages else None,
    )


def _shares_within(scored: Scored) -> dict[str, float]:
    misses = np.abs(scored.errors)
    return {str(percent): np.mean(misses <= percent / 100 * scored.y) for percent in TOLERANCES_IN_PERCENT}
