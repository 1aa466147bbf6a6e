"""Scores along each tuned parameter, and how ridge's coefficients shrink with alpha."""

from collections import defaultdict

import numpy as np

from reporter.analysis import results
from reporter.analysis.run import Run
from reporter.features.linear import LinearInputs
from reporter.models.catalogue import MODELS
from reporter.models.ridge import RidgePath
from reporter.models.selection import fit_key
from reporter.models.setting import Setting

COEFFICIENT_PATHS, STORED_PATHS = 15, 400
# The weak and the strong alpha of the table lie this many times below and above the chosen one.
ALPHA_CONTRAST = 1000


def _best_values(run: Run, path: list[Setting], parameter: str) -> dict[str, float]:
    return {name: (run.selection.search.best(path, name) or path[0])[parameter] for name in run.scoring.defined}


def alpha_curves(run: Run) -> dict[str, results.AlphaCurve]:
    search, curves = run.selection.search, {}
    undefined = dict.fromkeys(run.scoring.undefined)
    for name in ("ridge", "ridge_log"):
        if path := [setting for setting in run.selection.grids.get(name, []) if setting in search.trials]:
            trials = [search.trials[setting] for setting in path]
            curves[name] = results.AlphaCurve(
                alphas=[setting["alpha"] for setting in path],
                cv={metric: [trial.cv[metric].mean() for trial in trials] for metric in run.scoring.defined}
                | undefined,
                train={metric: [trial.train[metric].mean() for trial in trials] for metric in run.scoring.defined}
                | undefined,
                cv_std=[trial.cv[run.scoring.primary.name].std() for trial in trials],
                best_alpha=_best_values(run, path, "alpha") | undefined,
            )
    return curves


def tuning_curves(run: Run) -> list[results.Curve]:
    """One curve for each fit of each tuned model."""
    search, metric, curves = run.selection.search, run.scoring.primary.name, []
    for name, grid in run.selection.grids.items():
        paths = defaultdict(list)
        for setting in grid:
            if setting in search.trials:
                paths[fit_key(setting)].append(setting)
        for key, path in paths.items() if (parameter := MODELS[name].tuned) else ():
            assert parameter is not None
            trials, best = [search.trials[setting] for setting in path], _best_values(run, path, parameter)
            curves.append(
                results.Curve(
                    model=name,
                    scale=key.scale,
                    fixed=dict(key.parameters),
                    parameter=parameter,
                    values=[setting[parameter] for setting in path],
                    cv=[trial.cv[metric].mean() for trial in trials],
                    cv_std=[trial.cv[metric].std() for trial in trials],
                    train=[trial.train[metric].mean() for trial in trials],
                    best=best[metric],
                    best_score=search.trials[search.best(path) or path[0]].cv[metric].mean(),
                    chosen=run.selection.candidates[name].recipe[0][0] in path,
                    best_by_metric=best,
                )
            )
    return curves


def ridge_inputs(run: Run) -> LinearInputs:
    """As fitted to all the tuning rows. The baseline shares it with ridge, so it is always there."""
    inputs: LinearInputs = next(
        fit for fit in run.selection.search.full_fits if Setting("dummy") in fit.paths
    ).preprocessor
    return inputs


def coefficient_shrinkage(run: Run) -> results.Coefficients | None:
    if "ridge" not in run.selection.candidates:
        return None
    grid, chosen = run.selection.grids["ridge"], run.selection.candidates["ridge"].recipe[0][0]
    fit = next(fit for fit in run.selection.search.full_fits if chosen in fit.paths)
    path = fit.paths[chosen]
    assert isinstance(path, RidgePath)
    matrix = np.array([path.coefficients[setting] for setting in grid]) * fit.scales["raw"].spread
    alphas = np.array([setting["alpha"] for setting in grid])
    shown = [
        int(np.abs(np.log(alphas / (chosen["alpha"] * factor))).argmin())
        for factor in (1 / ALPHA_CONTRAST, 1, ALPHA_CONTRAST)
    ]
    outputs = fit.preprocessor.outputs
    order = np.argsort(-np.abs(matrix[shown[1]]), kind="stable")
    # A rare level can have a large coefficient and move few estimates, so amounts get half of the paths.
    levels = [at for at in order if outputs[at].kind == "level"]
    amounts = [at for at in order if outputs[at].kind != "level"][
        : max(COEFFICIENT_PATHS - len(levels), COEFFICIENT_PATHS // 2 + 1)
    ]
    traced = {*amounts, *levels[: COEFFICIENT_PATHS - len(amounts)]}
    return results.Coefficients(
        alphas=alphas.tolist(),
        shown_alphas=alphas[shown].tolist(),
        norms=np.linalg.norm(matrix, axis=1).tolist(),
        features=[
            results.Coefficient(
                feature=outputs[at].name,
                column=outputs[at].column,
                per="level" if outputs[at].kind == "level" else "deviation",
                at=matrix[shown, at].tolist(),
                path=matrix[:, at].tolist() if at in traced or rank < STORED_PATHS else None,
                listed=at in traced,
            )
            for rank, at in enumerate(order)
        ],
    )
