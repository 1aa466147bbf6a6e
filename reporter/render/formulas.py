"""A leak's formula, written out."""

from collections.abc import Callable

from reporter.render import formats
from reporter.screen.leak import Factor, Formula, Term

MOST_TERMS = 8
# A fitted weight this near to 1 is 1.
UNIT_WEIGHT = 0.02
# Three digits always come this close.
SAME_WEIGHT = 0.005


def written_out(terms: Formula, label: Callable[[str], str]) -> str:
    signed = [f"{formats.MINUS if term.weight < 0 else '+'} {_term(term, label)}" for term in terms[:MOST_TERMS]]
    if len(terms) > MOST_TERMS:
        signed.append(f"and {len(terms) - MOST_TERMS} more")
    return " ".join(signed).removeprefix("+ ")


def _term(term: Term, label: Callable[[str], str]) -> str:
    size = abs(term.weight)
    multiplied = [_factor(factor, label) for factor in term.factors if not factor.divides]
    if abs(size - 1) > UNIT_WEIGHT or not multiplied:
        multiplied.insert(0, _weight(size))
    divisors = [_factor(factor, label) for factor in term.factors if factor.divides]
    return " ÷ ".join([" × ".join(multiplied), *divisors])


def _weight(size: float) -> str:
    """With as few digits as come close: 0.5 for a fitted 0.501."""
    digits = next(digits for digits in range(1, 4) if abs(float(f"{size:.{digits}g}") - size) <= SAME_WEIGHT * size)
    return formats.trimmed(size, digits)


def _factor(factor: Factor, label: Callable[[str], str]) -> str:
    name = formats.name(label(factor.column))
    if not factor.added_to_one:
        return name
    sign = formats.MINUS if factor.added_to_one < 0 else "+"
    in_percent = abs(factor.added_to_one) < 1
    return f"(1 {sign} {name}{' ÷ 100' if in_percent else ''})"
