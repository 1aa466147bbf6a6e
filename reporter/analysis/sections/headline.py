"""The figures of page one that any task has."""

from reporter.analysis.results.selected import Headline
from reporter.analysis.sections.contest import Contest
from reporter.analysis.sections.verdict import judge


def contest_headline(contest: Contest, bounds: dict[str, tuple[float, float]], sorts_well: bool) -> Headline:
    rows = contest.evaluation.headline
    # Sorting the rows is no gain over a rule that does so too.
    ranks_well = sorts_well and contest.rule is contest.constant
    weaker_column = None if contest.rule.is_a_column else contest.column
    assert rows.source != "train"
    return Headline(
        source=rows.source,
        rows=len(rows),
        units=contest.split.units_among(rows.positions),
        scores=contest.scoring.scores(rows.y, rows.predictions),
        bounds=bounds,
        baseline=contest.rule_scores(contest.constant, rows.source),
        benchmark=contest.describe(contest.rule),
        weaker_benchmark=contest.describe(weaker_column) if weaker_column else None,
        upset=contest.describe(contest.upset) if contest.upset else None,
        gain=contest.gain(rows.source),
        cv_gain=contest.gain("cv"),
        test_gain=contest.gain("test") if len(contest.evaluation.test) else None,
        verdict="none" if contest.rule_was_chosen else judge(contest, ranks_well),
    )
