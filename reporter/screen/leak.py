"""What the screen finds: a leak, and the formula that proves it."""

from dataclasses import dataclass
from typing import Literal

from reporter.errors import quoted

LeakForm = Literal[
    "copy",
    "multiple",
    "monotone",
    "label",
    "sum",
    "usual_sum",
    "product",
    "coarse_rate",
    "rates",
    "lines",
    "bands",
    "gap",
    "zero",
    "placeholder",
    "cut",
    "companion",
    "levels_by_class",
    "own_levels",
    "filled_by_class",
    "empty_by_class",
    "nonzero_by_class",
    "zero_by_class",
    "varied_by_class",
    "usual_by_class",
]
LeakOutcome = Literal["left_out", "allowed", "formula"]

WEIGHT_DIGITS = 6
_DESCRIPTIONS: dict[LeakForm, str] = {
    "copy": "a copy of the target",
    "multiple": "the target on another scale",
    "monotone": "the target follows from it alone",
    "label": "the target under other labels",
    "sum": "the target is a sum of {}",
    "usual_sum": "in most rows, the target is a sum of {}",
    "product": "the target is a product or ratio of {}",
    "coarse_rate": "the target is, but for rounding, a product or ratio of {}",
    "rates": "the target times one of a few rates",
    "lines": "the target times a rate plus a fee, by level",
    "placeholder": "its commonest value tells on which side of a limit the target is",
    "bands": "bands cut from the target",
    "gap": "its gaps tell on which side of a limit the target is",
    "zero": "its zeros tell on which side of a limit the target is",
    "cut": "the classes were cut from it",
    "companion": "it moves with a column that gives the class away",
    "levels_by_class": "each of its values goes with one class",
    "own_levels": "some of its values occur in only one class",
    "filled_by_class": "whether it is filled in depends on the class",
    "empty_by_class": "its gaps tell the class",
    "nonzero_by_class": "it is zero outside one class",
    "zero_by_class": "its zeros tell the class",
    "varied_by_class": "it has a single value outside one class",
    "usual_by_class": "its commonest value tells the class",
}


@dataclass(frozen=True)
class Factor:
    column: str
    divides: bool = False
    added_to_one: float = 0
    """If not zero, the factor is 1 plus this many times the column: −0.01 for a discount in percent."""


@dataclass(frozen=True)
class Term:
    """A weight times its factors. Without any, it is a constant."""

    weight: float
    factors: tuple[Factor, ...] = ()

    def __post_init__(self) -> None:
        # The last digits of a fitted weight depend on the order of the columns.
        object.__setattr__(self, "weight", float(f"{self.weight:.{WEIGHT_DIGITS}g}"))


Formula = tuple[Term, ...]
"""Terms that add up to the target."""


@dataclass(frozen=True)
class Leak:
    form: LeakForm
    columns: tuple[str, ...]
    culprits: tuple[str, ...]
    """The columns that must go for the leak to close."""
    formula: Formula = ()
    in_some_rows: bool = False
    """Whether it holds only where the column is neither missing, zero nor a placeholder."""
    classes: tuple[int, ...] = ()
    """Those whose rows have the column's mark."""
    has_slips: bool = False
    """Whether a few other rows have it too."""
    outcome: LeakOutcome = "left_out"

    @property
    def reason(self) -> str:
        return "Leak: " + _DESCRIPTIONS[self.form].format(quoted(self.columns))


def leak_of_one(form: LeakForm, column: str) -> Leak:
    return Leak(form, columns=(column,), culprits=(column,))
