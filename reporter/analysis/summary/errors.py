"""Signed errors."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.checks import growing_errors
from reporter.analysis.results.errors import Segment, Signs
from reporter.analysis.results.root import Results
from reporter.analysis.sections.amounts.signs import signs_on
from reporter.analysis.summary.shared import sums_of_outer_thirds

# Errors have a trend if those in the third of the bands at one end are this many times those at the other.
TREND_RATIO = 1.4

SizeTrend = Literal["larger_at_high", "larger_at_low", "none"]


@dataclass(frozen=True, kw_only=True)
class ErrorsSummary:
    headline: Signs
    sets: list[Signs]
    """Training, out of fold, test if there is one, and the last two together if page one speaks of those."""
    why_no_percentages: str | None
    trend: SizeTrend
    largest_bias: float


def summarise_errors(results: Results) -> ErrorsSummary | None:
    signed, residuals = results.signed_errors, results.residuals
    if signed is None or residuals is None:
        return None
    # The check compares tenths and not thirds, and the chart's title must not deny what it found.
    check_found_growth = any(finding.code == growing_errors.CHECK.code for finding in results.findings)
    return ErrorsSummary(
        headline=signs_on(signed, results.selected.headline.source),
        sets=[signs for signs in (signed.train, signed.cv, signed.test, signed.pooled) if signs],
        why_no_percentages=None if signed.cv.within else results.metrics.all["mape"].undefined,
        trend="larger_at_high" if check_found_growth else _trend(residuals.headline_by_prediction),
        largest_bias=max(abs(band.bias) for band in residuals.headline_by_prediction),
    )


def _trend(bands: list[Segment]) -> SizeTrend:
    at_low, at_high = sums_of_outer_thirds([band.mae for band in bands])
    if at_high > TREND_RATIO * at_low:
        return "larger_at_high"
    return "larger_at_low" if at_low > TREND_RATIO * at_high else "none"
