"""How ridge's coefficients shrink with alpha."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from reporter.analysis.results.tuning import Coefficient, Coefficients
from reporter.features.matrix import Feature, footing_of
from reporter.models.catalogue import RIDGE
from reporter.models.paths.classes.logistic import LogisticPath
from reporter.models.paths.ridge import RidgePath
from reporter.models.selection import Selection
from reporter.study.disclosure import Disclosure
from reporter.study.resolve import Resolved

LISTED, STORED_PATHS = 15, 400
# A rare level can have a large coefficient and move few estimates, so amounts get at least this many places.
LISTED_AMOUNTS = 8
# The weak and the strong alpha of the table lie this many times below and above the chosen one.
ALPHA_CONTRAST = 1000


def describe_coefficients(selection: Selection, features: Sequence[Feature], resolved: Resolved) -> Coefficients | None:
    """`features` are ridge's inputs."""
    if RIDGE not in selection.candidates:
        return None
    alphas = np.array([setting["alpha"] for setting in selection.entrants.grids[RIDGE]])
    best_alpha = selection.candidates[RIDGE].setting["alpha"]
    weak, chosen, strong = (_nearest(alphas, best_alpha * factor) for factor in (1 / ALPHA_CONTRAST, 1, ALPHA_CONTRAST))
    shown = [weak, chosen, strong]

    by_output = _coefficients_by_alpha(selection, resolved)
    moved_most = np.abs(by_output[chosen]).argmax(axis=0)
    by_alpha = by_output[:, moved_most, np.arange(len(features))]
    has_several_outputs = by_output.shape[1] > 1
    largest_first = np.argsort(-np.abs(by_alpha[chosen]), kind="stable").tolist()
    names = _shown_names(largest_first, features, resolved.disclosure)
    listed = _listed(largest_first, features)
    coefficients = [
        Coefficient(
            feature=names[place],
            column=features[place].column,
            per="level" if features[place].kind == "level" else "deviation",
            at=by_alpha[shown, place].tolist(),
            path=by_alpha[:, place].tolist() if place in listed or rank < STORED_PATHS else None,
            listed=place in listed,
            of_class=resolved.shown_classes[moved_most[place]] if has_several_outputs else None,
        )
        for rank, place in enumerate(largest_first)
    ]
    return Coefficients(
        alphas=alphas.tolist(),
        shown_alphas=alphas[shown].tolist(),
        norms=np.linalg.norm(by_output, axis=(1, 2)).tolist(),
        features=coefficients,
    )


def _coefficients_by_alpha(selection: Selection, resolved: Resolved) -> np.ndarray:
    """(alphas, outputs, features), in log-odds or the target's units. In a series, those of the mean usual miss."""
    best = selection.candidates[RIDGE].setting
    fit = next(fit for fit in selection.search.full_fits if best in fit.paths)
    path = fit.paths[best]
    grid = selection.entrants.grids[RIDGE]
    if isinstance(path, LogisticPath):
        assert resolved.classes
        return _in_log_odds(np.array([path.lines[setting].coefficients for setting in grid]), resolved.classes.positive)
    assert isinstance(path, RidgePath)
    standardised = np.array([[path.coefficients[setting]] for setting in grid])
    rows = selection.validation.rows
    footing = footing_of(rows.features, rows.X)
    return standardised * fit.scales[best.scale].spread * (footing.unit.mean() if footing else 1)


def _in_log_odds(by_class: np.ndarray, positive: int | None) -> np.ndarray:
    """Two classes have one output: the class of interest against the other, whose coefficients are its opposites."""
    return 2 * by_class[:, positive, np.newaxis] if by_class.shape[1] == 2 else by_class


def _nearest(alphas: np.ndarray, wanted: float) -> int:
    return int(np.abs(np.log(alphas / wanted)).argmin())


def _shown_names(largest_first: list[int], features: Sequence[Feature], disclosure: Disclosure) -> dict[int, str]:
    """Withheld levels are numbered by the size of their coefficient, since the alphabet would give them away."""
    names = {}
    withheld: Counter[str] = Counter()
    for place in largest_first:
        feature = features[place]
        names[place] = feature.name
        if feature.kind == "level" and not disclosure.may_name(feature.column, feature.levels[0]):
            withheld[feature.column] += 1
            names[place] = f"{feature.column}: withheld level {withheld[feature.column]}"
    return names


def _listed(largest_first: list[int], features: Sequence[Feature]) -> set[int]:
    levels = [place for place in largest_first if features[place].kind == "level"]
    amounts = [place for place in largest_first if features[place].kind != "level"]
    listed_amounts = amounts[: max(LISTED - len(levels), LISTED_AMOUNTS)]
    listed_levels = levels[: LISTED - len(listed_amounts)]
    return {*listed_amounts, *listed_levels}
