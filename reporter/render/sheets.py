"""What each sheet of the workbook holds: a list of lines, each of which has its values by heading."""

from collections.abc import Iterable

from reporter.analysis.results.models import MetricInfo
from reporter.analysis.results.part import Part
from reporter.analysis.results.root import Results
from reporter.render.formats import date_of, day, short_version
from reporter.render.labels import Labels
from reporter.render.pages import Writer, verdict_text
from reporter.render.templates import plain_text

Line = dict[str, object]

_HEADINGS = {
    "auc": "AUC",
    "bias": "Mean error",
    "bias_margin": "Its 95% margin",
    "chance": "Chance of the true class",
    "coverage": "Share held by the range",
    "found": "Share of the cases found",
    "high": "To",
    "increase": "Rise in the error when shuffled",
    "low": "From",
    "mae": "Average miss",
    "margin": "95% margin",
    "right": "Predicted rightly",
    "rule_mae": "The simple rule's miss",
}


def sheets_of(results: Results) -> dict[str, list[Line]]:
    """In the report's order. A sheet that does not apply has no lines."""
    writer = Writer(results)
    labels = writer.labels
    return {
        "Summary": _summary(results),
        "Forecast": _forecast(results),
        "Importance": [
            _named(one.column, labels) | _own(one, "together_with increase margin share")
            for one in results.drivers.importance
        ],
        "Effects": _effects(results, labels),
        "Shapes": _shapes(results, labels),
        "Worked example": _example(results, labels),
        "Segments": _segments(results, labels),
        "Forecast errors": _forecast_errors(results),
        "Largest misses": _largest_misses(results, labels),
        "Checks": _checks(writer),
        "Columns": _columns(results, labels),
        "Rows left out": [_own(rule, "reason where rows") for rule in results.data.exclusions],
        "Models": _models(results),
        "Tuning": _tuning(results),
        "Coefficients": _coefficients(results, labels),
        "Metrics": _metrics(results),
        "Signed errors": _signed_errors(results),
        "Target transform": _transform(results),
        **_of_classes(results),
    }


def _own(part: Part, fields: str) -> Line:
    """Those of the fields that it has."""
    values = {name: getattr(part, name) for name in fields.split() if hasattr(part, name)}
    return {
        _HEADINGS.get(name, name.replace("_", " ").capitalize()): ", ".join(value) if isinstance(value, list) else value
        for name, value in values.items()
    }


def _named(column: str, labels: Labels) -> Line:
    return {"Column": column, "Label": labels.labels.get(column)}


def _level(level: object, column: str, labels: Labels) -> object:
    return labels.level(column, level) if isinstance(level, str) else level


def _summary(results: Results) -> list[Line]:
    made = results.reproduction
    version = short_version(results.data.version)
    source = f"Built on {day(made.date)} by reporter {made.release}, from data version {version}."
    units = f"Errors and effects are in {results.target.unit}." if results.target.unit else None
    return [{"Summary": text} for text in (*verdict_text(results).splitlines(), units, source) if text]


def _forecast(results: Results) -> list[Line]:
    timelines = [results.series.timeline, *results.series.largest_entities] if results.series else []
    whole = "Mean of all" if results.series and results.series.entity_columns else None
    return [
        {
            "Series": one.entity or whole,
            "Period": period,
            "Actual": actual,
            "Forecast": forecast,
            "From": lower,
            "To": upper,
        }
        for one in timelines
        for period, actual, forecast, lower, upper in zip(
            one.periods, one.observed, one.predicted, one.lower, one.upper, strict=True
        )
    ]


