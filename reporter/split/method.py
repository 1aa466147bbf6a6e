"""Which question the split should answer: later dates, new entities, or similar rows."""

from dataclasses import dataclass, replace

from reporter.errors import InputError, quoted
from reporter.split.class_times import that_can_date_classes, without_history
from reporter.split.entities import Entities, find_entities
from reporter.split.given import why_no_test_of
from reporter.split.horizon import settle_horizon
from reporter.split.series import Regular, Series, find_series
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
    series: Series | None = None
    """If the rows are forecast from their past."""


def plan_split(resolved: Resolved) -> SplitPlan:
    """Where a file of test rows cannot answer the question that the table suggests, it sets a plainer one."""
    stated = resolved.stated.split
    plan = _plan(resolved, stated)
    why_not = why_no_test_of(plan.settings, resolved)
    if not why_not:
        return _with_a_cut_off_before_the_test_file(plan, resolved)
    if stated.method or stated.horizon:
        raise InputError(
            f"{why_not}, so they cannot test the split that the study asks for. "
            'Use other test rows, or set method = "stable" under [split].'
        )
    if plan.settings.group:
        by_group = _plan(resolved, stated.replacing(method="group"))
        if not why_no_test_of(by_group.settings, resolved):
            return by_group
    return replace(_plan(resolved, stated.replacing(method="stable")), reason=why_not)


def _with_a_cut_off_before_the_test_file(plan: SplitPlan, resolved: Resolved) -> SplitPlan:
    is_test = resolved.table.are_test_rows
    if is_test is None or plan.series is None:
        return plan
    periods = plan.series.clock.periods(resolved.frame)
    last = int(plan.series.period_of_row(resolved.frame)[~is_test].max())
    if periods[is_test].min() > last + plan.series.horizon:
        raise InputError(
            f"The test rows begin {periods[is_test].min() - last:,.0f} periods after the training rows end, beyond the "
            f"horizon of {plan.series.horizon:,}. Add the rows in between, or raise `horizon` under [split] in a study."
        )
    return replace(plan, series=replace(plan.series, last_to_train_on=last))


def _plan(resolved: Resolved, stated: SplitSettings) -> SplitPlan:
    if stated.horizon and resolved.classes:
        raise InputError("Only an amount is forecast from its own past. For classes, leave `horizon` out.")
    regular, time = _find_time(resolved)
    stated_groups = [stated.group] if stated.group else resolved.stated.with_role("group")
    group = _main_group(resolved, stated_groups or resolved.study.with_role("group"))
    is_open = not group and stated.entities is None and stated.method != "time" and (stated.method or not regular)
    # A derived column is constant wherever its sources are, which shows no entity.
    found = find_entities(resolved.frame, resolved.study.without_derived_columns()) if is_open else None

    has_new_entities = bool(group or (found and found.keep_coming))
    method = stated.method or _infer_method(bool(stated_groups), regular, has_new_entities)
    settings = stated.replacing(method=method, time=time, group=group)
    if found:
        settings = _with_entities(settings, found, resolved)
    if (method == "time" and not time) or (method == "group" and not settings.entity_columns):
        raise InputError(f'A split by {method} needs a column. Name it under [split]: {method} = "...".')
    if method != "time" or not regular or not regular.series:
        _refuse_a_horizon(stated, method)
        return SplitPlan(settings, _reason(settings, regular, found))
    series = settle_horizon(regular.series, resolved)
    settings = settings.replacing(horizon=series.horizon, entities=series.keys or stated.entities)
    return SplitPlan(settings, series.reason, series)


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
    if plan.series:
        resolved = _with_series(resolved, plan.series)
    return replace(resolved, study=resolved.study.replacing(split=settings))


def _with_series(resolved: Resolved, series: Series) -> Resolved:
    of_the_time = dict.fromkeys(series.clock.dating.columns, "Tells each row's period")
    of_the_entity = dict.fromkeys(series.keys, "Tells whose past a row continues")
    return replace(
        resolved, series_columns=series.columns, reasons={**resolved.reasons, **of_the_time, **of_the_entity}
    )


def _refuse_a_horizon(stated: SplitSettings, method: SplitMethod) -> None:
    """Under a method that the study chose, it is only left over from a split by time."""
    if stated.horizon and (method == "time" or not stated.method):
        raise InputError(
            "A `horizon` needs a series: regular periods with one row each, or one for each entity. "
            "Name the `time` and the `entities` under [split], add up the rows of each period, or leave `horizon` out."
        )


def _find_time(resolved: Resolved) -> tuple[Regular | None, str | None]:
    """The series that the rows form, and the column that dates them."""
    stated = resolved.stated.split.time
    if stated and resolved.frame[stated].dtype.kind not in "fM":
        raise InputError(
            f"The split's `time` column {quoted([stated])} holds words. Name a column of dates or numbers."
        )
    dates = resolved.study.with_role("date")
    amounts_and_labels = resolved.study.with_role("numeric", "categorical")
    years = [name for name in amounts_and_labels if is_year(name, resolved.frame[name])]
    passing_years = [name for name in years if not names.words(name) & names.MAKING]
    regular = find_series(resolved, [stated] if stated else dates + passing_years)
    if resolved.classes:
        regular = without_history(regular, resolved)
        dates, years = that_can_date_classes(dates, resolved), that_can_date_classes(years, resolved)
    return regular, stated or (regular.time if regular else _column_that_dates_rows(dates, years))


def _column_that_dates_rows(dates: list[str], years: list[str]) -> str | None:
    # A year of manufacture does not date the row; "year" or "year of sale" does.
    years_of_rows = [name for name in years if names.words(name) <= names.YEAR | names.EVENT]
    return next(iter(dates + years_of_rows), None)


def _main_group(resolved: Resolved, groups: list[str]) -> str | None:
    """The one named as an entity, and of those the finest."""
    return max(groups, key=lambda name: (names.suggests_entity(name), resolved.frame[name].nunique()), default=None)


def _infer_method(group_is_stated: bool, regular: Regular | None, has_new_entities: bool) -> SplitMethod:
    if group_is_stated:
        return "group"
    if regular:
        return "time"
    return "group" if has_new_entities else "stable"


def _with_entities(settings: SplitSettings, found: Entities, resolved: Resolved) -> SplitSettings:
    """A label says nothing about a new entity, so it is no input when the split asks about those."""
    label = found.columns[0]
    if settings.method == "group" and found.has_a_label and label not in resolved.stated.columns:
        return settings.replacing(group=label)
    return settings.replacing(entities=found.columns)


def _reason(settings: SplitSettings, regular: Regular | None, found: Entities | None) -> str:
    method = settings.method
    if method == "time" and regular:
        return f"The rows come in regular periods of {quoted([regular.time])}"
    if method == "group" and found:
        shared = quoted(found.columns, most=NAMED_COLUMNS)
        if found.own_columns:
            return f"Rows with the same {shared} belong together: they share {quoted(found.own_columns, NAMED_COLUMNS)}"
        return f"Rows belong together in sets, within which {shared} are constant"
    if method == "group" and settings.group:
        return f"The identifier {quoted([settings.group])} repeats"
    if method == "stable" and not regular and not settings.group and not (found and found.keep_coming):
        return "The rows form no regular series, and no identifier repeats"
    return "Stated in the study"
