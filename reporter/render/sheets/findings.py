"""The sheets of part one: what was found."""

from reporter.analysis.results.effects import Effect, Estimate
from reporter.analysis.results.errors import Segment
from reporter.analysis.results.root import Results
from reporter.render.formats import date_of, day, short_version
from reporter.render.labels import Labels
from reporter.render.pages import verdict_text
from reporter.render.sheets.lines import Line, fields_of, labelled, named


def findings(results: Results, labels: Labels) -> dict[str, list[Line]]:
    return {
        "Summary": _summary(results),
        "Forecast": _forecast(results),
        "Importance": [
            named(one.column, labels) | fields_of(one, "together_with increase margin share")
            for one in results.drivers.importance
        ],
        "Effects": [_effect(effect, results, labels) for effect in results.effects],
        "Shapes": _shapes(results, labels),
        "Worked example": _example(results, labels),
        "Segments": _segments(results, labels),
        "Forecast errors": _forecast_errors(results),
        "Largest misses": _largest_misses(results, labels),
        **_of_classes(results),
    }


def _summary(results: Results) -> list[Line]:
    made = results.reproduction
    version = short_version(results.data.version)
    source = f"Built on {day(made.date)} by reporter {made.release}, from data version {version}."
    units = f"Errors and effects are in {results.target.unit}." if results.target.unit else None
    return [
        {"Summary": text}
        for text in (*verdict_text(results).splitlines(), units, "Intervals are at 95%.", source)
        if text
    ]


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


def _effect(effect: Effect, results: Results, labels: Labels) -> Line:
    """It leads with the figure that the report leads with."""
    column, is_an_amount = effect.column, effect.level is None
    unit = "days" if _is_a_date(column, results) else labels.units.get(column)
    leading, moving_along = effect.joint or effect, effect.joint.columns if effect.joint else []
    return {
        **named(column, labels),
        "Level": labelled(effect.level, column, labels),
        "Against": labelled(effect.reference, column, labels),
        "For so many more": effect.step if is_an_amount else None,
        "Unit": unit if is_an_amount else None,
        "In the chance of": effect.of_class,
        **_with_interval("Difference", leading, effect.step),
        **_with_interval("In per cent", leading.percent, factor=1),
        "Moving along": ", ".join(moving_along),
        **_with_interval("With those held equal", effect if effect.joint else None, effect.step),
        **_with_interval("Without three extreme rows", leading.without_extremes, effect.step),
        "Cannot be told apart from": ", ".join(effect.together_with),
        "Hard to tell apart from": ", ".join(name for name in effect.overlaps if name not in moving_along),
    }


def _with_interval(heading: str, estimate: Estimate | None, factor: float) -> Line:
    headings = (heading, f"{heading}, from", f"{heading}, to")
    if estimate is None:
        return dict.fromkeys(headings)
    return {
        one: factor * value for one, value in zip(headings, (estimate.size, estimate.low, estimate.high), strict=True)
    }


def _is_a_date(name: str, results: Results) -> bool:
    return any(column.name == name and column.role == "date" for column in results.columns)


def _shapes(results: Results, labels: Labels) -> list[Line]:
    return [
        named(shape.column, labels)
        | {"Value": date_of(float(str(value))) if shape.is_date else labelled(value, shape.column, labels)}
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
            "This row": labelled(reason.value, reason.column, labels),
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
    of_an_amount = "low high rows mae bias bias_margin coverage"
    of_chances = "low high rows mean_chance observed margin right found log_loss"
    return [
        named(column, labels)
        | {"Level": labelled(segment.level, column, labels)}
        | fields_of(segment, of_an_amount if isinstance(segment, Segment) else of_chances)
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
        {"By": way} | fields_of(stretch, "first last rows mean mae rule_mae bias range_width coverage")
        for way, stretches in ways.items()
        for stretch in stretches
    ]


def _largest_misses(results: Results, labels: Labels) -> list[Line]:
    section = results.residuals or results.classes
    return [
        {"Line in the file" if results.data.file else "Position": miss.row}
        | fields_of(miss, "file identifier observed predicted")
        | fields_of(miss, "chance" if results.classes else "error")
        | {f"Input: {labels.column(column)}": labelled(value, column, labels) for column, value in miss.inputs.items()}
        for miss in (section.worst_rows if section else [])
    ]


def _of_classes(results: Results) -> dict[str, list[Line]]:
    classes = results.classes
    if classes is None:
        return {}
    headings = [f"Predicted {one.name}" for one in classes.by_class]
    thresholds, reach = (classes.acting.thresholds, classes.acting.reach) if classes.acting else ([], [])
    return {
        "Classes": [
            fields_of(one, "name rows recall precision auc") | dict(zip(headings, counts, strict=True))
            for one, counts in zip(classes.by_class, classes.confusion, strict=True)
        ],
        "Thresholds": [
            fields_of(one, "threshold caught false_alarms misses precision recall cost") for one in thresholds
        ],
        "Reach": [
            {"Share acted on": one.share, "Of those, cases": one.hits, "Cases reached": one.reached} for one in reach
        ],
        "Calibration": [
            fields_of(band, "low high rows mean_chance observed margin") for band in classes.reliability.bands
        ],
    }
