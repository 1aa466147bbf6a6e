"""An expression as it may be shared: it still works, and names no person and no rare level."""

import ast
from collections.abc import Collection, Iterator

import pandas as pd

from reporter.study.expressions.comparing import compare, mark_for
from reporter.study.expressions.parsing import LISTS, Column, parse, text_of
from reporter.study.expressions.values import constant, kind_of
from reporter.study.personal import reaches_a_person
from reporter.table.cells import cell_text

_SINGLING_OUT = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)


def singled_out(tree: ast.expr) -> Iterator[tuple[list[str], ast.Constant]]:
    """Each value that something is to equal or not, with the columns in that comparison."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and all(isinstance(sign, _SINGLING_OUT) for sign in node.ops):
            sides = [node.left, *node.comparators]
            parts = [part for side in sides for part in (side.elts if isinstance(side, LISTS) else [side])]
            columns = [part.id for part in parts if isinstance(part, Column)]
            values = (part for part in parts if isinstance(part, ast.Constant) and not isinstance(part.value, bool))
            yield from ((columns, value) for value in values)


def rare_words_in(text: str, frame: pd.DataFrame, fewest_rows: int) -> set[str]:
    """Those that it singles out, and that some rows have, but too few."""
    rare = set()
    for columns, value in singled_out(parse(text).tree):
        for name in (name for name in columns if kind_of(frame[name]) == "words"):
            word = cell_text(value.value)
            if 0 < compare(ast.Eq, frame[name], constant(word, frame.index), keeps_case=False).sum() < fewest_rows:
                rare.add(word)
    return rare


def as_shared(text: str, personal: Collection[str], rare_words: Collection[str], gives_people: bool = False) -> str:
    """`personal` are the columns whose values are withheld."""
    tree = parse(text).tree
    withheld = [
        value
        for columns, value in singled_out(tree)
        if any(name in personal for name in columns) or _is_withheld(value.value, rare_words)
    ]
    if gives_people:
        withheld += _words_it_can_give(tree)
    for value in withheld:
        value.value = mark_for(cell_text(value.value))
    return text_of(tree) if withheld else text


def _is_withheld(value: object, rare_words: Collection[str]) -> bool:
    return cell_text(value) in rare_words or (isinstance(value, str) and reaches_a_person(value))


def _words_it_can_give(node: ast.expr) -> list[ast.Constant]:
    match node:
        case ast.Constant(str()):
            return [node]
        case ast.IfExp(_, if_true, if_false):
            return [*_words_it_can_give(if_true), *_words_it_can_give(if_false)]
        case ast.Call(_, arguments):
            return [word for argument in arguments for word in _words_it_can_give(argument)]
    return []
