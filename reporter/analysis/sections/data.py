"""Data and setting: the table as it was read, and its split."""

from reporter.analysis.results.data import DataResult, DictionaryResult, ExclusionResult, ReadingNote, SplitResult
from reporter.analysis.sections.values import shown_cell
from reporter.split.dating import moments
from reporter.split.partition import Split
from reporter.study.describing import Descriptions
from reporter.study.disclosure import WITHHELD
from reporter.study.resolve import Resolved


def describe_data(resolved: Resolved) -> DataResult:
    notes = resolved.table.notes
    return DataResult(
        version=resolved.table.version,
        file=", ".join(resolved.study.table.paths) or None,
        rows=resolved.rows_read,
        columns=resolved.frame.shape[1] - len(resolved.study.formulas),
        rows_used=len(resolved.frame),
        rows_dropped=dict(resolved.rows_dropped),
        reading=[ReadingNote(text=note.in_full, column=note.column, doubtful=note.doubtful) for note in notes],
        exclusions=_exclusions(resolved),
        dictionary=_dictionary(resolved.descriptions) if resolved.descriptions else None,
    )


def _exclusions(resolved: Resolved) -> list[ExclusionResult]:
    return [
        ExclusionResult(
            where=resolved.disclosure.shared_expression(rule.where),
            reason=rule.reason,
            rows=len(excluded.lines),
        )
        for rule, excluded in zip(resolved.study.table.exclude, resolved.excluded, strict=True)
    ]


def _dictionary(descriptions: Descriptions) -> DictionaryResult:
    return DictionaryResult(
        file=descriptions.file, described=len(descriptions.by_column), unmatched=descriptions.unmatched
    )


def describe_split(resolved: Resolved, split: Split) -> SplitResult:
    settings = split.plan.settings
    return SplitResult(
        method=str(settings.method),
        train_rows=len(split.train),
        test_rows=len(split.test),
        folds=len(split.folds),
        reason=split.plan.reason,
        seed=settings.seed,
        column=settings.parting_column,
        tuning_rows=len(split.tuning),
        reserve_rows=len(split.reserve),
        test_units=split.test_units,
        horizon=split.plan.series.horizon if split.plan.series else None,
        test_from=_first_test_date(resolved, split),
        test_file=resolved.table.parts[-1].name if split.test_is_given else None,
        period=_period(resolved, split),
    )


def _first_test_date(resolved: Resolved, split: Split) -> str | None:
    settings = split.plan.settings
    if settings.method != "time" or not settings.time or not len(split.test):
        return None
    if resolved.disclosure.is_personal(settings.time):
        return None
    if split.plan.series and split.periods is not None:
        (label,) = split.plan.series.clock.labels(split.periods[split.test].min(keepdims=True))
        return label
    return _shown_moment(resolved, settings.time, moments(resolved.frame, settings.time).iloc[split.test[0]])


def _period(resolved: Resolved, split: Split) -> tuple[str, str] | None:
    time = split.plan.settings.time
    if not time or split.plan.series or resolved.disclosure.is_personal(time):
        return None
    column = resolved.frame[time]
    dates = moments(resolved.frame, time) if column.dtype == "category" else column
    first, last = _shown_moment(resolved, time, dates.min()), _shown_moment(resolved, time, dates.max())
    return (first, last) if first and last and first != last and WITHHELD not in (first, last) else None


def _shown_moment(resolved: Resolved, time: str, moment: object) -> str | None:
    shown = shown_cell(resolved, time, moment)
    return f"{shown:.10g}" if isinstance(shown, float) else shown
