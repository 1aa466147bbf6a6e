"""The figures of page one, for classes."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.classes import Acting
from reporter.analysis.results.selected import EntityErrors, Headline, Tenths, Without
from reporter.analysis.sections.classes.calls import TENTH, Calls
from reporter.analysis.sections.classes.verdict import allowing_for_the_mix
from reporter.analysis.sections.contest import Contest
from reporter.analysis.sections.headline import contest_headline
from reporter.analysis.sections.own import Analysed
from reporter.analysis.sections.ranking import rise_together
from reporter.analysis.sections.without import predict_without
from reporter.analysis.uncertainty import bootstrap, score_interval
from reporter.margins import TAILS

# The top tenth must have this many times the odds of the bottom one, for the order to be worth acting on.
TELLING_ODDS = 2.0


def describe_headline(found: Analysed, calls: Calls, acting: Acting | None) -> Headline:
    selection, split, rows = found.selection, found.split, calls.scored
    task, scoring = selection.validation.task, selection.validation.scoring
    # Page one speaks of the chances, so they are what is judged, whichever metric chose the model.
    contest = Contest(selection, found.evaluation, found.rows, split, scoring.defined[task.plain_metric])
    clusters = split.clusters(rows.positions)
    bounded = (scoring.defined[name] for name in dict.fromkeys([scoring.primary.name, task.plain_metric]))
    bounds = {one.name: score_interval(one, rows.y, rows.predictions, clusters, split.seed) for one in bounded}
    tenths = _tenths(found, calls, acting) if acting else None
    headline = contest_headline(contest, bounds, sorts_well=bool(tenths and tenths.differ))
    own = {"tenths": tenths, "entities": _entities(found, calls), "without": _without(found, contest, calls)}
    headline = headline.model_copy(update=own)
    if selection.chose_simple_rule:
        return headline.model_copy(update={"scores": headline.baseline})
    return headline.model_copy(update={"verdict": allowing_for_the_mix(headline, found, calls)})


def hits_interval(calls: Calls, clusters: np.ndarray, seed: int) -> tuple[float, float]:
    """The wider of the bootstrap's and Jeffreys's, since resampling rows that were all right shows no doubt."""
    ((low, high),) = bootstrap(lambda rows: [calls.take(rows).hits], clusters, seed)
    rows = len(calls) * (1 if calls.decider.positive is None else TENTH)
    right = calls.hits * rows
    lowest, highest = betaincinv(right + 0.5, max(rows - right, 0) + 0.5, TAILS)
    return min(low, lowest, calls.hits), min(max(high, highest, calls.hits), 1)


def _tenths(found: Analysed, calls: Calls, acting: Acting) -> Tenths:
    top, bottom = acting.top_tenth, acting.bottom_tenth
    is_telling = top * (1 - bottom) > TELLING_ODDS * bottom * (1 - top)
    pairs = pd.DataFrame({"estimate": calls.stated, "y": calls.came_true})
    go_together = rise_together(pairs, found.selection.validation, found.evaluation, found.split)
    return Tenths(top=top, bottom=bottom, differ=go_together and is_telling)


def _entities(found: Analysed, calls: Calls) -> EntityErrors | None:
    """`None` unless new entities are clearly harder."""
    strangers, split = found.strangers, found.split
    known = calls.take(np.flatnonzero(split.is_of_a_known_entity[calls.scored.positions]))
    if not strangers or not strangers.are_harder or not len(known):
        return None
    new = replace(
        calls, scored=Scored("cv", strangers.positions, found.rows.y[strangers.positions], strangers.predictions)
    )
    return EntityErrors(
        columns=list(split.plan.settings.entity_columns),
        known=known.losses.mean(),
        new=new.losses.mean(),
        known_hits=known.hits,
        new_hits=new.hits,
    )


def _without(found: Analysed, contest: Contest, calls: Calls) -> Without | None:
    lacking = predict_without(found.screening.dominance, found.selection, contest, found.rows, found.threads)
    if lacking is None:
        return None
    others = replace(calls, scored=lacking.scored)
    return Without(
        columns=lacking.columns, log_loss=others.losses.mean(), hits=others.hits, is_a_guess=lacking.is_a_guess
    )
