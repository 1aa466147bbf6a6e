"""The chosen model against the simple rules, on rows that neither has seen."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.results.part import Scores
from reporter.analysis.results.selected import CONSTANT, Benchmark
from reporter.analysis.uncertainty import resampled
from reporter.features.matrix import Aside, Rows
from reporter.margins import chance_of_zero, is_clearly_positive
from reporter.models.choice import NEGLIGIBLE_GAIN
from reporter.models.selection import Selection
from reporter.models.validation import Validation
from reporter.split.partition import Split
from reporter.tasks.metric import Metric
from reporter.tasks.scoring import finite

# A column that is filled in fewer of the folds' rows, or of page one's, cannot be judged.
FEWEST_ROWS = 2
# The study's column comes last, since only it can have gaps.
READY_RULES: tuple[Aside, ...] = ("last_season", "last_value", "benchmark")


@dataclass(frozen=True)
class Rule:
    name: str
    is_a_column: bool
    predictions: dict[str, np.ndarray]
    """For the unseen rows, by the metric that scores them."""
    applies: np.ndarray
    """A mask of the unseen rows for which it has an estimate. Only those are compared."""


class Contest:
    """Sets of rows go by their source: "cv", "test" or "pooled"."""

    def __init__(
        self, selection: Selection, evaluation: Evaluation, rows: Rows, split: Split, judged_by: Metric
    ) -> None:
        validation = selection.validation
        self.task = validation.task
        self.scoring = replace(validation.scoring, primary=judged_by)
        self.evaluation = evaluation
        self.split = split
        self.constant = _constant_rule(validation, evaluation)
        ready = {aside: rule for aside in READY_RULES if (rule := self._ready_rule(rows, aside))}
        self.of_the_past = [rule for rule in ready.values() if not rule.is_a_column]
        self.rule_was_chosen = selection.chose_simple_rule
        self.column = ready.get("benchmark")
        self.rule = reduce(self._stronger, ready.values(), self.constant)
        if selection.chose_simple_rule:
            recommended = selection.chosen.setting.learner.reads
            self.rule = ready.get(recommended, self.rule) if recommended else self.constant

    def rule_scores(self, rule: Rule, source: str) -> Scores:
        rows = self._rows(rule, source)
        y = self.evaluation.unseen.y[rows]
        return {
            name: None if self.scoring.why_undefined(name, y) else finite(metric(y, rule.predictions[name][..., rows]))
            for name, metric in self.scoring.defined.items()
        }

    def gain(self, source: str, metric_name: str | None = None) -> float:
        """The share of the strongest rule's error that the model removes. By default by the primary metric."""
        rows = self._rows(self.rule, source)
        return self._gain_on(rows, metric_name or self.scoring.primary.name) if len(rows) else 0.0

    def chance_of_no_gain(self) -> float:
        """On all the unseen rows: the share of the resamples in which the rule does as well."""
        rows = self._rows(self.rule, "pooled")
        clusters = self.split.clusters(self.evaluation.unseen.positions[rows])
        metric_name = self.scoring.primary.name
        gains = resampled(lambda drawn: [self._gain_on(rows[drawn], metric_name)], clusters, self.split.seed)
        chance = float(np.mean(~(gains > 0)))
        if not self.split.plan.series:
            return chance
        # A series has few stretches of time, which can all favour the model by luck.
        return max(chance, chance_of_zero(self._gain_on(rows, metric_name), np.nanstd(gains), len(np.unique(clusters))))

    @cached_property
    def upset(self) -> Rule | None:
        """A rule of a series that the folds passed over, and that misses least of all on page one's rows."""
        if not self.of_the_past:
            return None
        headline, plain = self.evaluation.headline, self.task.plain_metric

        def miss(rule: Rule) -> float:
            return self.rule_scores(rule, headline.source)[plain] or 0

        best = min(self.of_the_past, key=miss)
        to_beat = min(float(self.task.misses(headline.y, headline.predictions).mean()), miss(self.rule))
        return best if miss(best) < (1 - NEGLIGIBLE_GAIN) * to_beat else None

    def misses_clearly_less(self) -> bool:
        """On page one's rows and by the plain average, which may say less than the primary metric does."""
        rows = self._rows(self.rule, self.evaluation.headline.source)
        compared = self.evaluation.unseen.take(rows)
        by_rule = self.rule.predictions[self.task.plain_metric][..., rows]
        leads = self.task.misses(compared.y, by_rule) - self.task.misses(compared.y, compared.predictions)
        return is_clearly_positive(leads, self.split.clusters(compared.positions))

    def describe(self, rule: Rule) -> Benchmark:
        source = self.evaluation.headline.source
        compared = self.evaluation.unseen.take(self._rows(rule, source))
        scores = self.rule_scores(rule, source)
        return Benchmark(
            name=rule.name,
            is_a_column=rule.is_a_column,
            mae=scores.get("mae"),
            rmse=scores.get("rmse"),
            scores=scores,
            rows=len(compared),
            model_scores=self.scoring.scores(compared.y, compared.predictions),
        )

    def _rows(self, rule: Rule, source: str) -> np.ndarray:
        return np.flatnonzero(rule.applies & self.evaluation.among_unseen(source))

    def _gain_on(self, rows: np.ndarray, metric_name: str) -> float:
        metric, unseen = self.scoring.defined[metric_name], self.evaluation.unseen
        by_model = metric(unseen.y[rows], unseen.predictions[..., rows])
        by_rule = metric(unseen.y[rows], self.rule.predictions[metric_name][..., rows])
        return metric.gain(float(by_model), float(by_rule))

    def _ready_rule(self, rows: Rows, aside: Aside) -> Rule | None:
        if aside not in rows.asides:
            return None
        values = rows.aside(aside)[self.evaluation.unseen.positions]
        is_a_column = aside == "benchmark"
        name = next(one.column for one in rows.features if one.aside == aside) if is_a_column else aside
        rule = Rule(name, is_a_column, dict.fromkeys(self.scoring.defined, values), applies=~np.isnan(values))
        sources = ("cv", self.evaluation.headline.source)
        return rule if all(len(self._rows(rule, source)) >= FEWEST_ROWS for source in sources) else None

    def _stronger(self, rule: Rule, challenger: Rule) -> Rule:
        """The folds decide, on the rows that the challenger has."""
        primary, rows = self.scoring.primary, self._rows(challenger, "cv")
        both = np.array([one.predictions[primary.name][..., rows] for one in (rule, challenger)])
        loss, challengers_loss = primary.loss(primary(self.evaluation.unseen.y[rows], both))
        return challenger if challengers_loss <= loss else rule


def _constant_rule(validation: Validation, evaluation: Evaluation) -> Rule:
    """For each metric its own fair guess, learned as the model was: without the rows that it is scored on."""
    lessons = [(validation.rows.y[fold.train], len(fold.validation)) for fold in validation.folds]
    lessons.append((evaluation.training_y, len(evaluation.test)))
    predictions = {
        name: np.concatenate([validation.task.simple_rule(metric, y, rows) for y, rows in lessons], axis=-1)
        for name, metric in validation.scoring.defined.items()
    }
    return Rule(CONSTANT, is_a_column=False, predictions=predictions, applies=evaluation.among_unseen("pooled"))
