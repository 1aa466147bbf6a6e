"""Tunes each model, blends them, chooses one, and fits it on the training rows. It never sees the test rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from reporter.errors import InputError
from reporter.features.matrix import Rows
from reporter.grouping import grouped
from reporter.models.blend import smoothing_among
from reporter.models.candidates import Candidate, blend, ready_for_use, single
from reporter.models.catalogue import BLEND
from reporter.models.choice import choose, without_lucky_outsiders
from reporter.models.entrants import Entrants, enter_models
from reporter.models.entry import ModelEntry, Problem
from reporter.models.final import FinalModel, fit_full_size
from reporter.models.fitting import Ensemble
from reporter.models.search import Search
from reporter.models.setting import Recipe, Setting
from reporter.models.validation import Validation
from reporter.split.partition import Split
from reporter.study.schema import ModelSettings
from reporter.tasks.scoring import Scoring
from reporter.tasks.task import ScaleName, Task
from reporter.workers import Workers

# Of a large grid, only the best few fits are offered to the blend; of a sampled table's, only the best.
BLENDED_FITS, BLENDED_FITS_OF_A_SAMPLE = 3, 1


@dataclass(frozen=True)
class Selection:
    entrants: Entrants
    search: Search
    candidates: dict[str, Candidate]
    """Each model at its best setting."""
    untuned: dict[str, Candidate]
    failed: dict[str, str]
    skipped: dict[str, str]
    chosen_name: str
    chosen: Candidate
    """As it will be used: a textbook model is now kept within the limits and rid of a log's bias, like the others."""
    final: FinalModel

    @property
    def validation(self) -> Validation:
        return self.search.validation

    @property
    def chose_simple_rule(self) -> bool:
        return self.chosen_name != BLEND and self.entrants.entries[self.chosen_name].is_simple_rule


def select(
    *,
    task: Task,
    scoring: Scoring,
    rows: Rows,
    split: Split,
    settings: ModelSettings,
    own_models: Sequence[ModelEntry],
    workers: Workers,
) -> Selection:
    scales = task.scale_choices(rows.y[split.train])
    of_a_series = split.plan.series.columns if split.plan.series else ()
    problem = Problem(
        settings=settings,
        rows=len(split.tuning),
        features=len(rows.features[rows.input_places]),
        is_sampled=split.is_sampled,
        outputs=math.prod(task.prediction_shape),
        has_inputs=any(feature.column not in of_a_series for feature in rows.features[rows.input_places]),
        asides=rows.asides,
    )
    entrants = enter_models(task, problem, scales, own_models)

    workers.progress.stage(f"Comparing models on {len(split.tuning):,} training rows in {len(split.folds)} folds")
    search = Search(Validation(task, scoring, rows.take(split.tuning), split.folds), workers)
    untuned = _untuned_settings(entrants)
    _tune(search, entrants, also=list(untuned.values()))
    tried = {name: search.tried(grid) for name, grid in entrants.grids.items()}
    candidates = {name: single(search, search.best(grid)) for name, grid in tried.items() if grid}

    eligible = without_lucky_outsiders(_eligible(candidates, scales.required), candidates, search.validation)
    leader = min(eligible, key=lambda name: candidates[name].loss)
    if math.isinf(candidates[leader].loss):
        raise InputError(f"{scoring.primary.label} is undefined on some fold's rows. Use {task.default_metric}.")
    pool = _blend_pool(search, entrants, eligible, leader, problem)
    skipped = dict(entrants.skipped)
    if entrants.wants_blend and len(pool) > 1:
        candidates[BLEND] = blend(search, pool, split.units_among(split.tuning[search.validation.positions]))
    elif entrants.wants_blend:
        skipped[BLEND] = "nothing_to_blend"
    blend_wins = BLEND in candidates and _beats(candidates[BLEND], candidates[leader], split.is_sampled)
    contenders = {name: candidates[name] for name in (*eligible, *([BLEND] if blend_wins else []))}
    chosen_name = choose(contenders, BLEND if blend_wins else leader, entrants.entries, search.validation, settings)
    chosen = ready_for_use(search, candidates[chosen_name])

    if split.is_sampled:
        workers.progress.stage(f"Fitting on {len(split.train):,} training rows")
        curves = _full_size_curves(search, entrants, chosen.recipe, spares=pool if chosen_name == BLEND else [])
        final = fit_full_size(task, scoring.primary, rows, split, curves, workers.threads)
    else:
        ensemble = Ensemble(chosen.recipe, search.full_fits)
        final = FinalModel(ensemble, split.tuning[search.validation.positions], unseen_predictions=chosen.predictions)
    return Selection(
        entrants=entrants,
        search=search,
        candidates=candidates,
        untuned={name: single(search, setting) for name, setting in untuned.items() if setting in search.trials},
        failed={name: search.failures[entrants.grids[name][0]] for name, grid in tried.items() if not grid},
        skipped=skipped,
        chosen_name=chosen_name,
        chosen=chosen,
        final=final,
    )


