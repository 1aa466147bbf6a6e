"""The figures of page one."""

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.results.errors import SignedErrors
from reporter.analysis.results.selected import Acceptable, Headline, Interval, Selected
from reporter.analysis.sections.amounts.residuals import mean_range_width, range_coverage
from reporter.analysis.sections.amounts.signs import signs_on
from reporter.analysis.sections.comparison import describe_members
from reporter.analysis.sections.verdict import contest_in_folds, contest_on_test, judge
from reporter.models.selection import Selection
from reporter.predict.ranges import LEVEL, Ranges
from reporter.split.partition import Split


def describe_selected(
    selection: Selection, evaluation: Evaluation, split: Split, ranges: Ranges, signed: SignedErrors
) -> Selected:
    test = evaluation.test
    ranged = test if len(test) else evaluation.cv
    return Selected(
        model=selection.chosen_name,
        test=selection.validation.scoring.scores(test.y, test.predictions),
        interval=Interval(
            level=LEVEL, coverage=range_coverage(ranged, ranges), mean_width=mean_range_width(ranged, ranges)
        ),
        members=describe_members(selection.final.ensemble.recipe, selection.entrants),
        headline=_headline(selection, evaluation, split, signed),
    )


def _headline(selection: Selection, evaluation: Evaluation, split: Split, signed: SignedErrors) -> Headline:
    scoring = selection.validation.scoring
    rows = evaluation.headline
    on_test = rows.source == "test"
    in_folds = contest_in_folds(selection)
    contest = contest_on_test(selection.validation, evaluation, split) if on_test else in_folds
    mae = contest.scores["mae"] or 0.0
    signs = signs_on(signed, rows.source)
    return Headline(
        source="test" if on_test else "cv",
        rows=len(rows),
        scores=contest.scores,
        bounds=contest.bounds,
        baseline=contest.rule_scores,
        gain=contest.gain,
        cv_gain=in_folds.gain,
        mae_gain=scoring.defined["mae"].gain(mae, contest.rule_scores["mae"] or 0),
        verdict="none" if selection.chose_simple_rule else judge(contest, in_folds),
        relative_error=None if signs.total_ratio is None else mae / rows.y.mean(),
        within_tenth=signs.within["10"] if signs.within else None,
        acceptable=_acceptable(scoring.target.acceptable_error, contest.bounds.get("mae", (mae, mae))),
    )


def _acceptable(limit: float | None, bounds: tuple[float, float]) -> Acceptable | None:
    if limit is None:
        return None
    low, high = bounds
    if high <= limit:
        return "met"
    return "missed" if low > limit else "borderline"
