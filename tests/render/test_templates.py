"""Templates only word. Judging is Python's work."""

import pytest
from jinja2 import nodes

from reporter.analysis.checks.registry import CHECKS
from reporter.render.templates import environment
from reporter.resources import TEMPLATES

LONGEST_LINE = 160
NAMES = environment().list_templates()
ARITHMETIC = (nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Pow, nodes.Neg, nodes.Slice)
COMPUTING_FILTERS = {"abs", "max", "min", "rejectattr", "replace", "round", "selectattr", "sort", "sum", "unique"}
TEXT_METHODS = {name for name in dir(str) if not name.startswith("_")}


def judgements(source):
    """The lines on which a template computes, compares with a threshold, or takes a sentence apart."""
    tree, found = environment().parse(source), []
    found += tree.find_all(ARITHMETIC)
    found += [node for node in tree.find_all(nodes.Filter) if node.name in COMPUTING_FILTERS]
    found += [node for node in tree.find_all(nodes.Test) if node.name != "none"]
    found += [node for node in tree.find_all(nodes.Call) if getattr(node.node, "attr", None) in TEXT_METHODS]
    for comparison in tree.find_all(nodes.Compare):
        orders = any(operand.op not in ("eq", "ne", "in", "notin") for operand in comparison.ops)
        if orders or any(isinstance(constant.value, int | float) for constant in comparison.find_all(nodes.Const)):
            found.append(comparison)
    return [node.lineno for node in found]


@pytest.mark.parametrize(
    "expression",
    ["a > b", "a == 2", "2 * a", "a[:3]", "a is gt(b)", "a.split(';')", "a.startswith('Leak')", "a|selectattr('b')"],
)
def test_a_judgement_is_recognised(expression):
    assert judgements("{{ " + expression + " }}")


def test_no_template_judges():
    sources = {name: (TEMPLATES / name).read_text() for name in NAMES}
    assert len(sources) > 30
    assert {name: judgements(source) for name, source in sources.items() if judgements(source)} == {}


def test_no_line_is_too_long_to_read():
    longest = {name: max(map(len, (TEMPLATES / name).read_text().splitlines())) for name in NAMES}
    assert {name: length for name, length in longest.items() if length > LONGEST_LINE} == {}


def test_each_check_has_one_macro():
    macros = {
        name: [macro.name for macro in environment().parse((TEMPLATES / name).read_text()).find_all(nodes.Macro)]
        for name in NAMES
        if name.startswith("checks/")
    }
    assert macros == {f"checks/{check.code}.html": ["words"] for check in CHECKS}
