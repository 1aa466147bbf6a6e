"""Fills a template. Every value is escaped."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import escape

from reporter.render import theme
from reporter.render.filters import FILTERS
from reporter.render.formats import printable
from reporter.render.theme import HouseStyle
from reporter.resources import TEMPLATES

Variables = Mapping[str, object]


@cache
def environment() -> Environment:
    made = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        optimized=False,  # a template runs about once, so optimising it costs more than it saves
    )
    made.filters |= FILTERS
    made.globals["theme"] = theme
    return made


def fill_page(template: str, variables: Variables, house: HouseStyle | None = None) -> str:
    """A whole page, whose template may draw with `charts`. The variables may bring a `gallery` of their own."""
    # Imported late: matplotlib costs half a second and 30 MB, which an analysis without a page need not pay.
    from reporter.render import charts

    house = house or HouseStyle()
    with charts.style(house):
        for_drawing = {"charts": charts, "gallery": charts.Gallery(), "house": house}
        page = environment().get_template(template).render(for_drawing | dict(variables))
    return _tidy(page)


def macros_of(template: str | list[str | Template], variables: Variables) -> Any:
    """An object with the template's macros as its methods. Of several templates, the first that exists."""
    return environment().get_or_select_template(template).make_module(dict(variables))


def plain_text(words: str) -> str:
    """For the terminal and for JSON."""
    return printable(escape(words).striptags())


def _tidy(page: str) -> str:
    """Without the indents and blank lines that the templates' own layout leaves."""
    lines = (line.strip() for line in page.split("\n"))
    joined = " ".join(filter(None, lines))
    # A space at the end of a full line would make WeasyPrint break that line after its first word.
    return printable(re.sub(r" ?(</(?:td|p|li)>)", r"\1\n", joined))
