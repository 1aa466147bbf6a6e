"""What page one says of an amount."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.results.data import ColumnResult
from reporter.analysis.results.root import Results
from reporter.analysis.results.selected import Headline, Importance
from reporter.analysis.sections.verdict import NEGLIGIBLE_GAIN, WEAK_GAIN
from reporter.analysis.summary.checks import CheckLine, page_one_cautions
from reporter.analysis.summary.models import ModelNames
from reporter.analysis.summary.shared import Bar, Shortlist, make_bars, shortlist

MOST_CAUTIONS = 4
# Letters of the study's texts that fit on the page. A longer one is repeated in full under Data and setting.
LONGEST_TEXTS = {"title": 120, "setting": 300, "note": 700}
# The gain by the primary metric is stated too where it differs this much from the gain in the average miss.
DIFFERING_GAINS = 0.2
# R² from which the estimates follow the actual values closely, and fairly well.
CLOSE_R2, FAIR_R2 = 0.85, 0.6
# An input is shown from this share of all reliance on. The rest get a bar of their own from the second share on.
SMALLEST_RELIANCE, SMALLEST_REST = 0.03, 0.01
MOST_BARS = 5
# Up to this many are named in a sentence, if they have this share of the leader's reliance.
MOST_NAMED, SHARE_OF_LEADER = 3, 1 / 6

Judgement = Literal["better", "better_by_another_measure", "rule_won", "no_signal", "not_on_test_rows", "unreliable"]
Lens = Literal["plain", "squared", "relative", "cost", "own"]
"""How the primary metric weighs the misses, beside the plain average in which page one speaks."""
Tracking = Literal["hardly", "loosely", "fairly_well", "closely"]

_LENSES: dict[str, Lens] = {
    "mae": "plain",
    "rmse": "squared",
    "mse": "squared",
    "r2": "squared",
    "mape": "relative",
    "cost": "cost",
}


@dataclass(frozen=True, kw_only=True)
class PageOne:
    judgement: Judgement
    lens: Lens
    states_primary_gain: bool
    half_range: float
    tracking: Tracking
    chart_is_a_sample: bool
    named_inputs: list[ColumnResult]
    reliance: list[tuple[ColumnResult, Bar]]
    other_reliance: Bar | None
    cautions: Shortlist[CheckLine]
    states_scope: bool
    """Whether there is a model to use, and room to say on which rows."""
    longest: dict[str, int]


def summarise_page_one(results: Results, names: ModelNames) -> PageOne:
    headline = results.selected.headline
    lens = _LENSES.get(results.metrics.primary, "own")
    cautions = page_one_cautions(results)
    columns = {column.name: column for column in results.columns}
    importance = results.drivers.importance if headline.is_useful else []
    leaders = [one for one in importance if one.share >= SMALLEST_RELIANCE]
    named = [one for one in leaders[:MOST_NAMED] if one.share >= SHARE_OF_LEADER * leaders[0].share]
    bars, rest = _reliance_bars(importance, shown=min(len(leaders), MOST_BARS))
    return PageOne(
        judgement=_judgement(results, names.simple_rule),
        lens=lens,
        states_primary_gain=_states_primary_gain(headline, lens),
        half_range=results.selected.interval.mean_width / 2,
        tracking=_tracking(headline),
        chart_is_a_sample=len(results.residuals.observed) < headline.rows,
        named_inputs=[columns[one.column] for one in named],
        reliance=[(columns[bar.name], bar) for bar in bars],
        other_reliance=rest,
        cautions=shortlist(cautions, MOST_CAUTIONS),
        states_scope=headline.is_useful and len(cautions) < MOST_CAUTIONS,
        longest=LONGEST_TEXTS,
    )


def _judgement(results: Results, simple_rule: str) -> Judgement:
    headline = results.selected.headline
    if headline.is_useful:
        return "better" if headline.mae_gain > 0 else "better_by_another_measure"
    if results.selected.model == simple_rule:
        return "rule_won"
    if headline.cv_gain < WEAK_GAIN:
        return "no_signal"
    return "not_on_test_rows" if headline.gain < NEGLIGIBLE_GAIN else "unreliable"


def _states_primary_gain(headline: Headline, lens: Lens) -> bool:
    """Where the average miss alone would not show why the verdict is what it is."""
    if lens not in ("plain", "squared") or headline.mae_gain <= 0:
        return True
    return abs(headline.gain - headline.mae_gain) > DIFFERING_GAINS


def _tracking(headline: Headline) -> Tracking:
    if not headline.is_useful:
        return "hardly"
    r2 = headline.scores["r2"] or 0
    if r2 > CLOSE_R2:
        return "closely"
    return "fairly_well" if r2 > FAIR_R2 else "loosely"


def _reliance_bars(importance: list[Importance], shown: int) -> tuple[list[Bar], Bar | None]:
    """A bar for each of the first inputs, and one for all the others."""
    shares = [(one.column, one.share) for one in importance[:shown]]
    rest = sum(one.share for one in importance[shown:])
    if rest < SMALLEST_REST:
        return make_bars(shares), None
    *bars, rest_bar = make_bars([*shares, ("", rest)])
    return bars, rest_bar
