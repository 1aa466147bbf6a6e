"""Tunes each candidate, blends them, chooses one, and fits it on the training rows. It never sees the test rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reporter.errors import InputError, quoted, suggest
from reporter.models.blend import blend_weights
from reporter.models.catalogue import BLEND, MODELS, Model, Parameters, Problem
from reporter.models.fitting import Ensemble, Recipe, Rows, fit_settings, floor_of, mix, predict_each
from reporter.models.metrics import Scoring, log_undefined
from reporter.models.ranges import Ranges, fit_ranges
from reporter.models.search import FoldScores, Search
from reporter.models.setting import ScaleName, Setting
from reporter.split.partition import Split
from reporter.study.schema import Study
from reporter.workers import Workers

# Of a large grid, only the best few fits are offered to the blend.
BLENDED_FITS = 3


@dataclass(frozen=True)
class Candidate:
    recipe: Recipe
    predictions: np.ndarray
    """Out of fold."""
    cv: FoldScores


@dataclass(frozen=True)
class Selection:
    search: Search
    grids: dict[str, list[Setting]]
    candidates: dict[str, Candidate]
    untuned: dict[str, Candidate]
    failed: dict[str, str]
    skipped: dict[str, str]
    ranking: list[str]
    chosen: str
    final: Ensemble
    ranges: Ranges


def wanted_models(study: Study) -> list[str]:
    """The baseline always runs, since every verdict is measured against it."""
    known = [*MODELS, BLEND]
    for name in study.models.names:
        if name not in known:
            raise InputError(f"There is no model {quoted([name])}. {suggest(name, known)}")
    if set(study.models.names) - {"dummy"} == {BLEND}:
        raise InputError("A blend needs models to blend. List them in `names` too, or leave `names` out.")
    return [name for name in known if name == "dummy" or name in (study.models.names or known)]


def _scales(study: Study, y: np.ndarray) -> tuple[dict[str, list[ScaleName]], str | None]:
    """The scales for each kind of model, and why there is no log among them."""
    transform = study.target.transform
    no_log = "not_wanted" if transform == "none" else log_undefined(y, bool(study.target.true_zero))
    if no_log and transform in ("log", "log1p"):
        cause = "has negative values" if no_log == "negative" else "has no true zero"
        raise InputError(f'The target {cause}, so it has no log. Set transform = "auto" or "none" under [target].')
    logs: list[ScaleName] = [] if no_log else ["log1p" if transform == "log1p" else "log"]
    return {"raw": ["raw"], "log": logs, "either": logs if transform == "log" else ["raw", *logs]}, no_log


def _setting(model: Model, scale: ScaleName, parameters: Parameters) -> Setting:
    return Setting(model.name, scale, tuple(parameters.items()))


def fit_key(setting: Setting) -> Setting:
    """What the settings that come from one fit have in common."""
    return setting.without(MODELS[setting.model].tuned or "")


def _tune(search: Search, grids: dict[str, list[Setting]], extra: list[Setting], workers: Workers) -> None:
    """Tries each model's first fit on both scales, and the rest of its grid on the scale that did better."""
    first = {
        name: [s for s in grid if fit_key(s).parameters == fit_key(grid[0]).parameters] for name, grid in grids.items()
    }
    search.run(list(dict.fromkeys([*extra, *(setting for grid in first.values() for setting in grid)])), workers)
    rest = [
        setting
        for name, grid in grids.items()
        for setting in grid
        if setting not in first[name] and setting.scale == (search.best(first[name]) or grid[0]).scale
    ]
    if rest:
        search.run(rest, workers)


def _candidate(search: Search, recipe: Recipe) -> Candidate:
    trials = {setting: search.trials[setting].predictions for setting, _ in recipe}
    predictions = mix(recipe, trials, floor_of(search.rows.y))
    return Candidate(recipe, predictions, search.fold_scores(predictions))


def _weighted(settings: Sequence[Setting], weights: np.ndarray) -> Recipe:
    return tuple((setting, float(weight)) for setting, weight in zip(settings, weights, strict=True) if weight)


def _blend_pool(search: Search, grids: list[list[Setting]], most_fits: int) -> list[Setting]:
    """The best setting of each model's best fits."""
    pool: list[Setting] = []
    for grid in grids:
        tried = [setting for setting in grid if setting in search.trials]
        best_of_fit: dict[Setting, Setting] = {}
        for setting in sorted(tried, key=lambda setting: search.loss(search.trials[setting].cv)):
            best_of_fit.setdefault(fit_key(setting), setting)
        pool += list(best_of_fit.values())[:most_fits]
    return pool


