"""What page one may say of the model beside the strongest simple rule."""

from dataclasses import dataclass
from math import isclose
from typing import Literal

from reporter.analysis.checks import leak
from reporter.analysis.results.root import Results
from reporter.analysis.results.selected import Headline
from reporter.analysis.sections.verdict import WEAK_GAIN
from reporter.models.choice import NEGLIGIBLE_GAIN

# The gain by the primary metric is stated too where it differs this much from the gain in the average miss.
DIFFERING_GAINS = 0.2
# With fewer independent rows, or with more than this gain, finding no signal does not show that there is none.
FEWEST_UNITS_TO_DENY, LARGEST_GAIN_TO_DENY = 100, 0.05
SAME_ERROR = 0.03

Outcome = Literal["better", "better_by_another_measure", "only_sorts", "not_on_these_rows", "rule_won", "not_better"]
Reason = Literal["no_signal", "leak_removed", "too_few", "not_on_test_rows"]
"""Why no model is of use."""
Lens = Literal["plain", "squared", "relative", "cost", "own"]
"""How the primary metric weighs the misses, beside the plain average in which page one speaks."""

_LENSES: dict[str, Lens] = {
    "mae": "plain",
    "rmse": "squared",
    "mse": "squared",
    "r2": "squared",
    "mape": "relative",
    "cost": "cost",
}


@dataclass(frozen=True, kw_only=True)
class Judgement:
    outcome: Outcome
    reason: Reason | None
    lens: Lens
    states_primary_gain: bool
    states_tenths: bool
    explains_the_overlap: bool
    """Whether the model wins although the rule's miss lies within the interval of its own."""
    misses_more_on_average: bool
    benchmark_has_gaps: bool
    fails_on_latest_rows: bool
    new_entities_beat_the_rule: bool
    speaks_of_known_entities: bool
    """Whether nearly all of page one's rows are of entities that the model has seen."""


def summarise_judgement(results: Results, chose_a_rule: bool) -> Judgement:
    headline = results.selected.headline
    lens = _LENSES.get(results.metrics.primary, "own")
    sorts_well = bool(headline.tenths and headline.tenths.differ) and headline.rule_is_a_guess
    states_tenths = sorts_well and headline.verdict == "weak" and headline.plain_gain < WEAK_GAIN
    outcome = _outcome(headline, chose_a_rule, states_tenths)
    gains_on_test = headline.test_gain is None or headline.test_gain > NEGLIGIBLE_GAIN
    is_proven = outcome == "better" and headline.is_praised and headline.mae_gain_is_clear
    entities, miss = headline.entities, headline.scores["mae"] or 0
    return Judgement(
        outcome=outcome,
        reason=None if headline.is_useful else why_no_use(results),
        lens=lens,
        states_primary_gain=outcome in ("better", "better_by_another_measure") and _gains_differ(headline, lens),
        states_tenths=states_tenths,
        explains_the_overlap=is_proven and headline.rule_mae < headline.bounds.get("mae", (0, 0))[1],
        misses_more_on_average=headline.plain_gain < -NEGLIGIBLE_GAIN,
        benchmark_has_gaps=headline.benchmark is not None and headline.benchmark.rows < headline.rows,
        fails_on_latest_rows=results.split.method == "time" and not gains_on_test,
        new_entities_beat_the_rule=entities is not None and entities.new < headline.rule_mae,
        speaks_of_known_entities=entities is not None and isclose(entities.known, miss, rel_tol=SAME_ERROR),
    )


def _outcome(headline: Headline, chose_a_rule: bool, sorts_well: bool) -> Outcome:
    if not headline.is_useful:
        return "rule_won" if chose_a_rule else "not_better"
    if headline.gain <= NEGLIGIBLE_GAIN and headline.verdict == "unproven":
        return "not_on_these_rows"
    if headline.gain <= NEGLIGIBLE_GAIN and sorts_well:
        return "only_sorts"
    is_praised_for_another_measure = headline.is_praised and headline.plain_gain < WEAK_GAIN
    if headline.plain_gain <= 0 or (is_praised_for_another_measure and not headline.mae_gain_is_clear):
        return "better_by_another_measure"
    return "better"


def why_no_use(results: Results) -> Reason | None:
    headline = results.selected.headline
    if headline.cv_gain >= WEAK_GAIN and headline.gain <= NEGLIGIBLE_GAIN:
        return "not_on_test_rows"
    if not headline.rule_is_a_guess or headline.entities or results.series:
        return None
    if any(finding.code == leak.CHECK.code for finding in results.findings):
        return "leak_removed"
    if (headline.units or headline.rows) < FEWEST_UNITS_TO_DENY:
        return "too_few" if headline.source != "test" else None
    # Estimates can miss a later period by its level alone, and still tell its rows apart.
    has_some_signal = max(headline.gain, headline.cv_gain) > LARGEST_GAIN_TO_DENY or (
        headline.tenths and headline.tenths.differ
    )
    return None if has_some_signal else "no_signal"


def _gains_differ(headline: Headline, lens: Lens) -> bool:
    """Where the average miss alone would not show why the verdict is what it is."""
    if lens not in ("plain", "squared") or headline.plain_gain <= 0:
        return True
    only_one_is_weak = (headline.gain < WEAK_GAIN) != (headline.plain_gain < WEAK_GAIN)
    return only_one_is_weak or abs(headline.gain - headline.plain_gain) > DIFFERING_GAINS
