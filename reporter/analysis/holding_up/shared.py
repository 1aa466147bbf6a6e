"""The part of a comparison that any task has, from which each task makes its own."""

from dataclasses import dataclass

from reporter.analysis.holding_up.judging import Expected
from reporter.analysis.holding_up.trial import Trial
from reporter.analysis.results.held_up import HeldInCommon
from reporter.analysis.sections.listing import RowLister
from reporter.analysis.sections.segments import Cut
from reporter.predict.model import ReportModel
from reporter.predict.record.record import Promise
from reporter.study.resolve import Resolved

LISTED_MISSES = 5


@dataclass(frozen=True, kw_only=True)
class Compared:
    common: HeldInCommon
    model: ReportModel
    promise: Promise
    expected: Expected
    trial: Trial
    shown: Resolved
    lister: RowLister
    cuts: dict[str | None, list[Cut]]
    """The groups of rows in which weak spots are looked for."""
