"""The metrics, each model's scores, and their order."""

import numpy as np

from reporter.analysis.evaluation import Evaluation, Scored
from reporter.analysis.results.models import Comparison, FoldScore, Member, MetricInfo, Metrics, ModelResult, WorstFold
from reporter.analysis.results.part import Scores
from reporter.analysis.results.selected import Headline, Interval, Selected
from reporter.analysis.sections.own import OwnSections
from reporter.analysis.uncertainty import paired_difference
from reporter.models.catalogue import BLEND, BLEND_LABEL
from reporter.models.entrants import Entrants
from reporter.models.selection import Candidate, Selection
from reporter.models.setting import Recipe
from reporter.models.validation import Validation
from reporter.tasks.scoring import Scoring, finite
from reporter.tasks.task import Limits, Task

ADJUSTED_R2 = "adjusted_r2"
WORST_FOLD_ROWS = 3


def describe_metrics(task: Task, scoring: Scoring, test_y: np.ndarray) -> Metrics:
    every = {
        name: MetricInfo(
            label=metric.label,
            question=metric.question,
            unit=metric.unit,
            higher_is_better=metric.higher_is_better,
            undefined=scoring.why_undefined(name, test_y),
        )
        for name, metric in scoring.metrics.items()
    }
    return Metrics(primary=scoring.primary.name, stated=scoring.primary.name != task.default_metric, all=every)


def describe_members(recipe: Recipe, entrants: Entrants) -> list[Member]:
    """The heaviest first."""
    members = [
        Member(
            model=one.setting.model,
            label=entrants.entries[one.setting.model].label,
            scale=one.setting.scale,
            parameters=dict(one.setting.parameters),
            weight=one.weight,
            factor=one.factor,
        )
        for one in recipe.ingredients
    ]
    return sorted(members, key=lambda member: -member.weight)


def describe_models(selection: Selection, evaluation: Evaluation, linear_rank: int | None) -> dict[str, ModelResult]:
    describer = _ModelDescriber(selection, evaluation, linear_rank)
    fitted = {name: describer.at_its_best(name) for name in selection.candidates}
    failed = {
        name: ModelResult(label=selection.entrants.entries[name].label, status="failed", failure=failure)
        for name, failure in selection.failed.items()
    }
    return fitted | failed


def describe_selected(
    selection: Selection, evaluation: Evaluation, compared: ModelResult, interval: Interval | None, headline: Headline
) -> Selected:
    """`compared` is the chosen model as the comparison has it."""
    validation, test = selection.validation, evaluation.test
    scores = {
        "train": compared.train | validation.scoring.scores(evaluation.train.y, evaluation.train.predictions),
        "cv": _fold_scores(selection.chosen, validation.scoring),
        "test": validation.scoring.scores(test.y, test.predictions),
    }
    in_use = compared.model_copy(update=scores)
    limits = validation.task.limits(evaluation.training_y) if interval else Limits()
    return Selected(
        model=selection.chosen_name,
        test=in_use.test,
        interval=interval,
        members=describe_members(selection.final.ensemble.recipe, selection.entrants),
        in_use=None if in_use == compared else in_use,
        lowest=finite(limits.low),
        highest=finite(limits.high),
        headline=headline,
    )


def compare_models(selection: Selection, worst_fold: WorstFold) -> Comparison:
    candidates = selection.candidates
    ranking = sorted(candidates, key=lambda name: candidates[name].loss)
    # A blend of one member is that member, and no rival to it.
    rivals = (name for name in ranking if candidates[name].recipe.settings != selection.chosen.recipe.settings)
    return Comparison(ranking=ranking, skipped=selection.skipped, runner_up=next(rivals, None), worst_fold=worst_fold)


def describe_worst_fold(cv: Scored, validation: Validation, own: OwnSections) -> WorstFold:
    metric = validation.scoring.primary
    scores = validation.fold_scores(cv.predictions)[metric.name]
    worst = int(metric.loss(scores).argmax())
    fold = cv.take(validation.slices[worst])
    largest_miss = validation.task.misses(fold.y, fold.predictions).argmax()
    rest = fold.take(np.arange(len(fold)) != largest_miss)
    return WorstFold(
        number=worst + 1,
        score=scores[worst],
        other_folds=np.delete(scores, worst).mean(),
        rows=list(own.largest_misses(fold, WORST_FOLD_ROWS)),
        without_first_row=finite(metric(rest.y, rest.predictions)) if len(rest) > 1 else None,
    )


class _ModelDescriber:
    def __init__(self, selection: Selection, evaluation: Evaluation, linear_rank: int | None) -> None:
        self.selection = selection
        self.evaluation = evaluation
        self.scoring = selection.validation.scoring
        self.linear_rank = linear_rank

    def at_its_best(self, name: str) -> ModelResult:
        selection = self.selection
        result = self._describe(name, selection.candidates[name], is_chosen=name == selection.chosen_name)
        was_tuned = name == BLEND or len(selection.entrants.grids[name]) > 1
        untuned = self._describe(name, selection.untuned[name], is_chosen=False) if name in selection.untuned else None
        return result.model_copy(update={"tuned": was_tuned, "untuned": untuned})

    def _describe(self, name: str, candidate: Candidate, is_chosen: bool) -> ModelResult:
        entrants, primary = self.selection.entrants, self.scoring.primary
        has_a_full_size_fit = is_chosen and self.selection.final.is_refitted
        test = self.evaluation.test if has_a_full_size_fit else self.evaluation.recipes_on_test[candidate.recipe]
        chosen = self.selection.candidates[self.selection.chosen_name]
        behind = None if is_chosen else paired_difference(chosen.cv[primary.name], candidate.cv[primary.name], primary)
        return ModelResult(
            label=BLEND_LABEL if name == BLEND else entrants.entries[name].label,
            members=describe_members(candidate.recipe, entrants),
            train=self._training_scores(name, candidate.recipe),
            cv=_fold_scores(candidate, self.scoring),
            test=self.scoring.scores(test.y, test.predictions),
            behind_selected=behind,
        )

    def _training_scores(self, name: str, recipe: Recipe) -> Scores:
        train = self.evaluation.recipes_on_train[recipe]
        scores = self.scoring.scores(train.y, train.predictions)
        if name != BLEND and self.selection.entrants.entries[name].has_adjusted_score:
            scores[ADJUSTED_R2] = _adjusted_r2(scores["r2"], len(train), self.linear_rank)
        return scores


def _fold_scores(candidate: Candidate, scoring: Scoring) -> dict[str, FoldScore]:
    defined = {
        name: FoldScore(mean=finite(folds.mean()), std=finite(folds.std()), folds=folds.tolist())
        for name, folds in candidate.cv.items()
    }
    return defined | dict.fromkeys(scoring.undefined, FoldScore(mean=None, std=None, folds=[]))


def _adjusted_r2(r2: float | None, rows: int, rank: int | None) -> float | None:
    """1 − (1 − R²)(n − 1) / (n − p − 1), for n rows and p independent features."""
    if r2 is None or rank is None or rows <= rank + 1:
        return None
    return 1 - (1 - r2) * (rows - 1) / (rows - rank - 1)
