"""What could make the score mislead. To add a check, add a function to `CHECKS` and its words to the templates."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from reporter.analysis import results
from reporter.analysis.results import Check, Status
from reporter.analysis.run import FEWEST_TEST_UNITS, Run
from reporter.analysis.uncertainty import bootstrap, mean_margin
from reporter.models.fitting import fit_recipe
from reporter.split.series import moments

# Forward in time: the latest fifth of the rows is predicted, and a rise in error of this share matters.
FORWARD_SHARE, DRIFT = 0.2, 0.15
# On fewer rows, threads slow a single fit down.
THREADED_ROWS = 5000
# The test rows were lucky if the folds' RMSE is this many times theirs, and outside its interval.
LUCKY_RATIO = 1.5
# Overfitting: from training to validation, R² falls this much and the error grows by half; or it grows fivefold.
OVERFIT_GAP, OVERFIT_RATIO, MEMORISED_RATIO = 0.1, 1.5, 5.0
# The worst fold's RMSE over the median fold's.
UNSTABLE_RATIO = 1.75
# The last step of a grid must still gain this share for its edge to matter.
EDGE_GAIN = 0.02
# A cap holds this share of the rows, and several times as many as the values just inside it.
CAP_SHARE, CAP_PILE, CAP_DISTINCT = 0.01, 4, 15
FEW_ROWS = 100
# A segment's bias matters from this share of its own error. Many segments are tried, hence the wider margin.
BIAS_SHARE, BIAS_MARGINS = 0.4, 1.5
# At most two rows causing this share of the squared error, among enough rows for that to be odd.
CONCENTRATION, CONCENTRATION_ROWS = 0.25, 150
COVERAGE_SLACK, TOTAL_SLACK = 0.03, 0.05


@dataclass(frozen=True)
class Evidence:
    run: Run
    models: dict[str, results.Model]
    curves: list[results.Curve]
    residuals: results.Residuals
    selected: results.Selected
    signed: results.SignedErrors


Outcomes = Iterator[tuple[Status, list[str], dict[str, Any]]]


def _caution_if(condition: object) -> Status:
    return "caution" if condition else "passed"


def leak(seen: Evidence) -> Outcomes:
    for found in seen.run.screen.leaks:
        facts = {
            "form": found.form,
            "outcome": found.outcome,
            "culprits": list(found.culprits),
            "involved": list(found.columns),
        }
        yield "caution" if found.outcome == "left_out" else "problem", list(found.culprits), facts


def baseline(seen: Evidence) -> Outcomes:
    verdict = seen.selected.headline.verdict
    yield "problem" if verdict == "none" else _caution_if(verdict in ("unproven", "weak")), [], {"verdict": verdict}


def dominant_column(seen: Evidence) -> Outcomes:
    if dominant := seen.run.screen.dominant:
        yield "caution", list(dominant), {"explained": max(dominant.values())}


def repeated_entities(seen: Evidence) -> Outcomes:
    run = seen.run
    if not (group := run.study.split.group):
        yield "not_applicable", [], {}
    else:
        method = run.study.split.method
        facts = {"method": method, "rows": run.split.overlap.entities_across}
        yield "problem" if method in ("stable", "random") else "passed", [group], facts


def time_drift(seen: Evidence) -> Outcomes:
    """Fits the chosen model on the earlier training rows, and compares its error on the later ones with the folds'."""
    run, time = seen.run, seen.run.study.split.time
    if not time or run.study.split.method == "time":
        yield "not_applicable", [], {"why": "split_by_time" if time else "no_dates"}
        return
    dates = moments(run.frame, time).iloc[run.cv.positions]
    start = dates.quantile(1 - FORWARD_SHARE, interpolation="higher")
    earlier, later = (dates < start).to_numpy(), (dates >= start).to_numpy()
    if later.sum() < FEWEST_TEST_UNITS or earlier.sum() < later.sum():
        yield "not_applicable", [time], {"why": "few_dates"}
        return
    threads = run.jobs if earlier.sum() > THREADED_ROWS else 1
    model = fit_recipe(
        run.rows.take(run.cv.positions[earlier]), run.selection.candidates[run.selection.chosen].recipe, threads
    )
    forward = np.abs(model.predict(run.rows.X[run.cv.positions[later]]) - run.cv.y[later])
    mixed = np.abs(run.cv.errors[later])
    ((lowest, _),) = bootstrap(
        lambda rows: [np.mean(forward[rows] - mixed[rows])], run.clusters(run.cv.positions[later]), run.study.split.seed
    )
    worse = lowest > 0 and forward.mean() > (1 + DRIFT) * mixed.mean()
    yield (
        _caution_if(worse),
        [time],
        {"forward": float(forward.mean()), "mixed": float(mixed.mean()), "rows": int(later.sum())},
    )


