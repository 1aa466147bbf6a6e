"""An expression as it may be shared: it still works, and names no person."""

import ast
from collections.abc import Collection

from reporter.study.expressions.comparing import mark_for
from reporter.study.expressions.parsing import LISTS, Column, parse, text_of
from reporter.study.personal import reaches_a_person
from reporter.table.cells import cell_text

_SINGLING_OUT = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)


def without_people(text: str, personal: Collection[str]) -> str:
    """`personal` are the columns of levels or numbers whose values are withheld."""
    tree = parse(text).tree
    comparisons = (node for node in ast.walk(tree) if isinstance(node, ast.Compare))
    people = [value for comparison in comparisons for value in _people_in(comparison, personal)]
    for value in people:
        value.value = mark_for(cell_text(value.value))
    return text_of(tree) if people else text


def _people_in(comparison: ast.Compare, personal: Collection[str]) -> list[ast.Constant]:
    if not all(isinstance(sign, _SINGLING_OUT) for sign in comparison.ops):
        return []
    sides = [comparison.left, *comparison.comparators]
    parts = [part for side in sides for part in (side.elts if isinstance(side, LISTS) else [side])]
    is_about_people = any(isinstance(part, Column) and part.id in personal for part in parts)
    values = (part for part in parts if isinstance(part, ast.Constant) and not isinstance(part.value, bool))
    return [one for one in values if is_about_people or (isinstance(one.value, str) and reaches_a_person(one.value))]
