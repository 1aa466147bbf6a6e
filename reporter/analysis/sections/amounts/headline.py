"""The figures of page one."""

from reporter.analysis.results.errors import SignedErrors
from reporter.analysis.results.selected import Acceptable, EntityErrors, Headline, Without
from reporter.analysis.sections.amounts.signs import signs_on
from reporter.analysis.sections.amounts.tenths import compare_tenths
from reporter.analysis.sections.contest import Contest
from reporter.analysis.sections.verdict import judge
from reporter.analysis.uncertainty import score_interval
from reporter.models.selection import Selection


def describe_headline(
    *,
    selection: Selection,
    contest: Contest,
    signed: SignedErrors,
    entities: EntityErrors | None,
    without: Without | None,
) -> Headline:
    validation, evaluation, split = selection.validation, contest.evaluation, contest.split
    scoring, rows = validation.scoring, evaluation.headline
    scores = scoring.scores(rows.y, rows.predictions)
    clusters = split.clusters(rows.positions)
    bounds = {
        name: score_interval(scoring.defined[name], rows.y, rows.predictions, clusters, split.seed)
        for name in dict.fromkeys([scoring.primary.name, "mae", "rmse"])
    }
    tenths = compare_tenths(validation, evaluation, split)
    # Sorting the rows is no gain over a column that does so too.
    ranks_well = bool(tenths and tenths.differ) and not contest.rule.is_a_column
    weaker_column = None if contest.rule.is_a_column else contest.column
    signs = signs_on(signed, rows.source)
    assert rows.source != "train"
    return Headline(
        source=rows.source,
        rows=len(rows),
        units=split.units_among(rows.positions),
        scores=scores,
        bounds=bounds,
        baseline=contest.rule_scores(contest.constant, rows.source),
        benchmark=contest.describe(contest.rule),
        weaker_benchmark=contest.describe(weaker_column) if weaker_column else None,
        gain=contest.gain(rows.source),
        cv_gain=contest.gain("cv"),
        test_gain=contest.gain("test") if len(evaluation.test) else None,
        mae_gain=contest.gain(rows.source, "mae"),
        verdict="none" if selection.chose_simple_rule else judge(contest, ranks_well),
        tenths=tenths,
        entities=entities,
        without=without,
        relative_error=None if signs.total_ratio is None else (scores["mae"] or 0) / rows.y.mean(),
        within_tenth=signs.within["10"] if signs.within else None,
        acceptable=_acceptable(scoring.target.acceptable_error, bounds["mae"]),
    )


def _acceptable(limit: float | None, bounds: tuple[float, float]) -> Acceptable | None:
    if limit is None:
        return None
    low, high = bounds
    if high <= limit:
        return "met"
    return "missed" if low > limit else "borderline"
