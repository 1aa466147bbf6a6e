"""Do one or two rows cause much of the squared error?"""

import numpy as np

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part

LARGEST_SHARE = 0.25
# Among few rows, one or two always weigh heavily. They must also weigh as much as this many average rows.
LARGEST_WEIGHT, FEWEST_ROWS = 30, 40
# The worst row stands alone if the next weighs less than this share of it.
ALONE = 0.5


class ConcentrationFacts(Part):
    count: int
    share: float
    error: float
    """Of the worst row."""

    @property
    def miss(self) -> float:
        return abs(self.error)

    @property
    def is_too_high(self) -> bool:
        return self.error > 0


def weigh_worst_rows(evidence: Evidence) -> list[Outcome[ConcentrationFacts]]:
    errors = evidence.evaluation.unseen.errors
    if len(errors) < FEWEST_ROWS:
        return [Outcome("not_applicable")]
    worst, second = errors[np.argsort(-np.abs(errors))[:2]]
    total = max(errors @ errors, len(errors) * evidence.evaluation.rounding**2) or 1
    shares = [worst**2 / total, second**2 / total]
    limit = max(LARGEST_SHARE, LARGEST_WEIGHT / len(errors))
    stands_alone = shares[0] >= limit and shares[1] < ALONE * shares[0]
    count = 1 if stands_alone else 2
    facts = ConcentrationFacts(count=count, share=sum(shares[:count]), error=worst)
    return [Outcome(caution_if(facts.share >= limit), facts)]


CHECK = Check(
    code="concentrated_error",
    audience="users_of_the_model",
    facts=ConcentrationFacts,
    run=weigh_worst_rows,
    task="amount",
)
