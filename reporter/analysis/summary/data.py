"""Data and setting."""

from dataclasses import dataclass

from reporter.analysis.results.data import ColumnResult, ReadingNote
from reporter.analysis.results.root import Results
from reporter.analysis.summary.page_one import LONGEST_TEXTS
from reporter.analysis.summary.shared import Shortlist, shortlist
from reporter.study.resolve import EXCLUDED, INCOMPLETE, MISSING_TARGET

MOST_NOTES = 25


@dataclass(frozen=True, kw_only=True)
class DataSummary:
    rows_without_target: int
    incomplete_rows: int
    texts_in_full: dict[str, str]
    """The study's texts that page one had to cut."""
    notes: Shortlist[ReadingNote]
    excluded_rows: int
    reasons: list[str]
    """Of the rules that left any out."""
    derived: Shortlist[ColumnResult]


def summarise_data(results: Results) -> DataSummary:
    data = results.data
    texts = {key: getattr(results.reproduction.study, key) or "" for key in LONGEST_TEXTS}
    return DataSummary(
        rows_without_target=data.rows_dropped.get(MISSING_TARGET, 0),
        incomplete_rows=data.rows_dropped.get(INCOMPLETE, 0),
        texts_in_full={key: text for key, text in texts.items() if len(text) > LONGEST_TEXTS[key]},
        notes=shortlist(data.reading, MOST_NOTES),
        excluded_rows=data.rows_dropped.get(EXCLUDED, 0),
        reasons=list(dict.fromkeys(rule.reason for rule in data.exclusions if rule.rows)),
        derived=shortlist([column for column in results.columns if column.formula], MOST_NOTES),
    )
