"""Do the test rows have another mix of classes than the rows that the model learned from?"""

import numpy as np

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.data import ClassTarget
from reporter.analysis.results.part import Part

# A class's share has moved if its odds changed by this factor, and the share by so many standard errors.
LEAST_FACTOR, LUCKY_ERRORS = 1.5, 3


class MixFacts(Part):
    """Of the class that moved most clearly."""

    name: str
    before: float
    after: float


def compare_mixes(evidence: Evidence) -> list[Outcome[MixFacts]]:
    target, split = evidence.results.target, evidence.split
    assert isinstance(target, ClassTarget)
    if not len(split.test) or not split.mixes_may_differ:
        return [Outcome("not_applicable")]
    names = [target.positive] if target.positive else list(target.rows)
    before, after, overall = (
        np.array([rows[name] for name in names]) / sum(rows.values())
        for rows in (target.training_rows, target.test_rows, target.rows)
    )
    standard_errors = np.sqrt(overall * (1 - overall) * (1 / len(split.train) + 1 / len(split.test)))
    clearness = np.abs(after - before) / standard_errors
    most = int(clearness.argmax())
    fewer, more = sorted([after[most] * (1 - before[most]), before[most] * (1 - after[most])])
    has_moved = clearness[most] > LUCKY_ERRORS and more > LEAST_FACTOR * fewer
    return [Outcome(caution_if(has_moved), MixFacts(name=names[most], before=before[most], after=after[most]))]


CHECK = Check(code="class_mix", audience="everyone", facts=MixFacts, run=compare_mixes, task="classes")
