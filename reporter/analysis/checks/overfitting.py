"""Has the model memorised its training rows?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part
from reporter.tasks.amounts.metrics import root_mean_squared_error

# A flexible model always does somewhat better on its own rows, and is none the worse for it. It has memorised them
# if, from training to validation, R² falls by this much and RMSE grows this many times.
MEMORISED_FALL, MEMORISED_RATIO = 0.01, 5.0


class OverfitFacts(Part):
    train: float
    cv: float


def compare_training_with_validation(evidence: Evidence) -> list[Outcome[OverfitFacts]]:
    evaluation = evidence.evaluation
    train = evidence.results.chosen.train["rmse"] or 0.0
    cv = float(root_mean_squared_error(evaluation.cv.y, evaluation.cv.predictions))
    fall_in_r2 = (cv**2 - train**2) / (evaluation.training_y.var() or 1)
    memorises = fall_in_r2 > MEMORISED_FALL and cv > MEMORISED_RATIO * train
    return [Outcome(caution_if(memorises), OverfitFacts(train=train, cv=cv))]


CHECK = Check(
    code="overfitting", audience="analyst", facts=OverfitFacts, run=compare_training_with_validation, task="amount"
)
