"""The sheets of part two: how it was built and checked."""

from collections.abc import Iterable

from reporter.analysis.results.models import MetricInfo
from reporter.analysis.results.root import Results
from reporter.render.labels import Labels
from reporter.render.pages import Writer
from reporter.render.sheets.lines import Line, fields_of, labelled, named
from reporter.render.templates import plain_text


def workings(results: Results, writer: Writer) -> dict[str, list[Line]]:
    labels = writer.labels
    return {
        "Checks": _checks(writer),
        "Columns": _columns(results, labels),
        "Rows left out": [fields_of(rule, "reason where rows") for rule in results.data.exclusions],
        "Models": _models(results),
        "Tuning": _tuning(results),
        "Coefficients": _coefficients(results, labels),
        "Metrics": _metrics(results),
        "Signed errors": _signed_errors(results),
        "Target transform": _transform(results),
    }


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
    return [named(column.name, labels) | fields_of(column, fields) for column in results.columns]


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
            "Against": labelled(one.against, one.column, labels),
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
    return [{"Measured on": name} | fields_of(signs, fields) for name, signs in sets.items() if signs]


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
