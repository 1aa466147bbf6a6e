"""Scores along each tuned parameter."""

from reporter.analysis.results.tuning import AlphaCurve, Curve
from reporter.grouping import grouped
from reporter.models.search import Search
from reporter.models.selection import Selection
from reporter.models.setting import Setting


def alpha_curves(selection: Selection) -> dict[str, AlphaCurve]:
    """Every metric at every alpha, for the models whose entry asks for that."""
    curves = {}
    for name, grid in selection.entrants.grids.items():
        tried = selection.search.tried(grid)
        if tried and selection.entrants.entries[name].chart == "alpha":
            curves[name] = _alpha_curve(selection.search, tried)
    return curves


def tuning_curves(selection: Selection) -> list[Curve]:
    """One curve for each fit of each tuned model."""
    curves = []
    for name, grid in selection.entrants.grids.items():
        entry = selection.entrants.entries[name]
        if entry.tuned is None:
            continue
        for fixed, settings in grouped(selection.search.tried(grid), key=entry.fit_key).items():
            is_chosen = selection.candidates[name].setting in settings
            curves.append(_curve(selection.search, fixed, entry.tuned.name, settings, is_chosen))
    return curves


def _alpha_curve(search: Search, settings: list[Setting]) -> AlphaCurve:
    scoring = search.validation.scoring
    trials = [search.trials[setting] for setting in settings]
    undefined = dict.fromkeys(scoring.undefined)
    return AlphaCurve(
        alphas=[setting["alpha"] for setting in settings],
        cv={name: [trial.cv[name].mean() for trial in trials] for name in scoring.defined} | undefined,
        train={name: [trial.train[name].mean() for trial in trials] for name in scoring.defined} | undefined,
        cv_std=[trial.cv[scoring.primary.name].std() for trial in trials],
        best_alpha=_best_by_metric(search, settings, "alpha") | undefined,
    )


def _curve(search: Search, fixed: Setting, parameter: str, settings: list[Setting], is_chosen: bool) -> Curve:
    metric = search.validation.scoring.primary.name
    ascending = sorted(settings, key=lambda setting: setting[parameter])
    trials = [search.trials[setting] for setting in ascending]
    best = search.best(settings)
    return Curve(
        model=fixed.model,
        scale=fixed.scale,
        fixed=dict(fixed.parameters),
        parameter=parameter,
        values=[setting[parameter] for setting in ascending],
        cv=[trial.cv[metric].mean() for trial in trials],
        cv_std=[trial.cv[metric].std() for trial in trials],
        train=[trial.train[metric].mean() for trial in trials],
        best=best[parameter],
        best_score=search.trials[best].cv[metric].mean(),
        chosen=is_chosen,
        best_by_metric=_best_by_metric(search, settings, parameter),
    )


def _best_by_metric(search: Search, settings: list[Setting], parameter: str) -> dict[str, float]:
    return {name: search.best(settings, name)[parameter] for name in search.validation.scoring.defined}
