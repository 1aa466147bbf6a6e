"""Which question the split should answer: later dates, new entities, or similar rows."""

from dataclasses import dataclass, replace

from reporter.errors import InputError, quoted
from reporter.split.series import TimeSeries, find_series
from reporter.study import names
from reporter.study.resolve import Resolved
from reporter.study.roles import is_year
from reporter.study.schema import SplitMethod, SplitSettings


@dataclass(frozen=True)
class SplitPlan:
    settings: SplitSettings
    """With the method and its columns filled in."""
    reason: str


def plan_split(resolved: Resolved) -> SplitPlan:
    stated = resolved.stated.split
    if stated.time and resolved.frame[stated.time].dtype.kind not in "fM":
        raise InputError(
            f"The split's `time` column {quoted([stated.time])} holds words. Name a column of dates or numbers."
        )
    dates = resolved.study.with_role("date")
    amounts_and_labels = resolved.study.with_role("numeric", "categorical")
    years = [name for name in amounts_and_labels if is_year(name, resolved.frame[name])]
    series = find_series(resolved.frame, [stated.time] if stated.time else dates + years, list(resolved.study.columns))
    time = stated.time or (series.time if series else _column_that_dates_rows(dates, years))

    stated_groups = [stated.group] if stated.group else resolved.stated.with_role("group")
    group = _main_group(resolved, stated_groups or resolved.study.with_role("group"))
    method = stated.method or _infer_method(bool(stated_groups), series, group)

    settings = stated.replacing(method=method, time=time, group=group)
    if method in ("time", "group") and not settings.parting_column:
        raise InputError(f'A split by {method} needs a column. Name it under [split]: {method} = "...".')
    return SplitPlan(settings, _reason(method, series, group))


def with_plan(resolved: Resolved, plan: SplitPlan) -> Resolved:
    """The study with the split's settings. An inferred group that does not part the rows becomes an input."""
    settings = plan.settings
    # The same entities come back in a series, and only one identifier can part the rows.
    parting = None if settings.method == "time" else settings.group
    stated_groups = resolved.stated.with_role("group")
    spare = [name for name in resolved.study.with_role("group") if name != parting and name not in stated_groups]
    resolved = resolved.with_role("categorical", dict.fromkeys(spare, "An identifier that repeats, used as a category"))
    return replace(resolved, study=resolved.study.replacing(split=settings))


def _column_that_dates_rows(dates: list[str], years: list[str]) -> str | None:
    # A year of manufacture does not date the row; "year" or "year of sale" does.
    years_of_rows = [name for name in years if names.words(name) <= names.YEAR | names.EVENT]
    return next(iter(dates + years_of_rows), None)


def _main_group(resolved: Resolved, groups: list[str]) -> str | None:
    """The one named as an entity, and of those the finest."""
    return max(groups, key=lambda name: (names.suggests_entity(name), resolved.frame[name].nunique()), default=None)


def _infer_method(group_is_stated: bool, series: TimeSeries | None, group: str | None) -> SplitMethod:
    if group_is_stated:
        return "group"
    if series:
        return "time"
    return "group" if group else "stable"


def _reason(method: SplitMethod, series: TimeSeries | None, group: str | None) -> str:
    if method == "time" and series:
        return series.reason
    if method == "group":
        return f"The identifier {quoted([group])} repeats"
    if method == "stable" and not series and not group:
        return "The rows form no regular series, and no identifier repeats"
    return "Stated in the study"
