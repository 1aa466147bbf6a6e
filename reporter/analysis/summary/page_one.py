"""What page one says of any target: what drives the model, and when to take care."""

from dataclasses import dataclass

from reporter.analysis.results.root import Results
from reporter.analysis.results.selected import Importance
from reporter.analysis.summary.checks import CheckLine, page_one_cautions
from reporter.analysis.summary.drivers import clear_leaders
from reporter.analysis.summary.shared import Bar, Shortlist, make_bars, shortlist

MOST_CAUTIONS = 4
# Letters of the study's texts that fit on the page. A longer one is repeated in full under Data and setting.
LONGEST_TEXTS = {"title": 120, "setting": 300, "note": 700}
# An input is shown from this share of all reliance on. The rest get a bar of their own from the second share on.
SMALLEST_RELIANCE, SMALLEST_REST = 0.03, 0.01
MOST_BARS = 5
# Up to this many are named in a sentence, if they have this share of the leader's reliance.
MOST_NAMED, SHARE_OF_LEADER = 3, 1 / 6


@dataclass(frozen=True)
class Driver:
    column: str
    alike: list[str]


@dataclass(frozen=True, kw_only=True)
class PageOne:
    named_inputs: list[Driver]
    reliance: list[tuple[Driver, Bar]]
    other_reliance: Bar | None
    cautions: Shortlist[CheckLine]
    states_scope: bool
    """Whether there is a model to use, and room to say on which rows."""
    longest: dict[str, int]


def summarise_page_one(results: Results) -> PageOne:
    headline = results.selected.headline
    cautions = page_one_cautions(results)
    importance = results.drivers.importance if headline.is_useful else []
    leaders = [one for one in clear_leaders(importance) if one.share >= SMALLEST_RELIANCE][:MOST_BARS]
    drivers = [Driver(one.column, one.together_with) for one in leaders]
    named = sum(one.share >= SHARE_OF_LEADER * leaders[0].share for one in leaders[:MOST_NAMED])
    bars, rest = _reliance_bars(importance, leaders)
    return PageOne(
        named_inputs=drivers[:named],
        reliance=list(zip(drivers, bars, strict=True)),
        other_reliance=rest,
        cautions=shortlist(cautions, MOST_CAUTIONS),
        states_scope=headline.is_useful and not results.series and len(cautions) < MOST_CAUTIONS,
        longest=LONGEST_TEXTS,
    )


def _reliance_bars(importance: list[Importance], leaders: list[Importance]) -> tuple[list[Bar], Bar | None]:
    """A bar for each of the leaders, and one for all the others."""
    shares = [(one.column, one.share) for one in leaders]
    rest = sum(one.share for one in importance if one not in leaders)
    if rest < SMALLEST_REST:
        return make_bars(shares), None
    *bars, rest_bar = make_bars([*shares, ("", rest)])
    return bars, rest_bar