def guessed_reading(seen: Evidence) -> Outcomes:
    run = seen.run
    for note in run.resolved.table.notes:
        if note.doubtful and note.column and getattr(run.study.columns.get(note.column), "role", None) != "dropped":
            yield "caution", [note.column], {"note": note.in_full}


def copies(seen: Evidence) -> Outcomes:
    split = seen.run.split
    parted = (
        split.overlap.copies
        and not split.overlap.copies_are_natural
        and (split.overlap.copies_across or seen.run.study.split.method == "random")
    )
    facts = {
        "copies": split.overlap.copies,
        "across": split.overlap.copies_across,
        "natural": bool(split.overlap.copies_are_natural),
    }
    yield _caution_if(parted), [], facts


def few_rows(seen: Evidence) -> Outcomes:
    run = seen.run
    facts = {
        "train_rows": len(run.split.train),
        "test_units": run.test_units,
        "few_train": len(run.split.train) < FEW_ROWS,
    }
    yield (
        _caution_if(facts["few_train"] or run.test_units < FEWEST_TEST_UNITS),
        [],
        facts | {"few_test": run.test_units < FEWEST_TEST_UNITS},
    )


def lucky_test(seen: Evidence) -> Outcomes:
    headline, folds = seen.selected.headline, seen.models[seen.selected.model].cv["rmse"].mean or 0
    if headline.source != "test":
        yield "not_applicable", [], {}
        return
    test = headline.scores["rmse"] or 0
    yield (
        _caution_if(folds > max(LUCKY_RATIO * test, headline.bounds["rmse"][1], seen.run.rounding)),
        [],
        {"test": test, "cv": folds},
    )


def capped_target(seen: Evidence) -> Outcomes:
    run = seen.run
    values, counts = np.unique(run.training_y, return_counts=True)
    for side, order in (("top", slice(None, None, -1)), ("bottom", slice(None))) if len(values) >= CAP_DISTINCT else ():
        cap, (pile, *inside) = float(values[order][0]), counts[order][:11]
        # Many zeros are a fact of life, not a limit of the record.
        if cap and pile >= max(5, CAP_SHARE * counts.sum(), CAP_PILE * np.mean(inside)):
            yield "caution", [], {"side": side, "value": cap, "rows": int((run.rows.y == cap).sum())}


def range_coverage(seen: Evidence) -> Outcomes:
    run, interval = seen.run, seen.selected.interval
    if interval.coverage is None:
        yield "not_applicable", [], {}
        return
    luck = 2 * np.sqrt(interval.level * (1 - interval.level) / len(run.test.y))
    yield (
        _caution_if(interval.coverage < interval.level - max(COVERAGE_SLACK, luck)),
        [],
        {"coverage": interval.coverage},
    )


def total_bias(seen: Evidence) -> Outcomes:
    run, scored = seen.run, seen.run.headline
    signs = seen.signed.test if scored is run.test else seen.signed.cv
    if signs is None or signs.total_ratio is None:
        yield "not_applicable", [], {}
        return
    margin = mean_margin(scored.errors, run.clusters(scored.positions))
    off = abs(signs.total_ratio - 1)
    yield (
        _caution_if(off > TOTAL_SLACK and (off > 5 * TOTAL_SLACK or (margin and abs(signs.bias) > margin))),
        [],
        {"ratio": signs.total_ratio},
    )


