"""Whether the model beats the strongest simple rule, by all the unseen rows, and by how much, by page one's."""

from reporter.analysis.results.selected import Verdict
from reporter.analysis.sections.contest import Contest
from reporter.models.choice import NEGLIGIBLE_GAIN

# Shares of the rule's error that the model removes.
WEAK_GAIN, STRONG_GAIN = 0.15, 0.5
# Chances that the rule is as good. The model was picked as the best of many, so proof takes more than the usual 2.5%.
PROVEN, LIKELY = 0.005, 0.025


def judge(contest: Contest, ranks_well: bool) -> Verdict:
    evaluation = contest.evaluation
    gain = contest.gain(evaluation.headline.source)
    gain_on_all = contest.gain("pooled")
    chance = contest.chance_of_no_gain() if gain_on_all > NEGLIGIBLE_GAIN else 1.0
    if _fails_on_the_latest_rows(contest):
        return "unproven" if chance <= PROVEN and gain > NEGLIGIBLE_GAIN else "none"
    if contest.upset:
        return "none"
    if chance <= PROVEN and gain > NEGLIGIBLE_GAIN:
        return _strength(gain)
    if ranks_well and gain < WEAK_GAIN:
        return "weak"
    looks_good = min(gain, gain_on_all) >= WEAK_GAIN
    return "unproven" if chance <= LIKELY or looks_good else "none"


def _fails_on_the_latest_rows(contest: Contest) -> bool:
    """Earlier successes do not make up for that."""
    looks_forward = contest.split.plan.settings.method == "time" and len(contest.evaluation.test) > 0
    return looks_forward and contest.gain("test") <= NEGLIGIBLE_GAIN


def _strength(gain: float) -> Verdict:
    if gain < WEAK_GAIN:
        return "weak"
    return "moderate" if gain < STRONG_GAIN else "strong"
