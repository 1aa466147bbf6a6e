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
# To ignore a series' past, a model must remove this share of the others' error, and lose no fold by much.
GAIN_WITHOUT_THE_PAST = 0.05


def without_lucky_outsiders(names: list[str], candidates: Mapping[str, Candidate], validation: Validation) -> list[str]:
    """A model that ignores the past can win a few calm folds, and then misses the next shift in level."""
    outsiders = [name for name in names if candidates[name].setting.learner.ignores_the_past]
    others = [name for name in names if name not in outsiders]
    if not outsiders or not others:
        return names
    metric = validation.scoring.primary
    best_outsider, best_other = (
        min((candidates[name] for name in group), key=lambda one: one.loss).cv[metric.name]
        for group in (outsiders, others)
    )
    loses_no_fold = min(map(metric.gain, best_outsider, best_other)) >= -NEGLIGIBLE_GAIN
    gain = metric.gain(best_outsider.mean(), best_other.mean())
    return names if loses_no_fold and gain >= GAIN_WITHOUT_THE_PAST else others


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
    rule = _rule_to_keep(contenders, best, entries, validation)
    if rule:
        return rule
    for name, candidate in contenders.items():
        if name == best:
            break
        scores = candidate.cv[metric.name]
        gain = metric.gain(best_scores.mean(), scores.mean())
        leads = metric.loss(scores) - metric.loss(best_scores)
        is_as_good = gain < TOLERATED_GAIN and leads.mean() <= fold_margin(leads)
        # A constant is no simple model: it would hide a signal that five folds are too few to prove.
        if settings.prefer == "simple" and is_as_good and not entries[name].is_simple_rule:
            return name
    return best


def _rule_to_keep(
    contenders: Mapping[str, Candidate], best: str, entries: Mapping[str, ModelEntry], validation: Validation
) -> str | None:
    """The study's benchmark, or any simple rule of a series, if the best model hardly beats it."""
    rules = [name for name in contenders if name in entries and entries[name].is_simple_rule]
    usable = [name for name in rules if entries[name].learner.reads or validation.rows.are_a_series]
    if best in rules or not usable:
        return None
    rule = min(usable, key=lambda name: contenders[name].loss)
    metric = validation.scoring.primary
    best_score, rules_score = (contenders[name].cv[metric.name].mean() for name in (best, rule))
    return rule if metric.gain(best_score, rules_score) <= NEGLIGIBLE_GAIN else None
