"""The error without the columns that nearly give the answer, for a reader who would not have them in time."""

from dataclasses import dataclass, replace

from reporter.analysis.evaluation import Scored
from reporter.analysis.sections.contest import Contest
from reporter.features.matrix import Rows
from reporter.models.choice import NEGLIGIBLE_GAIN
from reporter.models.refits import predict_folds
from reporter.models.selection import Selection
from reporter.screen.dominant import Dominance
from reporter.split.folds import Fold


@dataclass(frozen=True)
class Lacking:
    columns: list[str]
    scored: Scored
    """Page one's rows."""
    is_a_guess: bool


def predict_without(
    dominance: Dominance, selection: Selection, contest: Contest, rows: Rows, threads: int
) -> Lacking | None:
    """By the chosen recipe, or by the constant guess if that does as well."""
    columns = list(dominance.columns)
    if not columns or not selection.chosen.recipe.uses_inputs:
        return None
    if rows.are_a_series and dominance.tells_the_zeros:  # its past was read with them, and would give them away
        return None
    task, headline, split = selection.validation.task, contest.evaluation.headline, contest.split
    guess = contest.rule_scores(contest.constant, headline.source)
    remaining = rows.without(columns)
    if remaining.features[remaining.input_places]:
        folds = [] if headline.source == "test" else list(split.folds_in_the_table)
        if len(split.test):
            folds.append(Fold(train=split.tuning, validation=split.test))
        predictions = predict_folds(task, remaining, selection.chosen.recipe, folds, threads)
        primary = contest.scoring.primary
        if primary.gain(float(primary(headline.y, predictions)), guess[primary.name] or 0) > NEGLIGIBLE_GAIN:
            return Lacking(columns, replace(headline, predictions=predictions), is_a_guess=False)
    guessed = contest.constant.predictions[task.plain_metric][..., contest.evaluation.among_unseen(headline.source)]
    return Lacking(columns, replace(headline, predictions=guessed), is_a_guess=True)
