"""Scores and coefficients along the tuned parameters."""

from typing import Literal

from reporter.analysis.results.part import Part, Real


class AlphaCurve(Part):
    alphas: list[float]
    cv: dict[str, list[Real] | None]
    best_alpha: dict[str, float | None]
    train: dict[str, list[Real] | None]
    cv_std: list[Real]


class Curve(Part):
    """The primary metric along one tuned parameter, the others held fixed."""

    model: str
    scale: str
    fixed: dict[str, float]
    parameter: str
    values: list[float]
    cv: list[Real]
    cv_std: list[Real]
    train: list[Real]
    best: float
    best_score: Real
    chosen: bool
    """Whether its model's best setting lies on it."""
    best_by_metric: dict[str, float]

    @property
    def best_place(self) -> int:
        return self.values.index(self.best)


class Coefficient(Part):
    feature: str
    column: str
    per: Literal["deviation", "level"]
    at: list[Real]
    """At the weak, the chosen and the strong alpha."""
    path: list[Real] | None
    """At every alpha, for the largest few hundred."""
    listed: bool
    of_class: str | None = None
    """Of several classes, the one whose log-odds it moves most."""
    level: str | None = None
    against: str | None = None
    """The other level of a column that has two. The coefficient is then their whole gap."""


class Coefficients(Part):
    model: str = "ridge"
    scale: str = "raw"
    alphas: list[float]
    shown_alphas: list[float]
    """The weak, the chosen and the strong one."""
    norms: list[Real]
    features: list[Coefficient]
    """Largest first, at the chosen alpha."""
