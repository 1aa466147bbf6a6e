"""Which question the split should answer: later dates, new entities, or similar rows."""

from dataclasses import dataclass, replace

from reporter.errors import InputError, quoted
from reporter.split.entities import Entities, find_entities
from reporter.split.series import TimeSeries, find_series
from reporter.study import names
from reporter.study.resolve import Resolved
from reporter.study.roles import is_year
from reporter.study.schema import SplitMethod, SplitSettings

NAMED_COLUMNS = 3


@dataclass(frozen=True)
class SplitPlan:
    settings: SplitSettings
    """With the method and its columns filled in."""
    reason: str


def plan_split(resolved: Resolved) -> SplitPlan:
    stated = resolved.stated.split
    series, time = _find_time(resolved)
    stated_groups = [stated.group] if stated.group else resolved.stated.with_role("group")
    group = _main_group(resolved, stated_groups or resolved.study.with_role("group"))
    is_open = not group and stated.entities is None and stated.method != "time" and (stated.method or not series)
    found = find_entities(resolved.frame, resolved.study) if is_open else None

    has_new_entities = bool(group or (found and found.keep_coming))
    method = stated.method or _infer_method(bool(stated_groups), series, has_new_entities)
    settings = stated.replacing(method=method, time=time, group=group)
    if found:
        settings = _with_entities(settings, found, resolved)
    if (method == "time" and not time) or (method == "group" and not settings.entity_columns):
        raise InputError(f'A split by {method} needs a column. Name it under [split]: {method} = "...".')
    return SplitPlan(settings, _reason(settings, series, found))


def with_plan(resolved: Resolved, plan: SplitPlan) -> Resolved:
    """The study with the split's settings. An inferred group that does not part the rows becomes an input."""
    settings = plan.settings
    # The same entities come back in a series, and only one identifier can part the rows.
    parting = None if settings.method == "time" else settings.group
    stated_groups = resolved.stated.with_role("group")
    groups = resolved.study.with_role("group")
    spare = [name for name in groups if name != parting and name not in stated_groups]
    resolved = resolved.with_role("categorical", dict.fromkeys(spare, "An identifier that repeats, used as a category"))
    if parting and parting not in groups and parting not in resolved.stated.columns:
        resolved = resolved.with_role("group", {parting: plan.reason})
    return replace(resolved, study=resolved.study.replacing(split=settings))


def _find_time(resolved: Resolved) -> tuple[TimeSeries | None, str | None]:
    """The series that the rows form, and the column that dates them."""
    stated = resolved.stated.split.time
    if stated and resolved.frame[stated].dtype.kind not in "fM":
        raise InputError(
            f"The split's `time` column {quoted([stated])} holds words. Name a column of dates or numbers."
        )
    dates = resolved.study.with_role("date")
    amounts_and_labels = resolved.study.with_role("numeric", "categorical")
    years = [name for name in amounts_and_labels if is_year(name, resolved.frame[name])]
    series = find_series(resolved.frame, [stated] if stated else dates + years, list(resolved.study.columns))
    return series, stated or (series.time if series else _column_that_dates_rows(dates, years))


def _column_that_dates_rows(dates: list[str], years: list[str]) -> str | None:
    # A year of manufacture does not date the row; "year" or "year of sale" does.
    years_of_rows = [name for name in years if names.words(name) <= names.YEAR | names.EVENT]
    return next(iter(dates + years_of_rows), None)


def _main_group(resolved: Resolved, groups: list[str]) -> str | None:
    """The one named as an entity, and of those the finest."""
    return max(groups, key=lambda name: (names.suggests_entity(name), resolved.frame[name].nunique()), default=None)


def _infer_method(group_is_stated: bool, series: TimeSeries | None, has_new_entities: bool) -> SplitMethod:
    if group_is_stated:
        return "group"
    if series:
        return "time"
    return "group" if has_new_entities else "stable"


def _with_entities(settings: SplitSettings, found: Entities, resolved: Resolved) -> SplitSettings:
    """A label says nothing about a new entity, so it is no input when the split asks about those."""
    label = found.columns[0]
    if settings.method == "group" and found.has_a_label and label not in resolved.stated.columns:
        return settings.replacing(group=label)
    return settings.replacing(entities=found.columns)


def _reason(settings: SplitSettings, series: TimeSeries | None, found: Entities | None) -> str:
    method = settings.method
    if method == "time" and series:
        return series.reason
    if method == "group" and found:
        shared = quoted(found.columns, most=NAMED_COLUMNS)
        if found.own_columns:
            return f"Rows with the same {shared} belong together: they share {quoted(found.own_columns, NAMED_COLUMNS)}"
        return f"Rows belong together in sets, within which {shared} are constant"
    if method == "group" and settings.group:
        return f"The identifier {quoted([settings.group])} repeats"
    if method == "stable" and not series and not settings.group and not (found and found.keep_coming):
        return "The rows form no regular series, and no identifier repeats"
    return "Stated in the study"
