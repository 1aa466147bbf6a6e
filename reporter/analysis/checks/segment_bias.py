"""Do the estimates run too high or too low for some kind of row?"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.evaluation import Scored
from reporter.analysis.results.part import Cell, Part
from reporter.analysis.sections.segments import OTHERS, Cut, cut_by_prediction, cut_for_the_report, like_these
from reporter.margins import is_clearly_positive

# A bias matters from this share of the average miss, the segment's or the overall one, whichever is larger.
SHARE_OF_MISS = 0.4
# Many segments are tried, so it must exceed its 95% margin this many times.
MARGINS = 1.7
# A few wild rows move the mean alone, and correcting for them would make the rest worse.
# So the median error must lean the same way, by this share of the mean.
MEDIAN_SHARE = 1 / 3
# The folds and the test rows must each show this share of it, in this many rows. So advice is never about a past
# that does not return, nor about a swing that the next period undoes.
CONFIRMING_SHARE, FEWEST_CONFIRMING_ROWS = 0.5, 3

BandEnd = Literal["lowest", "highest"]


class BiasFacts(Part):
    """On the rows that page one speaks of."""

    level: str | None
    low: Cell
    high: Cell
    rows: int
    bias: float
    end: BandEnd | None = None
    """For a band of the estimates that has no other beyond it."""

    @property
    def size(self) -> float:
        return abs(self.bias)

    @property
    def is_too_high(self) -> bool:
        return self.bias > 0


@dataclass(frozen=True)
class _Candidate:
    cut: Cut
    """Of page one's rows, as the report's tables have it."""
    unseen: np.ndarray
    """Its places among all the unseen rows."""
    columns: list[str]
    end: BandEnd | None = None


def find_biased_segment(evidence: Evidence) -> list[Outcome[BiasFacts]]:
    """Only the one with the largest bias."""
    headline = evidence.evaluation.headline
    biased = []
    for one in (*_bands_of_the_estimate(evidence), *_segments_of_columns(evidence)):
        cut, rows = one.cut, headline.take(one.cut.rows)
        if len(rows) and _is_biased(rows, evidence.split.leaning_together(rows.positions), headline):
            facts = BiasFacts(
                level=cut.level, low=cut.low, high=cut.high, rows=len(rows), bias=rows.errors.mean(), end=one.end
            )
            if _is_confirmed(one.unseen, facts.bias, evidence):
                biased.append((facts, one.columns))
    if not biased:
        return []
    facts, columns = max(biased, key=lambda found: found[0].size)
    return [Outcome("caution", facts, columns)]


def _bands_of_the_estimate(evidence: Evidence) -> Iterator[_Candidate]:
    headline, unseen = evidence.evaluation.headline, evidence.evaluation.unseen
    bands = cut_by_prediction(headline)
    ends: dict[int, BandEnd] = {0: "lowest", len(bands) - 1: "highest"}
    for place, band in enumerate(bands):
        alike = like_these(pd.Series(headline.predictions[band.rows]), pd.Series(unseen.predictions), band)
        yield _Candidate(band, alike, columns=[], end=ends.get(place))


def _segments_of_columns(evidence: Evidence) -> Iterator[_Candidate]:
    headline, unseen = evidence.evaluation.headline, evidence.evaluation.unseen
    for name, cuts in cut_for_the_report(headline, evidence.resolved, list(evidence.results.segments)).items():
        column = evidence.resolved.frame[name]
        for cut in cuts:
            if cut.level != OTHERS:
                alike = like_these(column.iloc[headline.positions[cut.rows]], column.iloc[unseen.positions], cut)
                yield _Candidate(cut, alike, columns=[name])


def _is_biased(rows: Scored, clusters: np.ndarray, everywhere: Scored) -> bool:
    side = np.sign(rows.errors.mean())
    leaning = rows.errors * side
    size = leaning.mean()
    # What all rows share is no trait of this segment.
    general_lean = max(everywhere.errors.mean() * side, 0)
    is_large = size - general_lean > SHARE_OF_MISS * max(np.abs(leaning).mean(), np.abs(everywhere.errors).mean())
    is_typical = np.median(leaning) > MEDIAN_SHARE * size
    is_widespread = len(np.unique(clusters)) >= FEWEST_CONFIRMING_ROWS
    return bool(is_large and is_typical and is_widespread and is_clearly_positive(leaning, clusters, MARGINS))


def _is_confirmed(rows: np.ndarray, bias: float, evidence: Evidence) -> bool:
    evaluation, split = evidence.evaluation, evidence.split
    if split.plan.series and split.units[evaluation.unseen.positions[rows]].max() < split.units.max():
        return False  # it has not occurred since the last cut-off
    for source in ("cv", "test") if len(evaluation.test) else ("cv",):
        errors = evaluation.unseen.errors[rows[evaluation.among_unseen(source)[rows]]]
        if len(errors) < FEWEST_CONFIRMING_ROWS or errors.mean() / bias < CONFIRMING_SHARE:
            return False
    return abs(bias) > evaluation.rounding


CHECK = Check(
    code="segment_bias", audience="users_of_the_model", facts=BiasFacts, run=find_biased_segment, task="amount"
)
