"""The column inventory and the decision table. Statistics come from the training rows."""

import numpy as np
import pandas as pd

from reporter.analysis.results.data import ColumnResult
from reporter.analysis.sections.values import histogram, shown_cell
from reporter.study.resolve import Resolved
from reporter.table.levels import level_codes

BARS = 12
# Enough for a later version to tell which levels are new.
STORED_LEVELS = 30


def describe_columns(resolved: Resolved, train: np.ndarray) -> list[ColumnResult]:
    return [_describe(resolved, name, resolved.frame[name].iloc[train]) for name in resolved.study.columns]


def _describe(resolved: Resolved, name: str, column: pd.Series) -> ColumnResult:
    settings = resolved.study.columns[name]
    read_unit = None if settings.personal else resolved.table.spellings[name].unit
    filled = column.dropna()
    result = ColumnResult(
        name=name,
        role=str(settings.role),
        reason=resolved.reasons[name],
        missing=len(column) - len(filled),
        distinct=filled.nunique(),
        stated=_role_is_stated(resolved, name),
        label=settings.label,
        meaning=settings.meaning,
        formula=resolved.disclosure.shared_formula(name),
        level_labels=resolved.disclosure.level_labels(name),
        available=settings.available,
        assumption=settings.assumption,
        missing_means="absent_when_zero" if settings.absent_when_zero else settings.missing or "unknown",
        absent_when_zero=settings.absent_when_zero,
        order=resolved.disclosure.named(name, settings.levels),
        personal=bool(settings.personal),
        unit=(read_unit if settings.unit is None else settings.unit) or None,
    )
    if filled.empty or settings.personal:
        return result
    if settings.role in ("ordinal", "categorical"):
        return _with_levels(result, filled, resolved)
    if settings.role in ("numeric", "date"):
        return _with_spread(result, filled, resolved)
    return result  # the values of identifiers, free text and dropped columns are never shown


def _role_is_stated(resolved: Resolved, name: str) -> bool:
    decided = resolved.study.columns[name]
    stated = resolved.stated.columns.get(name)
    if stated and (stated.role == decided.role or stated.available is False):
        return True
    keep = resolved.study.table.keep
    return bool(keep) and name not in keep and decided.formula is None and decided.role == "dropped"


def _with_levels(result: ColumnResult, filled: pd.Series, resolved: Resolved) -> ColumnResult:
    codes, names = level_codes(filled, resolved.table.spellings[result.name].width)
    counts = np.bincount(codes)
    commonest = [code for code in np.argsort(-counts, kind="stable")[:STORED_LEVELS] if counts[code]]
    named = [code for code in commonest if resolved.disclosure.may_name(result.name, names[code])]
    levels = {names[code]: int(counts[code]) for code in named}
    return result.model_copy(update={"levels": levels, "bars": counts[commonest[:BARS]].tolist()})


def _with_spread(result: ColumnResult, filled: pd.Series, resolved: Resolved) -> ColumnResult:
    values = filled.to_numpy()
    if result.role == "date":
        values = values.astype("int64").astype(float)
    spread: dict[str, object] = {
        "minimum": shown_cell(resolved, result.name, filled.min()),
        "median": shown_cell(resolved, result.name, filled.median()),
        "maximum": shown_cell(resolved, result.name, filled.max()),
        "bars": histogram(values, BARS).counts,
    }
    if result.role == "numeric":
        spread |= {"mean": float(values.mean()), "deviation": float(values.std()), "zeros": int((values == 0).sum())}
    return result.model_copy(update=spread)
