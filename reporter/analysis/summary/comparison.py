"""The model comparison."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.results.models import Difference, FoldScore, ModelResult
from reporter.analysis.results.root import Results
from reporter.analysis.summary.models import ModelNames, NamedSetting
from reporter.analysis.summary.shared import Standing, standing
from reporter.models.catalogue import RIDGE
from reporter.tasks.choose import TASKS

# A model whose folds spread this many times as widely as the chosen one's is too erratic to call.
ERRATIC_SPREAD = 3
# A training score flatters if its average miss is under this share of the validation one.
FLATTERING_SHARE = 0.5


@dataclass(frozen=True, kw_only=True)
class ModelLine:
    """Scores are by the primary metric."""

    label: str
    is_untuned: bool
    setting: NamedSetting | None
    members: int
    train: float | None
    cv: FoldScore
    is_hopeful: bool
    standing: Standing | Literal["chosen", "erratic"]


@dataclass(frozen=True, kw_only=True)
class RunnerUp:
    label: str
    lead: Difference
    """Of the chosen model."""
    scores_better: bool
    """It can, where the study insists on another scale, or where a simpler model or rule will do."""
    ignores_the_past: bool

    @property
    def ties(self) -> bool:
        return self.lead.low == self.lead.high == 0


@dataclass(frozen=True, kw_only=True)
class Flattery:
    """Average misses."""

    subject: str
    train: float
    cv: float


@dataclass(frozen=True, kw_only=True)
class ComparisonSummary:
    lines: list[ModelLine]
    """Best first, each followed by its untuned setting."""
    runner_up: RunnerUp | None
    lists_members: bool
    failed: list[ModelResult]
    rule_score: float
    log_factor: float | None
    """Of a textbook model in use, if it has one."""
    flattery: list[Flattery]
    texts_unseen_by_ridge: list[str]


def summarise_comparison(results: Results, names: ModelNames) -> ComparisonSummary:
    lines = []
    for name in results.comparison.ranking:
        model = results.models[name]
        lines.append(_line(model, results, names, is_untuned=False))
        if model.untuned and model.untuned.members != model.members:
            lines.append(_line(model.untuned, results, names, is_untuned=True))
    return ComparisonSummary(
        lines=lines,
        runner_up=_runner_up(results, names),
        lists_members=len(results.selected.members) > 1 or bool(results.split.reserve_rows),
        failed=[model for model in results.models.values() if model.status == "failed"],
        rule_score=results.models[names.simple_rule].cv[results.metrics.primary].mean or 0,
        log_factor=next((member.factor for member in results.selected.members if member.factor != 1), None),
        flattery=_flattery(results, names),
        texts_unseen_by_ridge=_texts_unseen_by_ridge(results),
    )


def _line(model: ModelResult, results: Results, names: ModelNames, is_untuned: bool) -> ModelLine:
    metric = results.metrics.primary
    return ModelLine(
        label=model.label,
        is_untuned=is_untuned,
        setting=names.setting(model.members[0]) if len(model.members) == 1 else None,
        members=len(model.members),
        train=model.train[metric],
        cv=model.cv[metric],
        is_hopeful=model.tuned,
        standing=_standing(model, results),
    )


def _standing(model: ModelResult, results: Results) -> Standing | Literal["chosen", "erratic"]:
    behind = model.behind_selected
    if behind is None:
        return "chosen"
    spread = model.cv[results.metrics.primary].std or 0
    chosen_spread = results.models[results.selected.model].cv[results.metrics.primary].std or 0
    if not behind.clear and behind.folds_won < results.split.folds and spread > ERRATIC_SPREAD * chosen_spread:
        return "erratic"
    return standing(behind, is_better=behind.mean < 0, folds=results.split.folds)


def _runner_up(results: Results, names: ModelNames) -> RunnerUp | None:
    name = results.comparison.runner_up
    if name is None:
        return None
    rival = results.models[name]
    assert rival.behind_selected is not None
    return RunnerUp(
        label=rival.label,
        lead=rival.behind_selected,
        scores_better=rival.behind_selected.mean < 0,
        ignores_the_past=name in names.entries and names.entries[name].learner.ignores_the_past,
    )


def _flattery(results: Results, names: ModelNames) -> list[Flattery]:
    metric = TASKS[results.target.kind].plain_metric
    examples = []
    for entry in names.entered:
        untuned = results.models[entry.name].untuned
        if untuned and entry.untuned_subject:
            train, cv = untuned.train[metric] or 0, untuned.cv[metric].mean or 0
            if train < FLATTERING_SHARE * cv:
                examples.append(Flattery(subject=entry.untuned_subject, train=train, cv=cv))
    return examples


def _texts_unseen_by_ridge(results: Results) -> list[str]:
    ridge_sees_text = any(group.role == "text" and group.features for group in results.feature_checks.groups)
    if RIDGE not in results.models or ridge_sees_text:
        return []
    return [column.name for column in results.columns if column.role == "text"]