def _fit_full_size(
    rows: Rows, split: Split, search: Search, members: Sequence[Setting], workers: Workers
) -> tuple[Ensemble, Ranges]:
    """What suits a sample does not suit all rows, so reserved rows settle the tuning, weights and ranges again."""
    workers.progress(f"Fitting on {len(split.train):,} training rows")
    metric, reserve = search.scoring.primary, rows.take(split.reserve)
    paths = [[setting for setting in search.trials if fit_key(setting) == fit_key(member)] for member in members]
    settings = [setting for path in paths for setting in path]
    fits = fit_settings(rows.take(split.train[: -len(split.reserve)]), settings, workers.jobs)
    predictions = predict_each(fits, reserve.X, settings)
    best = [
        min(path, key=lambda setting: float(metric.loss(metric(reserve.y, predictions[setting])))) for path in paths
    ]
    weights = blend_weights(np.array([predictions[setting] for setting in best]), reserve.y, [slice(None)], metric)
    final = Ensemble(_weighted(best, weights), fits)
    return final, fit_ranges(reserve.y, final.predict(reserve.X))


def _grids(study: Study, problem: Problem, y: np.ndarray) -> tuple[dict[str, list[Setting]], dict[str, str]]:
    """The settings to try for each model, and why any model is not tried."""
    scales, no_log = _scales(study, y)
    grids, skipped = {}, {}
    for model in (MODELS[name] for name in wanted_models(study) if name != BLEND):
        if no_log and model.scale == "log":
            skipped[model.name] = no_log
        elif problem.sampled and not model.scales_up and not study.models.names:
            skipped[model.name] = "too_large"
        else:
            grids[model.name] = [
                _setting(model, scale, one) for scale in scales[model.scale] for one in model.grid(problem)
            ]
    return grids, skipped


def select(rows: Rows, split: Split, study: Study, scoring: Scoring, workers: Workers) -> Selection:
    search, sampled = Search(rows.take(split.tuning), split.folds, scoring), bool(len(split.reserve))
    problem = Problem(study.models, len(split.tuning), len(rows.features), sampled)
    grids, skipped = _grids(study, problem, rows.y[split.train])
    plain = {name: _setting(MODELS[name], "raw", parameters) for name in grids if (parameters := MODELS[name].untuned)}
    _tune(search, grids, list(plain.values()), workers)

    best = {name: search.best(grid) for name, grid in grids.items()}
    candidates = {name: _candidate(search, ((setting, 1.0),)) for name, setting in best.items() if setting}
    untuned = {name: _candidate(search, ((one, 1.0),)) for name, one in plain.items() if one in search.trials}
    failed = {name: search.failures[grids[name][0]] for name, setting in best.items() if not setting}

    def loss(name: str) -> float:
        return search.loss(candidates[name].cv)

    # A study that asks for the log keeps the raw-scale models for comparison only.
    logged = [name for name in candidates if grids[name][0].scale != "raw"]
    eligible = logged if study.target.transform == "log" and logged else list(candidates)
    leader = min(eligible, key=loss)
    # The leader always joins the blend, so that a model that led by luck need not stand alone.
    joining = (
        name for name in eligible if name != "dummy" and (MODELS[name].blends or name == leader or study.models.names)
    )
    pool = _blend_pool(search, [grids[name] for name in joining], 1 if sampled else BLENDED_FITS)
    if BLEND in wanted_models(study):
        if len(pool) > 1:
            stacked = np.array([search.trials[setting].predictions for setting in pool])
            weights = blend_weights(stacked, search.y, search.slices, scoring.primary)
            candidates[BLEND] = _candidate(search, _weighted(pool, weights))
        else:
            skipped[BLEND] = "nothing_to_blend"
    # A blend that only ties on a sample is still taken, since it may need its other members at full size.
    blend_wins = BLEND in candidates and (loss(BLEND) < loss(leader) or (sampled and loss(BLEND) == loss(leader)))
    chosen = BLEND if blend_wins else leader
    recipe = candidates[chosen].recipe
    if sampled:
        # Of the models that the sample gave no weight, only boosting can gain much from more rows.
        boosted = [setting for setting in pool if blend_wins and setting.model == "xgboost"]
        members = list(dict.fromkeys([*(setting for setting, _ in recipe), *boosted]))
        final, ranges = _fit_full_size(rows, split, search, members, workers)
    else:
        final, ranges = Ensemble(recipe, search.full_fits), fit_ranges(search.y, candidates[chosen].predictions)
    ranking = sorted(candidates, key=loss)
    return Selection(search, grids, candidates, untuned, failed, skipped, ranking, chosen, final, ranges)
