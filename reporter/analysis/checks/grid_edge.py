"""Was a model still improving where its grid ended?"""

from typing import Literal

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part
from reporter.analysis.results.tuning import Curve

# The last step of a grid must still gain this share for its edge to matter.
EDGE_GAIN = 0.02
# The rest of a blend makes up for a lighter member.
MAIN_WEIGHT = 0.5

Edge = Literal["lowest", "highest"]


class EdgeFacts(Part):
    model: str
    parameter: str
    value: float
    side: Edge


def find_edges(evidence: Evidence) -> list[Outcome[EdgeFacts]]:
    """Among the chosen model's main members, and the models whose alpha curve the report tabulates."""
    results = evidence.results
    main_members = [member.model for member in results.selected.members if member.weight >= MAIN_WEIGHT]
    watched = {*results.alpha_curves, *main_members}
    curves = [curve for curve in results.curves if curve.chosen and curve.model in watched and len(curve.values) > 1]
    if not curves:
        return [Outcome("not_applicable")]
    outcomes = []
    for curve in curves:
        tuned = evidence.selection.entrants.entries[curve.model].tuned
        can_go_no_lower = tuned and curve.best == tuned.lowest
        side = _improving_edge(curve)
        if side and not can_go_no_lower:
            facts = EdgeFacts(model=curve.model, parameter=curve.parameter, value=curve.best, side=side)
            outcomes.append(Outcome("caution", facts))
    return outcomes


def _improving_edge(curve: Curve) -> Edge | None:
    if curve.best == curve.values[0]:
        return "lowest" if _differs(curve.cv[0], inner=curve.cv[1]) else None
    if curve.best == curve.values[-1]:
        return "highest" if _differs(curve.cv[-1], inner=curve.cv[-2]) else None
    return None


def _differs(at_edge: float, inner: float) -> bool:
    return abs(at_edge - inner) > EDGE_GAIN * abs(inner)


CHECK = Check(code="grid_edge", audience="analyst", facts=EdgeFacts, run=find_edges)
