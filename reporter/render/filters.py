"""The formats that templates may use. Those that take the context know the report's target and metrics."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context, LoopContext
from markupsafe import Markup
from pydantic import JsonValue

from reporter.analysis.results.part import Cell
from reporter.analysis.results.root import Results
from reporter.models.entry import Parameters
from reporter.render import formats
from reporter.render.formulas import written_out
from reporter.render.labels import Labels
from reporter.render.markup import with_headings_in_cells
from reporter.screen.leak import Formula

# An error this small beside the target's range is shown as zero.
ROUNDING = 1e-10
# A mean error under this share of the average miss lies beyond that figure's last digit.
NO_BIAS = 0.001
# Where money spans this much, a sum of two digits is shown without cents.
LARGE_SUMS, TWO_DIGITS = 1000, (10, 100)
# Letters on page one from which its type gets smaller, so that it stays one page.
FULL_PAGE, CROWDED_PAGE = 1700, 2500
# The title and the target's label stand in large type, where a letter takes this many further letters' room.
TITLE_WEIGHT, LABEL_WEIGHT = 3, 2
# The little distribution pictures, in the units of their SVG.
SPARK_HEIGHT, SPARK_STEP, SPARK_BAR = 17, 5, 4


@pass_context
def error(context: Context, value: float | None, signed: bool = False) -> str:
    """A difference between two values of the target."""
    target = context["target"]
    span = target.maximum - target.minimum
    is_of_large_sums = formats.leads(target.unit) and span >= LARGE_SUMS
    if is_of_large_sums and value is not None and TWO_DIGITS[0] <= abs(value) < TWO_DIGITS[1]:
        return formats.with_unit(formats.to_precision(value, 1, signed), target.unit)
    is_rounding = value is not None and abs(value) < ROUNDING * span
    return formats.difference(0 if is_rounding else value, target.unit, signed)


@pass_context
def bias(context: Context, value: float, mae: float) -> str:
    """A mean error that stands beside the same rows' average miss."""
    return error(context, 0 if abs(value) < NO_BIAS * mae else value, signed=True)


@pass_context
def amount(context: Context, value: float | None) -> str:
    """A value of the target."""
    target = context["target"]
    digits = formats.digits_to_tell(target.minimum, target.maximum)
    return formats.with_unit(formats.number(value, digits), target.unit)


@pass_context
def observed_amount(context: Context, value: float) -> str:
    """A value of the target as the table has it."""
    target = context["target"]
    digits = formats.digits_to_tell(target.minimum, target.maximum)
    return formats.with_unit(formats.cell(value, fewest_digits=digits + 1), target.unit)


@pass_context
def score(context: Context, value: float | None, metric: str | None = None) -> str:
    """By default, of the primary metric."""
    metrics = _results(context).metrics
    unit = metrics.all[metric or metrics.primary].unit
    if unit == "target":
        return error(context, value)
    if unit == "share":
        return formats.percent(value, decimals=1)
    return formats.ratio(value) if unit == "ratio" else formats.number(value)


@pass_context
def metric_label(context: Context, metric: str) -> str:
    return _results(context).metrics.all[metric].label


@pass_context
def metric_in_a_sentence(context: Context, metric: str) -> str:
    """Plain words such as "Log loss" lose their capital, and "RMSE" or "Brier score" keep it."""
    label, words = metric_label(context, metric), metric.replace("_", " ")
    return words if label == words.capitalize() else label


@pass_context
def precisely(
    context: Context,
    value: float,
    precision: float,
    is_a_gap: bool = False,
    signed: bool = False,
    is_bare: bool = False,
) -> str:
    """An estimate or a chance, or the gap between two, to a power of ten. A bare one leaves its unit to the next."""
    target = context["target"]
    unit, factor = ("%", 100) if target.kind == "classes" else (target.unit, 1)
    text = formats.to_precision(factor * value, factor * precision, signed)
    if is_bare and not formats.leads(unit):
        return text
    return formats.with_unit(text, "points" if is_a_gap and unit == "%" else unit)


@pass_context
def cell(context: Context, value: Cell, column: str) -> str:
    return _labels(context).cell(column, value)


@pass_context
def column_name(context: Context, column: str) -> str:
    return formats.name(_labels(context).column(column))


@pass_context
def column_names(context: Context, columns: Iterable[str], most: int = 6, noun: str = "") -> str:
    return formats.names(map(_labels(context).column, columns), most, noun)


@pass_context
def column_title(context: Context, column: str, most: int = 60) -> str:
    return formats.clip(_labels(context).title(column), most)


@pass_context
def formula(context: Context, terms: Formula) -> str:
    return written_out(terms, _labels(context).column)


def size(value: float) -> float:
    """For a sentence that gives the sign in words."""
    return abs(value)


def with_values(phrase: str, parameters: Parameters) -> str:
    """A model's words for a setting, filled in."""
    return phrase.format_map({name: formats.trimmed(value) for name, value in parameters.items()})


def setting_value(value: JsonValue) -> str:
    """Of a key in a study."""
    if value is None:
        return "not set"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def separator(loop: LoopContext, end: str = "", last: str = " and") -> str:
    """What follows this item in a list within a sentence."""
    if loop.last:
        return end
    return last if loop.revindex == 2 else ","


def width(fill: float) -> str:
    return f"{round(100 * fill, 1)}%"


def spark_path(counts: Sequence[int]) -> str:
    """Every bar that has rows is at least one unit high."""
    bars = []
    for place, rows in enumerate(counts):
        if rows:
            height = round(1 + (SPARK_HEIGHT - 1) * rows / max(counts), 1)
            bars.append(f"M{SPARK_STEP * place} {SPARK_HEIGHT}h{SPARK_BAR}v-{height}h-{SPARK_BAR}z")
    return "".join(bars)


def density(page: str, title: str = "", label: str = "") -> str:
    letters = len(Markup(page).striptags()) + TITLE_WEIGHT * len(title) + LABEL_WEIGHT * len(label)
    if letters > CROWDED_PAGE:
        return "crowded"
    return "full" if letters > FULL_PAGE else "roomy"


def _labels(context: Context) -> Labels:
    return context["labels"]


def _results(context: Context) -> Results:
    return context["results"]


_ALL: list[Callable[..., Any]] = [
    formats.agree,
    formats.capitalised,
    formats.chance,
    formats.clip,
    formats.either,
    formats.count,
    formats.day,
    formats.difference,
    formats.listed,
    formats.name,
    formats.names,
    formats.number,
    formats.percent,
    formats.points,
    formats.ratio,
    formats.stated_error,
    formats.short_version,
    formats.to_precision,
    formats.trimmed,
    formats.uncapitalised,
    amount,
    cell,
    column_name,
    column_names,
    column_title,
    density,
    precisely,
    size,
    with_headings_in_cells,
    bias,
    error,
    formula,
    metric_in_a_sentence,
    metric_label,
    observed_amount,
    score,
    separator,
    setting_value,
    shlex.quote,
    spark_path,
    width,
    with_values,
]
FILTERS = {function.__name__: function for function in _ALL}
