"""Each model's scores, their order, and the worst fold."""

import numpy as np

from reporter.analysis import results
from reporter.analysis.run import Run, Scored, finite
from reporter.analysis.uncertainty import paired_difference
from reporter.models.catalogue import BLEND, BLEND_LABEL, MODELS
from reporter.models.fitting import Recipe
from reporter.models.metrics import METRICS
from reporter.models.selection import Candidate

WORST_FOLD_ROWS = 3


def describe_metrics(run: Run) -> results.Metrics:
    scoring, test_y = run.scoring, run.test.y
    every = {metric.name: metric for metric in METRICS} | scoring.defined
    return results.Metrics(
        primary=scoring.primary.name,
        stated=scoring.primary.name != "rmse",
        all={
            name: results.MetricInfo(
                label=metric.label,
                question=metric.question,
                unit=metric.unit,
                higher_is_better=metric.higher_is_better,
                undefined=scoring.undefined.get(name) or (metric.undefined(test_y, True) if len(test_y) else None),
            )
            for name, metric in every.items()
        },
    )


def members_of(recipe: Recipe) -> list[results.Member]:
    return [
        results.Member(
            model=s.model, label=MODELS[s.model].label, scale=s.scale, parameters=dict(s.parameters), weight=weight
        )
        for s, weight in sorted(recipe, key=lambda pair: -pair[1])
    ]


def _describe(run: Run, name: str, candidate: Candidate, features: int, tuned: bool) -> results.Model:
    train = run.scores(run.in_sample(candidate.recipe))
    rows, r2 = len(run.split.tuning), train["r2"]
    if name in ("linear", "ridge"):
        train["adjusted_r2"] = (
            None if r2 is None or rows <= features + 1 else 1 - (1 - r2) * (rows - 1) / (rows - features - 1)
        )
    undefined = dict.fromkeys(run.scoring.undefined, results.FoldScore(mean=None, std=None, folds=[]))
    chosen, metric = run.selection.candidates[run.selection.chosen], run.scoring.primary
    return results.Model(
        label=BLEND_LABEL if name == BLEND else MODELS[name].label,
        members=members_of(candidate.recipe),
        tuned=tuned,
        train=train,
        cv={
            key: results.FoldScore(mean=finite(folds.mean()), std=finite(folds.std()), folds=folds.tolist())
            for key, folds in candidate.cv.items()
        }
        | undefined,
        test=run.scores(run.test if candidate is chosen else run.on_test(candidate.recipe)),
        behind_selected=None
        if candidate is chosen
        else paired_difference(chosen.cv[metric.name], candidate.cv[metric.name], metric),
    )


def describe_models(run: Run, features: int) -> dict[str, results.Model]:
    selection, models = run.selection, {}
    for name, candidate in selection.candidates.items():
        model = _describe(run, name, candidate, features, tuned=name == BLEND or len(selection.grids[name]) > 1)
        plain = selection.untuned.get(name)
        models[name] = model.model_copy(
            update={"untuned": plain and _describe(run, name, plain, features, tuned=False)}
        )
    failed = selection.failed.items()
    return models | {
        name: results.Model(label=MODELS[name].label, status="failed", failure=why) for name, why in failed
    }


def _worst_fold(run: Run, inputs: list[str]) -> results.WorstFold:
    selection, metric = run.selection, run.scoring.primary
    scores = selection.candidates[selection.chosen].cv[metric.name]
    number = int(metric.loss(scores).argmax())
    fold = selection.search.slices[number]
    scored = Scored(run.cv.positions[fold], run.cv.y[fold], run.cv.predictions[fold])
    others = np.arange(len(scored.y)) != np.abs(scored.errors).argmax()
    return results.WorstFold(
        number=number + 1,
        score=scores[number],
        other_folds=np.delete(scores, number).mean(),
        rows=run.row_errors(scored, scored.errors**2, WORST_FOLD_ROWS, inputs),
        without_first_row=finite(metric(scored.y[others], scored.predictions[others])) if others.sum() > 1 else None,
    )


def compare_models(run: Run, inputs: list[str]) -> results.Comparison:
    selection = run.selection
    recipe = selection.candidates[selection.chosen].recipe
    # A blend of one member is that member, and no rival to it.
    rivals = (name for name in selection.ranking if selection.candidates[name].recipe != recipe)
    return results.Comparison(
        ranking=selection.ranking,
        skipped=selection.skipped,
        runner_up=next(rivals, None),
        worst_fold=_worst_fold(run, inputs),
    )
