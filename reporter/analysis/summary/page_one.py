"""What page one says of an amount."""

from dataclasses import dataclass
from typing import Literal

from reporter.analysis.evaluation import FEWEST_TEST_UNITS
from reporter.analysis.results.data import ColumnResult
from reporter.analysis.results.root import Results
from reporter.analysis.results.selected import Headline, Importance
from reporter.analysis.summary.checks import CheckLine, page_one_cautions
from reporter.analysis.summary.drivers import clear_leaders
from reporter.analysis.summary.judgement import Judgement, summarise_judgement
from reporter.analysis.summary.models import ModelNames
from reporter.analysis.summary.shared import Bar, Shortlist, make_bars, shortlist

MOST_CAUTIONS = 4
# Letters of the study's texts that fit on the page. A longer one is repeated in full under Data and setting.
LONGEST_TEXTS = {"title": 120, "setting": 300, "note": 700}
# R² from which the estimates follow the actual values closely, fairly well, and loosely.
CLOSE_R2, FAIR_R2, LOOSE_R2 = 0.85, 0.6, 0.1
# A few very large values can give a high R² alone, so "closely" also needs this share of the estimates within 10%.
FEW_WITHIN_A_TENTH = 0.25
# An input is shown from this share of all reliance on. The rest get a bar of their own from the second share on.
SMALLEST_RELIANCE, SMALLEST_REST = 0.03, 0.01
MOST_BARS = 5
# Up to this many are named in a sentence, if they have this share of the leader's reliance.
MOST_NAMED, SHARE_OF_LEADER = 3, 1 / 6
# A guess that is off by less than this share of the mean is nearly always within 10% too.
EASY_TARGET = 0.05

Tracking = Literal["hardly", "loosely", "fairly_well", "closely"]


@dataclass(frozen=True)
class Driver:
    column: ColumnResult
    alike: list[ColumnResult]


@dataclass(frozen=True, kw_only=True)
class PageOne:
    judgement: Judgement
    has_estimates: bool
    """Whether anything is recommended: a model, the study's benchmark, or a series' simple rule."""
    states_coverage: bool
    states_within_tenth: bool
    tracking: Tracking
    chart_is_a_sample: bool
    named_inputs: list[Driver]
    reliance: list[tuple[Driver, Bar]]
    other_reliance: Bar | None
    cautions: Shortlist[CheckLine]
    states_scope: bool
    """Whether there is a model to use, and room to say on which rows."""
    longest: dict[str, int]


def summarise_page_one(results: Results, names: ModelNames) -> PageOne:
    headline = results.selected.headline
    cautions = page_one_cautions(results)
    columns = {column.name: column for column in results.columns}
    importance = results.drivers.importance if headline.is_useful else []
    leaders = [one for one in clear_leaders(importance) if one.share >= SMALLEST_RELIANCE][:MOST_BARS]
    drivers = [Driver(columns[one.column], [columns[name] for name in one.together_with]) for one in leaders]
    named = sum(one.share >= SHARE_OF_LEADER * leaders[0].share for one in leaders[:MOST_NAMED])
    bars, rest = _reliance_bars(importance, leaders)
    return PageOne(
        judgement=summarise_judgement(results, names.chose_a_rule),
        has_estimates=headline.is_useful or not headline.rule_is_a_guess or bool(results.series),
        states_coverage=results.split.test_rows >= FEWEST_TEST_UNITS,
        states_within_tenth=_a_tenth_is_a_feat(headline),
        tracking=_tracking(headline),
        chart_is_a_sample=len(results.residuals.observed) < headline.rows,
        named_inputs=drivers[:named],
        reliance=list(zip(drivers, bars, strict=True)),
        other_reliance=rest,
        cautions=shortlist(cautions, MOST_CAUTIONS),
        states_scope=headline.is_useful and not results.series and len(cautions) < MOST_CAUTIONS,
        longest=LONGEST_TEXTS,
    )


def _a_tenth_is_a_feat(headline: Headline) -> bool:
    miss = headline.scores["mae"]
    if headline.within_tenth is None or not headline.relative_error or not miss:
        return False
    return headline.relative_error * headline.rule_mae / miss > EASY_TARGET


def _tracking(headline: Headline) -> Tracking:
    r2 = headline.scores["r2"] or 0
    mostly_far_off = headline.within_tenth is not None and headline.within_tenth < FEW_WITHIN_A_TENTH
    if r2 > CLOSE_R2 and not mostly_far_off:
        return "closely"
    if r2 > FAIR_R2:
        return "fairly_well"
    # One wild row, or a shift in level, can spoil R² for estimates that plainly rise with the actual values.
    rise_together = headline.is_praised or (headline.tenths and headline.tenths.differ)
    return "loosely" if r2 > LOOSE_R2 or rise_together else "hardly"


def _reliance_bars(importance: list[Importance], leaders: list[Importance]) -> tuple[list[Bar], Bar | None]:
    """A bar for each of the leaders, and one for all the others."""
    shares = [(one.column, one.share) for one in leaders]
    rest = sum(one.share for one in importance if one not in leaders)
    if rest < SMALLEST_REST:
        return make_bars(shares), None
    *bars, rest_bar = make_bars([*shares, ("", rest)])
    return bars, rest_bar
