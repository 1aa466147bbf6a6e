"""Reads an expression into a tree that holds nothing but arithmetic, comparisons and calls by name."""

import ast
import keyword
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass

from reporter.errors import InputError, quoted

LONGEST_TEXT, DEEPEST_TREE = 10_000, 100

_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.UAdd, ast.USub)
_LOGIC = (ast.And, ast.Or, ast.Not, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn)
_FORMS = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call, ast.Name, ast.Constant, ast.Load)
LISTS = (ast.List, ast.Tuple, ast.Set)
_MENDS: dict[type, str] = {
    ast.BitXor: "Write a power as **.",
    ast.BitAnd: "Write `and` for &.",
    ast.BitOr: "Write `or` for |.",
    ast.Invert: "Write `not` for ~.",
    ast.Is: "Compare with ==, and find gaps with missing(column).",
    ast.IsNot: "Compare with !=, and find gaps with missing(column).",
    ast.Attribute: "A name with a dot goes between backticks.",
}
_GRAMMAR = (
    "Compare with ==, put words in straight quotes, and put a name with spaces or signs between backticks: "
    "`lot size` > 5 and zone == 'north'."
)
# Quoted words are matched too, so that a backtick in them starts no name.
_WORDS_OR_NAME = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`(?P<name>(?:[^`]|``)+)`""")


class Column(ast.Name):
    """A name that stands for a column, and not for a function."""


@dataclass(frozen=True)
class Expression:
    text: str
    tree: ast.expr

    @property
    def columns(self) -> list[str]:
        return columns_in(self.tree)

    def with_names(self, find: Callable[[str], str]) -> str:
        """The text with each column as `find` spells it."""
        if all(find(name) == name for name in self.columns):
            return self.text
        return text_of(self.tree, find)


def parse(text: str) -> Expression:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"It is longer than {LONGEST_TEXT:,} characters.")
    in_python, quoted_names = _with_stand_ins(text.replace("\n", " ").strip())
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(in_python, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"It cannot be read. {_GRAMMAR}") from error
    _refuse_all_else(tree, depth=1)
    return Expression(text, _ColumnMarker(quoted_names).visit(tree))


def columns_in(tree: ast.AST) -> list[str]:
    return list(dict.fromkeys(node.id for node in ast.walk(tree) if isinstance(node, Column)))


def text_of(tree: ast.expr, find: Callable[[str], str] = str) -> str:
    return ast.unparse(_ColumnQuoter(find).visit(deepcopy(tree)))


@contextmanager
def naming_the_expression(purpose: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{purpose} cannot be used. {error}") from error


def _with_stand_ins(text: str) -> tuple[str, dict[str, str]]:
    """Each name between backticks gives way to one that Python can read, and that the text does not hold."""
    start = "_" * (text.count("_") + 1)
    quoted_names: dict[str, str] = {}

    def stand_in(match: re.Match[str]) -> str:
        if match["name"] is None:
            return match[0]
        name = f"{start}{len(quoted_names)}"
        quoted_names[name] = match["name"].replace("``", "`")
        return f" {name} "

    return _WORDS_OR_NAME.sub(stand_in, text).strip(), quoted_names


def _refuse_all_else(node: ast.AST, depth: int) -> None:
    if depth > DEEPEST_TREE:
        raise InputError(f"It chains more than {DEEPEST_TREE} operations. Cut it into several formulas.")
    is_a_method = isinstance(node, ast.Call) and not isinstance(node.func, ast.Name)
    if is_a_method or not isinstance(node, (*_OPERATORS, *_LOGIC, *_FORMS, *LISTS)):
        only = "It can hold only arithmetic, comparisons, `and`, `or`, `not`, `in`, `if` and a few functions."
        raise InputError(f"{only} {_MENDS.get(type(node), '')}".strip())
    if isinstance(node, ast.Constant):
        _refuse_odd_constants(node.value)
    for part in ast.iter_child_nodes(node):
        _refuse_all_else(part, depth + 1)


def _refuse_odd_constants(value: object) -> None:
    if not isinstance(value, str | int | float):
        raise InputError(f"{quoted([value])} is no number and no word. Find gaps with missing(column).")
    if isinstance(value, int | float) and abs(value) > sys.float_info.max:
        raise InputError("One of its numbers is too large.")


class _ColumnMarker(ast.NodeTransformer):
    def __init__(self, quoted_names: dict[str, str]) -> None:
        self.quoted_names = quoted_names

    def visit_Name(self, node: ast.Name) -> Column:
        return Column(self.quoted_names.get(node.id, node.id), ast.Load())

    def visit_Call(self, node: ast.Call) -> ast.Call:
        return ast.Call(node.func, [self.visit(argument) for argument in node.args], keywords=[])


class _ColumnQuoter(ast.NodeTransformer):
    def __init__(self, find: Callable[[str], str]) -> None:
        self.find = find

    def visit_Column(self, node: Column) -> ast.Name:
        name = self.find(node.id)
        is_plain = name.isascii() and name.isidentifier() and not keyword.iskeyword(name)
        return ast.Name(name if is_plain else f"`{name.replace('`', '``')}`", ast.Load())


def compared_numbers(tree: ast.expr) -> Iterator[tuple[str, float]]:
    """Each column that is to equal a number, with that number."""
    for node in ast.walk(tree):
        match node:
            case ast.Compare(Column(name), [ast.Eq() | ast.In()], [other]):
                for part in other.elts if isinstance(other, LISTS) else [other]:
                    match part:
                        case ast.Constant(int() | float() as number):
                            yield name, number
                        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                            yield name, -number
