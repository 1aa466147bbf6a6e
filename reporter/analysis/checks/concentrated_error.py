"""Do one or two rows cause much of the squared error?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part

LARGEST_SHARE = 0.25
# Among fewer rows, one or two always weigh heavily.
FEWEST_ROWS = 150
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
    if len(evidence.evaluation.cv) < FEWEST_ROWS:
        return [Outcome("not_applicable")]
    worst, second = evidence.results.residuals.worst_rows[:2]
    stands_alone = worst.share >= LARGEST_SHARE and second.share < ALONE * worst.share
    rows = [worst] if stands_alone else [worst, second]
    facts = ConcentrationFacts(count=len(rows), share=sum(row.share for row in rows), error=worst.error)
    return [Outcome(caution_if(facts.share >= LARGEST_SHARE), facts)]


CHECK = Check(
    code="concentrated_error",
    audience="users_of_the_model",
    facts=ConcentrationFacts,
    run=weigh_worst_rows,
    task="amount",
)