def segment_bias(seen: Evidence) -> Outcomes:
    residuals = seen.residuals
    segments: list[tuple[list[str], results.Segment]] = [([], segment) for segment in residuals.by_prediction]
    segments += [([name], segment) for name, own in residuals.by_column.items() for segment in own]
    overall = float(np.abs(seen.run.cv.errors).mean())

    def is_biased(segment: results.Segment) -> bool:
        size, margin = abs(segment.bias), segment.bias_margin
        # A few wild rows move the mean alone, and correcting for them would make the rest worse.
        typical = segment.median_error * np.sign(segment.bias) > size / 3
        return bool(margin and typical and size > max(BIAS_MARGINS * margin, BIAS_SHARE * max(segment.mae, overall)))

    def is_contradicted(band: results.Segment) -> bool:
        """By the rows that page one speaks of, as when a drift turns the bias round."""
        headline = seen.run.headline
        errors = headline.errors[(headline.predictions >= band.low) & (headline.predictions <= band.high)]
        return bool(errors.sum() * band.bias < 0)

    biased = [(columns, one) for columns, one in segments if is_biased(one) and (columns or not is_contradicted(one))]
    if biased:
        columns, segment = max(biased, key=lambda pair: abs(pair[1].bias))
        yield "caution", columns, segment.model_dump()


def concentrated_error(seen: Evidence) -> Outcomes:
    rows = seen.residuals.worst_rows
    if len(seen.run.cv.y) < CONCENTRATION_ROWS:
        yield "not_applicable", [], {}
        return
    count = 1 if rows[0].share >= CONCENTRATION and rows[1].share < rows[0].share / 2 else 2
    share = sum(row.share for row in rows[:count])
    yield _caution_if(share >= CONCENTRATION), [], {"count": count, "share": share, "error": rows[0].error}


def unstable_folds(seen: Evidence) -> Outcomes:
    folds = seen.models[seen.selected.model].cv["rmse"].folds
    worst, usual = max(folds), float(np.median(folds))
    yield _caution_if(worst > UNSTABLE_RATIO * usual > 0), [], {"worst": worst, "usual": usual}


def overfitting(seen: Evidence) -> Outcomes:
    run = seen.run
    train = seen.models[seen.selected.model].train["rmse"] or 0.0
    validation = float(np.sqrt(np.mean(run.cv.errors**2)))
    gap = (validation**2 - train**2) / (run.training_y.var() or 1)
    fires = (gap > OVERFIT_GAP and validation > OVERFIT_RATIO * train) or (
        gap > OVERFIT_GAP / 10 and validation > MEMORISED_RATIO * train
    )
    yield _caution_if(fires), [], {"train": train, "cv": validation}


def grid_edge(seen: Evidence) -> Outcomes:
    watched = {"ridge", "ridge_log", *(member.model for member in seen.selected.members)}
    curves = [curve for curve in seen.curves if curve.chosen and curve.model in watched and len(curve.values) > 1]
    if not curves:
        yield "not_applicable", [], {}
    for curve in curves:
        for side, end, inner in (("lowest", 0, 1), ("highest", -1, -2)):
            is_floor = curve.parameter == "min_samples_split" and curve.best == 2
            if (
                curve.best == curve.values[end]
                and not is_floor
                and abs(curve.cv[end] - curve.cv[inner]) > EDGE_GAIN * abs(curve.cv[inner])
            ):
                yield (
                    "caution",
                    [],
                    {"model": curve.model, "parameter": curve.parameter, "value": curve.best, "side": side},
                )


def failed_model(seen: Evidence) -> Outcomes:
    for name, failure in seen.run.selection.failed.items():
        yield "caution", [], {"model": name, "failure": failure}


# Gravest first. A check that yields nothing has passed.
CHECKS: tuple[Callable[[Evidence], Outcomes], ...] = (
    leak,
    baseline,
    repeated_entities,
    dominant_column,
    time_drift,
    guessed_reading,
    copies,
    few_rows,
    lucky_test,
    capped_target,
    range_coverage,
    total_bias,
    segment_bias,
    concentrated_error,
    unstable_folds,
    overfitting,
    grid_edge,
    failed_model,
)


def run_checks(seen: Evidence) -> list[Check]:
    return [
        Check(code=check.__name__, status=status, columns=columns, facts=facts)
        for check in CHECKS
        for status, columns, facts in list(check(seen)) or [("passed", [], {})]
    ]


def findings_of(checks: list[Check]) -> list[results.Finding]:
    return [
        results.Finding(code=check.code, severity=severity, columns=check.columns, facts=check.facts)
        for severity in ("problem", "caution")
        for check in checks
        if check.status == severity
    ]
