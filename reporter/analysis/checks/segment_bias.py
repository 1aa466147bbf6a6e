"""Do the estimates run too high or too low for some kind of row?"""

from typing import Literal

import numpy as np

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.evaluation import Scored
from reporter.analysis.results.errors import Segment

# A bias matters from this share of the average miss, the segment's or the overall one, whichever is larger.
SHARE_OF_MISS = 0.4
# Many segments are tried, so it must exceed its 95% margin this many times.
MARGINS = 1.5
# A few wild rows move the mean alone, and correcting for them would make the rest worse.
# So the median error must lean the same way, by this share of the mean.
MEDIAN_SHARE = 1 / 3

BandEnd = Literal["lowest", "highest"]


class BiasFacts(Segment):
    end: BandEnd | None = None
    """For a band of the estimates that has no other beyond it."""

    @property
    def size(self) -> float:
        return abs(self.bias)

    @property
    def is_too_high(self) -> bool:
        return self.bias > 0


def find_biased_segment(evidence: Evidence) -> list[Outcome[BiasFacts]]:
    """Only the one with the largest bias."""
    residuals, evaluation = evidence.results.residuals, evidence.evaluation
    overall_miss = float(np.abs(evaluation.cv.errors).mean())
    biased: list[tuple[BiasFacts, list[str]]] = []
    for band in residuals.by_prediction:
        if _is_biased(band, overall_miss) and not _is_contradicted(band, evaluation.headline):
            biased.append((BiasFacts(**band.model_dump(), end=_end_of(band, residuals.by_prediction)), []))
    for name, segments in residuals.by_column.items():
        for segment in segments:
            if _is_biased(segment, overall_miss):
                biased.append((BiasFacts(**segment.model_dump()), [name]))
    if not biased:
        return []
    facts, columns = max(biased, key=lambda found: abs(found[0].bias))
    return [Outcome("caution", facts, columns)]


def _is_biased(segment: Segment, overall_miss: float) -> bool:
    if not segment.bias_margin:
        return False
    size = abs(segment.bias)
    is_clear = size > MARGINS * segment.bias_margin
    is_large = size > SHARE_OF_MISS * max(segment.mae, overall_miss)
    is_typical = segment.median_error * np.sign(segment.bias) > MEDIAN_SHARE * size
    return is_clear and is_large and is_typical


def _is_contradicted(band: Segment, headline: Scored) -> bool:
    """By the rows that page one speaks of, as when a drift turns the bias round."""
    in_band = (headline.predictions >= band.low) & (headline.predictions <= band.high)
    return bool(headline.errors[in_band].sum() * band.bias < 0)


def _end_of(band: Segment, bands: list[Segment]) -> BandEnd | None:
    if band.low == bands[0].low:
        return "lowest"
    return "highest" if band.high == bands[-1].high else None


CHECK = Check(
    code="segment_bias", audience="users_of_the_model", facts=BiasFacts, run=find_biased_segment, task="amount"
)