def _untuned_settings(entrants: Entrants) -> dict[str, Setting]:
    entries = (entrants.entries[name] for name in entrants.grids)
    return {entry.name: entry.setting("raw", entry.untuned) for entry in entries if entry.untuned}


def _tune(search: Search, entrants: Entrants, also: list[Setting]) -> None:
    """Tries each model's first fit on every scale, and the rest of its grid on the scale that did best."""
    first_fits = {name: _first_fit(grid, entrants) for name, grid in entrants.grids.items()}
    first_round = [*also, *(setting for fit in first_fits.values() for setting in fit)]
    search.run(list(dict.fromkeys(first_round)))

    second_round = []
    for name, grid in entrants.grids.items():
        tried = search.tried(first_fits[name])
        scale = search.best(tried).scale if tried else grid[0].scale
        second_round += [setting for setting in grid if setting.scale == scale and setting not in first_fits[name]]
    search.run(second_round)


def _first_fit(grid: list[Setting], entrants: Entrants) -> list[Setting]:
    fixed = entrants.fit_key(grid[0]).parameters
    return [setting for setting in grid if entrants.fit_key(setting).parameters == fixed]


def _eligible(candidates: dict[str, Candidate], required: ScaleName | None) -> list[str]:
    """A study that insists on a scale keeps the models on other scales for comparison only."""
    on_required_scale = [name for name, candidate in candidates.items() if candidate.setting.scale == required]
    return on_required_scale or list(candidates)


def _blend_pool(
    search: Search, entrants: Entrants, eligible: list[str], leader: str, problem: Problem
) -> list[Setting]:
    """The best setting of each blending model's best fits."""
    most_fits = BLENDED_FITS_OF_A_SAMPLE if problem.is_sampled else BLENDED_FITS
    are_named = bool(problem.settings.names)
    pool: list[Setting] = []
    for name in eligible:
        entry = entrants.entries[name]
        # The leader always joins, so that a model that led by luck need not stand alone.
        is_invited = (name == leader or are_named) and not entry.is_simple_rule
        if entry.blends or is_invited:
            best_first = sorted(search.tried(entrants.grids[name]), key=search.loss)
            fits = grouped(best_first, key=entry.fit_key).values()
            pool += [fit[0] for fit in fits][:most_fits]
    return pool


def _beats(blended: Candidate, leader: Candidate, is_sampled: bool) -> bool:
    if smoothing_among(blended.recipe.settings) is not None:  # it was hedged against the leader's luck
        return len(blended.recipe.settings) > 1
    # A blend that only ties on a sample is still taken, since it may need its other members at full size.
    return blended.loss <= leader.loss if is_sampled else blended.loss < leader.loss


def _full_size_curves(search: Search, entrants: Entrants, recipe: Recipe, spares: list[Setting]) -> list[list[Setting]]:
    """The whole curve of each member, and of each spare setting that more rows may yet make useful."""
    hopeful = [setting for setting in spares if entrants.entries[setting.model].gains_from_rows]
    members = dict.fromkeys([*recipe.settings, *hopeful])
    curves = grouped(search.trials, key=entrants.fit_key)
    return [curves[entrants.fit_key(member)] for member in members]
