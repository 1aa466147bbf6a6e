"""A sheet is a list of lines, each of which has its values by heading."""

from reporter.analysis.results.part import Part
from reporter.render.labels import Labels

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


def fields_of(part: Part, fields: str) -> Line:
    """`fields` has their names, with spaces between."""
    values = {name: getattr(part, name) for name in fields.split()}
    return {
        _HEADINGS.get(name, name.replace("_", " ").capitalize()): ", ".join(value) if isinstance(value, list) else value
        for name, value in values.items()
    }


def named(column: str, labels: Labels) -> Line:
    return {"Column": column, "Label": labels.labels.get(column)}


def labelled(level: object, column: str, labels: Labels) -> object:
    return labels.level(column, level) if isinstance(level, str) else level
