"""Fills the templates. Every value is escaped, and the same sentences serve the page, the JSON and the terminal."""

import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from reporter.analysis.results.data import ColumnResult as Column
from reporter.analysis.results.root import Results
from reporter.render import formats
from reporter.resources import TEMPLATES
from reporter.study.file import settings_of

# An error this small beside the target's range is shown as zero.
ROUNDING = 1e-10


@pass_context
def _error(context: Context, value: float | None, signed: bool = False) -> str:
    target = context["r"].target
    is_rounding = value is not None and abs(value) < ROUNDING * (target.maximum - target.minimum)
    return formats.difference(0 if is_rounding else value, target.unit, signed)


@pass_context
def _amount(context: Context, value: float | None) -> str:
    """A value of the target."""
    target = context["r"].target
    return formats.with_unit(formats.number(value, formats.digits_to_tell(target.minimum, target.maximum)), target.unit)


@pass_context
def _score(context: Context, value: float | None, metric: str | None = None) -> str:
    metrics = context["r"].metrics
    unit = metrics.all[metric or metrics.primary].unit
    if unit == "target":
        return _error(context, value)
    return (
        formats.percent(value, 1)
        if unit == "share"
        else formats.ratio(value)
        if unit == "ratio"
        else formats.number(value)
    )


def _is_year(column: Column) -> bool:
    ends = (column.minimum, column.maximum)
    return not column.unit and all(isinstance(end, float) and end.is_integer() and 1700 <= end <= 2300 for end in ends)


def _treated_alike(columns: Sequence[Column]) -> list[list[Column]]:
    groups = defaultdict(list)
    for one in columns:
        groups[
            one.role,
            one.assumption or one.reason,
            one.stated,
            one.available,
            one.missing_means,
            one.absent_when_zero,
            tuple(one.order),
        ].append(one)
    return [groups[key] for key in sorted(groups, key=lambda key: (key[0] == "dropped", key[0]))]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
    )
    plain = (
        formats.number,
        formats.trimmed,
        formats.count,
        formats.cell,
        formats.percent,
        formats.ratio,
        formats.clip,
        formats.listed,
        formats.names,
        formats.difference,
    )
    environment.filters |= {function.__name__: function for function in plain}
    environment.filters |= {
        "error": _error,
        "amount": _amount,
        "score": _score,
        "treated_alike": _treated_alike,
        "quote": shlex.quote,
    }
    environment.tests["year"] = _is_year
    return environment


def _context(results: Results) -> dict[str, Any]:
    study = settings_of(results.reproduction.study)
    row = formats.clip(study.get("row", "row"), 30)
    return {
        "r": results,
        "study": study,
        "row": row,
        "rows": formats.clip(study.get("rows") or formats.plural(row), 30),
        "label": formats.clip(results.target.label)
        if "label" in study["target"]
        else formats.names([results.target.label]),
        "headline": results.selected.headline,
        "primary": results.metrics.all[results.metrics.primary],
        "chosen": results.models[results.selected.model],
        "columns": {column.name: column for column in results.columns},
    }


def _words(template: str, results: Results) -> Any:
    return _environment().get_template(f"words/{template}.html").make_module(_context(results))


def _tidy(page: str) -> str:
    """Without the blank lines that the templates' own layout leaves."""
    # A space at the end of a full line also makes WeasyPrint break that line after its first word.
    joined = " ".join(filter(None, map(str.strip, page.split("\n"))))
    return formats.printable(re.sub(r" ?(</(?:td|p|li)>)", r"\1\n", joined))


def _plain(markup: str) -> str:
    return formats.printable(Markup(markup).striptags())


def with_messages(results: Results) -> Results:
    """The results with each finding put into words."""
    words = _words("checks", results)
    findings = [
        finding.model_copy(
            update={
                "message": _plain(words.message(finding.code, finding.severity, finding.columns, finding.facts)),
                "remedy": _plain(words.remedy(finding.code, finding.facts)),
            }
        )
        for finding in results.findings
    ]
    return results.model_copy(update={"findings": findings})


def verdict_text(results: Results) -> str:
    """Page one, for a terminal."""
    words = _words("verdict", results)
    cautions = (f"Take care: {_plain(message)}" for message, _ in words.cautions[: words.most_cautions])
    return "\n".join(
        filter(None, [_plain(words.answer()), _plain(words.judgement()), _plain(words.drivers()), *cautions])
    )


def report_html(results: Results) -> str:
    # Imported late: matplotlib costs half a second and 30 MB, which an analysis without a page need not pay.
    from reporter.render import canvas
    from reporter.render.charts import Charts

    with canvas.style():
        return _tidy(_environment().get_template("report.html").render(_context(results), chart=Charts(results)))


def index_html(name: str, entries: Sequence[Any]) -> str:
    from reporter.render import canvas
    from reporter.render.charts import error_over_time

    with canvas.style():
        page = (
            _environment()
            .get_template("index.html")
            .render(name=name, entries=entries, error_over_time=error_over_time)
        )
    return _tidy(page)
