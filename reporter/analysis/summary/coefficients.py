"""Coefficient shrinkage."""

from dataclasses import dataclass

from reporter.analysis.results.root import Results
from reporter.analysis.results.tuning import Coefficient


@dataclass(frozen=True)
class Penalty:
    alpha: float
    norm: float
    """Of the coefficients there."""


@dataclass(frozen=True, kw_only=True)
class CoefficientsSummary:
    weak: Penalty
    chosen: Penalty
    strong: Penalty
    has_weaker: bool
    has_stronger: bool
    has_paths: bool
    of_the_chosen_model: bool
    is_on_a_log_scale: bool
    has_a_penalty: bool
    listed: list[Coefficient]


def summarise_coefficients(results: Results) -> CoefficientsSummary | None:
    coefficients = results.coefficients
    if coefficients is None:
        return None
    norms = dict(zip(coefficients.alphas, coefficients.norms, strict=True))
    weak, chosen, strong = (Penalty(alpha, norms[alpha]) for alpha in coefficients.shown_alphas)
    return CoefficientsSummary(
        weak=weak,
        chosen=chosen,
        strong=strong,
        has_weaker=weak.alpha < chosen.alpha,
        has_stronger=strong.alpha > chosen.alpha,
        has_paths=len(coefficients.alphas) > 1,
        of_the_chosen_model=results.selected.model == coefficients.model,
        is_on_a_log_scale=coefficients.scale != "raw",
        has_a_penalty=chosen.alpha > 0,
        listed=[coefficient for coefficient in coefficients.features if coefficient.listed],
    )
