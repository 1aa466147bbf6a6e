"""Which candidate is recommended: the best, unless a simpler one will do."""

from collections.abc import Mapping

from reporter.margins import fold_margin
from reporter.models.candidates import Candidate
from reporter.models.entry import ModelEntry
from reporter.models.validation import Validation
from reporter.study.schema import ModelSettings

# Tuning alone can remove this share of a rule's error, even on pure noise.
NEGLIGIBLE_GAIN = 0.02
# An erratic model is never clearly worse, so the best must also remove less than this share of its error.
TOLERATED_GAIN = 0.1


def choose(
    contenders: Mapping[str, Candidate],
    best: str,
    entries: Mapping[str, ModelEntry],
    validation: Validation,
    settings: ModelSettings,
) -> str:
    """`contenders` has the simplest first."""
    metric = validation.scoring.primary
    best_scores = contenders[best].cv[metric.name]
    for name, candidate in contenders.items():
        if name == best:
            break
        scores = candidate.cv[metric.name]
        gain = metric.gain(best_scores.mean(), scores.mean())
        if candidate.recipe.reads_the_benchmark and gain <= NEGLIGIBLE_GAIN:
            return name
        leads = metric.loss(scores) - metric.loss(best_scores)
        is_as_good = gain < TOLERATED_GAIN and leads.mean() <= fold_margin(leads)
        # A constant is no simple model: it would hide a signal that five folds are too few to prove.
        if settings.prefer == "simple" and is_as_good and not entries[name].is_simple_rule:
            return name
    return best
