"""How a linear model's coefficients shrink with alpha: the chosen model's if it is linear, and otherwise ridge's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reporter.analysis.results.tuning import Coefficient, Coefficients
from reporter.analysis.sections.contrasts import Contrast, as_contrasts
from reporter.features.linear import ScaledInputs
from reporter.features.matrix import Rows, footing_of
from reporter.models.catalogue import RIDGE
from reporter.models.fitting import Fit
from reporter.models.paths.classes.logistic import LogisticPath
from reporter.models.paths.ridge import RidgePath
from reporter.models.selection import Selection
from reporter.models.setting import Setting
from reporter.study.disclosure import WITHHELD, Disclosure
from reporter.study.resolve import Resolved

LISTED, STORED_PATHS = 15, 400
# A rare level can have a large coefficient and move few estimates, so amounts get at least this many places.
LISTED_AMOUNTS = 8
# The weak and the strong alpha of the table lie this many times below and above the chosen one.
ALPHA_CONTRAST = 1000
_LINEAR_PATHS = (RidgePath, LogisticPath)


def describe_coefficients(selection: Selection, resolved: Resolved) -> Coefficients | None:
    model = _linear_model(selection)
    if model is None:
        return None
    best, rows = selection.candidates[model].setting, selection.validation.rows
    grid = [setting for setting in selection.entrants.grids[model] if setting.scale == best.scale]
    alphas = np.array([setting["alpha"] for setting in grid])
    weak, chosen, strong = (
        _nearest(alphas, best["alpha"] * factor) for factor in (1 / ALPHA_CONTRAST, 1, ALPHA_CONTRAST)
    )
    shown = [weak, chosen, strong]

    fit = next(fit for fit in selection.search.full_fits if best in fit.paths)
    assert isinstance(fit.preprocessor, ScaledInputs)
    as_fitted = _coefficients_by_alpha(fit, grid, rows, resolved)
    contrasts, by_output = as_contrasts(as_fitted, fit.preprocessor, rows.only(fit.places))
    moved_most = np.abs(by_output[chosen]).argmax(axis=0)
    by_alpha = by_output[:, moved_most, np.arange(len(contrasts))]
    has_several_outputs = by_output.shape[1] > 1
    largest_first = np.argsort(-np.abs(by_alpha[chosen]), kind="stable").tolist()
    contrasts = _as_shown(largest_first, contrasts, resolved.disclosure)
    listed = _listed(largest_first, contrasts)
    coefficients = [
        Coefficient(
            feature=contrasts[place].name,
            column=contrasts[place].column,
            per="deviation" if contrasts[place].level is None else "level",
            at=by_alpha[shown, place].tolist(),
            path=by_alpha[:, place].tolist() if place in listed or rank < STORED_PATHS else None,
            listed=place in listed,
            of_class=resolved.shown_classes[moved_most[place]] if has_several_outputs else None,
            level=contrasts[place].level,
            against=contrasts[place].against,
        )
        for rank, place in enumerate(largest_first)
    ]
    return Coefficients(
        model=model,
        scale=best.scale,
        alphas=alphas.tolist(),
        shown_alphas=alphas[shown].tolist(),
        norms=np.linalg.norm(as_fitted, axis=(1, 2)).tolist(),
        features=coefficients,
    )


def _linear_model(selection: Selection) -> str | None:
    entries = selection.entrants.entries
    linear = [name for name in selection.candidates if name in entries and entries[name].learner.path in _LINEAR_PATHS]
    return next((name for name in (selection.chosen_name, RIDGE, *linear) if name in linear), None)


def _coefficients_by_alpha(fit: Fit, grid: list[Setting], rows: Rows, resolved: Resolved) -> np.ndarray:
    """(alphas, outputs, features), in log-odds, logs or the target's units. In a series, of the mean usual miss."""
    path, scale = fit.paths[grid[0]], grid[0].scale
    if isinstance(path, LogisticPath):
        assert resolved.classes
        return _in_log_odds(np.array([path.lines[setting].coefficients for setting in grid]), resolved.classes.positive)
    assert isinstance(path, RidgePath)
    standardised = np.array([[path.coefficients[setting]] for setting in grid])
    footing = footing_of(rows.features, rows.X) if scale == "raw" and not fit.ignores_the_past else None
    return standardised * fit.scales[scale].spread * (footing.unit.mean() if footing else 1)


def _in_log_odds(by_class: np.ndarray, positive: int | None) -> np.ndarray:
    """Two classes have one output: the class of interest against the other, whose coefficients are its opposites."""
    return 2 * by_class[:, positive, np.newaxis] if by_class.shape[1] == 2 else by_class


def _nearest(alphas: np.ndarray, wanted: float) -> int:
    """Least squares has the one alpha 0."""
    return int(np.abs(np.log(alphas / wanted)).argmin()) if wanted else 0


def _as_shown(largest_first: list[int], contrasts: Sequence[Contrast], disclosure: Disclosure) -> list[Contrast]:
    """Withheld levels are numbered by the size of their coefficient, since the alphabet would give them away."""
    shown = list(contrasts)
    withheld: Counter[str] = Counter()
    for place in largest_first:
        one = contrasts[place]
        if one.level is not None and not disclosure.may_name(one.column, one.level):
            withheld[one.column] += 1
            one = replace(one, level=f"withheld level {withheld[one.column]}")
        if one.against is not None and not disclosure.may_name(one.column, one.against):
            one = replace(one, against=WITHHELD)
        shown[place] = one
    return shown


def _listed(largest_first: list[int], contrasts: Sequence[Contrast]) -> set[int]:
    are_levels = {
        place: contrasts[place].level is not None and contrasts[place].against is None for place in largest_first
    }
    levels = [place for place in largest_first if are_levels[place]]
    amounts = [place for place in largest_first if not are_levels[place]]
    listed_amounts = amounts[: max(LISTED - len(levels), LISTED_AMOUNTS)]
    listed_levels = levels[: LISTED - len(listed_amounts)]
    return {*listed_amounts, *listed_levels}
