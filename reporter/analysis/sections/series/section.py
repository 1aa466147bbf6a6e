"""Gathers what the report says of a series."""

import numpy as np
import pandas as pd

from reporter.analysis.results.series import SeriesResult
from reporter.analysis.sections.amounts.ranges import UnseenRanges
from reporter.analysis.sections.contest import Contest
from reporter.analysis.sections.series.labels import Labels
from reporter.analysis.sections.series.stretches import Stretches
from reporter.analysis.sections.series.timelines import Timelines
from reporter.predict.forecast import Forecast
from reporter.study.resolve import Resolved


def describe_series(resolved: Resolved, contest: Contest, ranges: UnseenRanges, forecast: Forecast) -> SeriesResult:
    series = forecast.series
    labels = Labels(series, resolved)
    table = pd.DataFrame(
        {
            "entity": labels.entity_of_row,
            "period": series.period_of_row(resolved.frame),
            "observed": resolved.target_values.to_numpy(),
        }
    )
    scored = _page_ones_rows(table, contest, ranges)
    scored["steps"] = scored.period - series.cut_offs(scored.period)
    stretches = Stretches(scored, labels)
    timelines = Timelines(
        pd.concat([table.drop(scored.index), scored, _coming_rows(table, forecast)], ignore_index=True), labels
    )
    first, last = labels.periods(table.period.agg(["min", "max"]).to_numpy())
    return SeriesResult(
        time=list(series.clock.dating.columns),
        entity_columns=list(series.keys),
        entities=labels.entities,
        unit=series.clock.unit,
        step=labels.step,
        periods=series.periods,
        first=first,
        last=last,
        cycle=labels.cycle,
        cut_offs=contest.split.units_among(contest.evaluation.headline.positions),
        known_in_advance=forecast.known_in_advance,
        timeline=timelines.of_the_table(),
        largest_entities=timelines.of_the_largest_entities(),
        by_horizon=stretches.by_horizon(),
        by_season=stretches.by_season(),
        by_cut_off=stretches.by_cut_off(),
        by_entity=stretches.by_entity(),
        entities_scored=scored.entity.nunique(),
        entities_ahead=stretches.entities_ahead_of_the_rule(),
    )


def _page_ones_rows(table: pd.DataFrame, contest: Contest, ranges: UnseenRanges) -> pd.DataFrame:
    evaluation = contest.evaluation
    headline, at = evaluation.headline, evaluation.headline.positions
    by_rule = contest.rule.predictions[contest.task.plain_metric][evaluation.among_unseen(headline.source)]
    if contest.rule_was_chosen:  # and as a guess it is the mean, where the fairest rival of a model is the median
        by_rule = headline.predictions
    return table.iloc[at].assign(
        predicted=headline.predictions,
        error=headline.errors,
        rule_error=by_rule - headline.y,
        lower=ranges.lower[at],
        upper=ranges.upper[at],
        width=ranges.widths[at],
        holds=np.nan if headline.source == "cv" else ranges.holds[at],
    )


def _coming_rows(table: pd.DataFrame, forecast: Forecast) -> pd.DataFrame | None:
    coming = forecast.coming
    if coming is None:
        return None
    periods = forecast.series.clock.periods(coming.labels).astype(int)
    return coming.predictions.rename(columns={"prediction": "predicted"}).assign(
        entity=table.entity.to_numpy()[coming.latest_rows], period=periods, steps=periods - table.period.max()
    )
