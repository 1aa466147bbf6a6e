"""Effects in natural units, and one estimate taken apart."""

from reporter.analysis.results.part import Cell, Part, Real


class Estimate(Part):
    """With its 95% interval."""

    size: Real
    low: Real
    high: Real

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def is_positive(self) -> bool:
        return self.size > 0

    @property
    def nearest_end(self) -> float:
        return min(abs(self.low), abs(self.high))

    @property
    def furthest_end(self) -> float:
        return max(abs(self.low), abs(self.high))


class JointEffect(Estimate):
    """Of an amount, if the columns that are like it, or nearly tied to it, move along and are not held equal."""

    columns: list[str]
    percent: Estimate | None
    without_extremes: Estimate | None


class Effect(Estimate):
    """In the target's units, or as a chance: per unit of an amount, per day, or for a level against the reference."""

    column: str
    level: str | None
    reference: str | None
    step: float
    """So many units are worth quoting together."""
    percent: Estimate | None
    """For one step, where the chosen model works mostly on a log scale."""
    of_class: str | None
    rows: int | None
    """That have the level."""
    together_with: list[str]
    """Columns that cannot be told apart from it, and so move along."""
    overlaps: list[str]
    """Columns that are hard to tell apart from it, and are held equal all the same."""
    without_extremes: Estimate | None
    """If three rows cause most of its uncertainty: the same without them."""
    joint: JointEffect | None


class EffectsFit(Part):
    rows: int
    left_out: int
    """Inputs for which the rows were too few, and which are not adjusted for."""
    is_of_changes: bool
    is_clustered: bool
    counted_with: dict[str, str]
    """For each column without an effect of its own, the one whose effect includes it."""


class Reason(Part):
    column: str
    """The target's own name stands for a series' past."""
    value: Cell
    shows_value: bool
    effect: Real


class Example(Part):
    """`typical`, the reasons' effects and `rest` add up to `estimate`."""

    row: int
    file: str | None
    identifier: str | None
    inputs: dict[str, Cell]
    """Those that date it, or place it in its series."""
    of_class: str | None
    typical: Real
    reasons: list[Reason]
    rest: Real
    other_columns: int
    """That have a part in `rest`."""
    estimate: Real