def _effects(results: Results, labels: Labels) -> list[Line]:
    return [
        {
            **_named(effect.column, labels),
            "Level": _level(effect.level, effect.column, labels),
            "Against": _level(effect.reference, effect.column, labels),
            "For so many more": effect.step if effect.level is None else None,
            "Unit": "days"
            if effect.level is None and _is_a_date(effect.column, results)
            else labels.units.get(effect.column),
            "In the chance of": effect.of_class,
            "Difference": effect.step * effect.size,
            "95% interval, from": effect.step * effect.low,
            "95% interval, to": effect.step * effect.high,
            "In per cent": effect.percent and effect.percent.size,
            "In per cent, from": effect.percent and effect.percent.low,
            "In per cent, to": effect.percent and effect.percent.high,
            "Cannot be told apart from": ", ".join(effect.together_with),
            "Hard to tell apart from": ", ".join(effect.overlaps),
            "If these move along": effect.joint and ", ".join(effect.joint.columns),
            "The difference is": effect.joint and effect.step * effect.joint.size,
        }
        for effect in results.effects
    ]


def _is_a_date(name: str, results: Results) -> bool:
    return any(column.name == name and column.role == "date" for column in results.columns)


def _shapes(results: Results, labels: Labels) -> list[Line]:
    return [
        _named(shape.column, labels)
        | {"Value": date_of(float(str(value))) if shape.is_date else _level(value, shape.column, labels)}
        | {"Chance of": shape.of_class, "Mean estimate": estimate}
        for shape in results.drivers.effects
        for value, estimate in zip(shape.values, shape.predictions, strict=True)
    ]


def _example(results: Results, labels: Labels) -> list[Line]:
    example = results.example
    if example is None:
        return []
    reasons: list[Line] = [
        {
            "Part": "Its past" if reason.column == results.target.name else labels.title(reason.column),
            "Estimate": reason.effect,
            "This row": _level(reason.value, reason.column, labels),
        }
        for reason in example.reasons
    ]
    return [
        {"Part": "The typical value", "Estimate": example.typical},
        *reasons,
        {"Part": "All other inputs", "Estimate": example.rest},
        {"Part": "For this row", "Estimate": example.estimate},
    ]


def _segments(results: Results, labels: Labels) -> list[Line]:
    return [
        _named(column, labels)
        | {"Level": _level(segment.level, column, labels)}
        | _own(segment, "low high rows mae bias bias_margin coverage mean_chance observed margin right found log_loss")
        for column, segments in results.segments.items()
        for segment in segments
    ]


def _forecast_errors(results: Results) -> list[Line]:
    series = results.series
    if series is None:
        return []
    ways = {
        "Horizon": series.by_horizon,
        "Season": series.by_season,
        "Time": series.by_cut_off,
        "Entity": series.by_entity,
    }
    return [
        {"By": way} | _own(stretch, "first last rows mean mae rule_mae bias range_width coverage")
        for way, stretches in ways.items()
        for stretch in stretches
    ]


def _largest_misses(results: Results, labels: Labels) -> list[Line]:
    section = results.residuals or results.classes
    return [
        {"Line in the file" if results.data.file else "Position": miss.row}
        | _own(miss, "file identifier observed predicted error chance")
        | {f"Input: {labels.column(column)}": _level(value, column, labels) for column, value in miss.inputs.items()}
        for miss in (section.worst_rows if section else [])
    ]


def _checks(writer: Writer) -> list[Line]:
    checks = writer.summary.checks
    lines: list[Line] = []
    for line in (*checks.fired, *checks.passed, *checks.not_applicable):
        words, result = writer.words_of(line), line.outcome.status.replace("_", " ").capitalize()
        remedy = plain_text(words.remedy) if line.outcome.fired else None
        lines.append({"Check": words.title, "Result": result, "Reason": plain_text(words.message), "Remedy": remedy})
    return lines


def _columns(results: Results, labels: Labels) -> list[Line]:
    fields = "meaning formula unit role reason assumption missing distinct minimum median maximum"
    return [_named(column.name, labels) | _own(column, fields) for column in results.columns]


