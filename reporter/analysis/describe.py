"""The data, the target, each column and the split. Statistics come from the training rows."""

from typing import Any

import numpy as np

from reporter.analysis import results
from reporter.analysis.run import Run
from reporter.features.columns import level_codes
from reporter.models.metrics import log_undefined
from reporter.models.setting import Scale
from reporter.split.series import moments

TARGET_BINS, COLUMN_BINS = 36, 12
# Enough for a later version to tell which levels are new.
STORED_LEVELS = 30
_SHOWN_ROLES = ("numeric", "ordinal", "categorical", "date")


def _skew(values: np.ndarray) -> float:
    return float(np.mean(((values - values.mean()) / (values.std() or 1)) ** 3))


def _histogram(values: np.ndarray, bins: int) -> results.Histogram:
    # One wild value must not flatten the picture, so the outermost are drawn in the end bins.
    low, inner_low, inner_high, high = np.quantile(values, [0, 0.005, 0.995, 1])
    if reach := (inner_high - inner_low) / 2:
        low, high = max(low, inner_low - reach), min(high, inner_high + reach)
    if high - low < bins and not (values % 1).any() and high < 1e12:
        low, high = np.floor(low) - 0.5, np.ceil(high) + 0.5
        bins = round(high - low)
    places = ((values - low) / (high - low or 1) * bins).clip(0, bins - 1).astype(int)
    return results.Histogram(
        edges=np.linspace(low, high, bins + 1).tolist(), counts=np.bincount(places, minlength=bins).tolist()
    )


def describe_data(run: Run) -> results.Data:
    resolved = run.resolved
    return results.Data(
        version=resolved.table.version,
        file=run.study.table.path,
        rows=resolved.rows_read,
        columns=run.frame.shape[1],
        rows_used=len(run.frame),
        rows_dropped=dict(resolved.rows_dropped),
        reading=[
            results.ReadingNote(text=note.in_full, column=note.column, doubtful=note.doubtful)
            for note in resolved.table.notes
        ],
    )


def describe_target(run: Run) -> results.Target:
    target, y = run.study.target, run.training_y
    shift = (
        None
        if log_undefined(y, bool(target.true_zero))
        else Scale("log1p" if target.transform == "log1p" else "log", y).shift
    )
    logs = None if shift is None else np.log10(y + shift)
    return results.Target(
        name=target.name,
        mean=run.rows.y.mean(),
        label=target.label or target.name,
        unit=target.unit,
        training_mean=y.mean(),
        median=np.median(y),
        minimum=y.min(),
        maximum=y.max(),
        skew=_skew(y),
        log_skew=None if logs is None else _skew(logs),
        histogram=_histogram(y, TARGET_BINS),
        log_histogram=None if logs is None else _histogram(logs, TARGET_BINS),
        log_shift=shift,
    )


def _summary(run: Run, name: str) -> dict[str, Any]:
    rule, column = run.study.columns[name], run.frame[name].iloc[run.split.train].dropna()
    summary: dict[str, Any] = {"missing": len(run.split.train) - len(column), "distinct": column.nunique()}
    if rule.role not in _SHOWN_ROLES or column.empty:
        return summary
    if rule.role in ("ordinal", "categorical"):
        codes, levels = level_codes(column, run.resolved.table.spellings[name].width)
        counts = np.bincount(codes)
        common = [at for at in np.argsort(-counts, kind="stable")[:STORED_LEVELS] if counts[at]]
        return summary | {
            "levels": {levels[at]: counts[at] for at in common},
            "bars": counts[common[:COLUMN_BINS]].tolist(),
        }
    values = column.to_numpy().astype("int64" if rule.role == "date" else float).astype(float, copy=False)
    ends = {"minimum": column.min(), "median": column.median(), "maximum": column.max()}
    summary |= {key: run.cell(name, value) for key, value in ends.items()} | {
        "bars": _histogram(values, COLUMN_BINS).counts
    }
    if rule.role == "numeric":
        summary |= {"mean": values.mean(), "deviation": values.std(), "zeros": np.count_nonzero(values == 0)}
    return summary


def describe_columns(run: Run) -> list[results.Column]:
    stated, keep = run.resolved.stated.columns, run.study.table.keep
    return [
        results.Column(
            name=name,
            role=str(rule.role),
            reason=run.resolved.reasons[name],
            stated=(name in stated and (stated[name].role == rule.role or rule.available is False))
            or (bool(keep) and name not in keep and rule.role == "dropped"),
            label=rule.label,
            meaning=rule.meaning,
            available=rule.available,
            assumption=rule.assumption,
            missing_means="absent_when_zero" if rule.absent_when_zero else rule.missing or "unknown",
            absent_when_zero=rule.absent_when_zero,
            order=list(rule.levels),
            unit=run.resolved.table.spellings[name].unit or None,
            **_summary(run, name),
        )
        for name, rule in run.study.columns.items()
    ]


def describe_split(run: Run) -> results.Split:
    split, settings = run.split, run.study.split
    column = {"time": settings.time, "group": settings.group}.get(str(settings.method))
    first = (
        run.cell(column, moments(run.frame, column).iloc[split.test[0]])
        if column and settings.method == "time" and len(split.test)
        else None
    )
    return results.Split(
        method=str(settings.method),
        train_rows=len(split.train),
        test_rows=len(split.test),
        folds=len(split.folds),
        reason=split.plan.reason,
        seed=settings.seed,
        column=column,
        tuning_rows=len(split.tuning),
        reserve_rows=len(split.reserve),
        test_units=run.test_units,
        test_from=f"{first:.10g}" if isinstance(first, float) else first,
    )