def _models(results: Results) -> list[Line]:
    return [
        {"Model": model.label, "Chosen": "yes" if name == results.selected.model else None, "Metric": metric.label}
        | {
            "Training": model.train.get(key),
            "Cross-validated": model.cv[key].mean,
            "Spread of folds": model.cv[key].std,
        }
        | {"Test": model.test.get(key)}
        for key, metric in _primary_first(results)
        for name in results.comparison.ranking
        if (model := results.models[name]).cv[key].mean is not None
    ]


def _primary_first(results: Results) -> Iterable[tuple[str, MetricInfo]]:
    return ({results.metrics.primary: results.primary} | results.metrics.all).items()


def _tuning(results: Results) -> list[Line]:
    return [
        {"Model": results.models[curve.model].label, "Target's scale": curve.scale}
        | {"Held fixed": ", ".join(f"{name} {value:g}" for name, value in curve.fixed.items())}
        | {"Parameter": curve.parameter, "Value": value, "Metric": results.primary.label}
        | {"Within the folds": train, "Cross-validated": cv, "Spread of folds": spread}
        for curve in results.curves
        for value, train, cv, spread in zip(curve.values, curve.train, curve.cv, curve.cv_std, strict=True)
    ]


def _coefficients(results: Results, labels: Labels) -> list[Line]:
    found = results.coefficients
    if found is None:
        return []
    return [
        {"Model": results.models[found.model].label, "Target's scale": found.scale, "Feature": labels.feature(one)}
        | {
            "Per": "standard deviation" if one.per == "deviation" else "level",
            "Against": _level(one.against, one.column, labels),
        }
        | {"Of the class": one.of_class}
        | {f"At alpha {alpha:g}": value for alpha, value in zip(found.shown_alphas, one.at, strict=True)}
        for one in found.features
    ]


def _metrics(results: Results) -> list[Line]:
    chosen, headline = results.chosen, results.selected.headline
    return [
        {"Metric": metric.label, "Question": metric.question, "Training": chosen.train[key]}
        | {
            "Cross-validated": chosen.cv[key].mean,
            "Test": results.selected.test[key],
            "On page one": headline.scores[key],
        }
        | dict(zip(("95% interval, from", "95% interval, to"), headline.bounds.get(key, ()), strict=False))
        | {"Without a model": headline.baseline.get(key)}
        for key, metric in _primary_first(results)
    ]


def _signed_errors(results: Results) -> list[Line]:
    signed = results.signed_errors
    if signed is None:
        return []
    sets = {"Training": signed.train, "Out of fold": signed.cv, "Test": signed.test, "Both together": signed.pooled}
    fields = "rows over under exact mean_over mean_under bias total_ratio"
    return [{"Measured on": name} | _own(signs, fields) for name, signs in sets.items() if signs]


def _transform(results: Results) -> list[Line]:
    transform = results.target_transform
    if transform is None:
        return []
    cases = (("raw", transform.raw), ("log", transform.log_same_alpha), ("log, tuned", transform.log_own_alpha))
    return [
        {"Metric": results.metrics.all[key].label, "Target's scale": scale, "Alpha": case.alpha}
        | {"Cross-validated": case.cv[key], "Test": case.test.get(key)}
        for key in transform.raw.cv
        for scale, case in cases
    ]


def _of_classes(results: Results) -> dict[str, list[Line]]:
    classes = results.classes
    if classes is None:
        return {}
    headings = [f"Predicted {one.name}" for one in classes.by_class]
    thresholds, reach = (classes.acting.thresholds, classes.acting.reach) if classes.acting else ([], [])
    return {
        "Classes": [
            _own(one, "name rows recall precision auc") | dict(zip(headings, counts, strict=True))
            for one, counts in zip(classes.by_class, classes.confusion, strict=True)
        ],
        "Thresholds": [_own(one, "threshold caught false_alarms misses precision recall cost") for one in thresholds],
        "Reach": [
            {"Share acted on": one.share, "Of those, cases": one.hits, "Cases reached": one.reached} for one in reach
        ],
        "Calibration": [_own(band, "low high rows mean_chance observed margin") for band in classes.reliability.bands],
    }
