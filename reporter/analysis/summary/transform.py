"""The target transform."""

from dataclasses import dataclass

from reporter.analysis.results.models import TargetTransform, TransformCase
from reporter.analysis.results.root import Results
from reporter.analysis.summary.shared import Extent, Standing, extent, standing

# A few rows explain a disagreement if they hold this share of the squared error that the log adds.
EXPLAINING_SHARE = 0.5


@dataclass(frozen=True)
class LogCase:
    case: TransformCase
    standings: dict[str, Standing]
    """Against the raw target, by metric."""


@dataclass(frozen=True, kw_only=True)
class TransformSummary:
    log_cases: list[LogCase]
    """At the raw model's alpha, and at the log model's own if that differs."""
    has_own_alpha: bool
    metrics_disagree: bool
    few_rows_explain_it: bool
    share_of_few_rows: float
    alpha_damps_them: bool
    test_metrics: list[str]
    log_wins_on_test: list[str]
    test_sweep: Extent


def summarise_transform(results: Results) -> TransformSummary | None:
    transform = results.target_transform
    if transform is None:
        return None
    raw, same, own = transform.raw, transform.log_same_alpha, transform.log_own_alpha
    cases = [same] if own.alpha == same.alpha else [same, own]
    share = sum(row.share for row in transform.rows)
    wins = _log_wins_on_test(transform, results)
    won = [name for name, log_wins in wins.items() if log_wins]
    return TransformSummary(
        log_cases=[_log_case(case, results.split.folds) for case in cases],
        has_own_alpha=own.alpha != same.alpha,
        metrics_disagree=bool(transform.favour_log and transform.favour_raw),
        few_rows_explain_it=share >= EXPLAINING_SHARE and "rmse" in transform.favour_raw,
        share_of_few_rows=share,
        alpha_damps_them=own.alpha > raw.alpha and results.metrics.primary in transform.favour_raw,
        test_metrics=list(wins),
        log_wins_on_test=won,
        test_sweep=extent(len(won), of=len(wins)),
    )


def _log_case(case: TransformCase, folds: int) -> LogCase:
    standings = {name: standing(lead, is_better=lead.mean > 0, folds=folds) for name, lead in case.against_raw.items()}
    return LogCase(case, standings)


def _log_wins_on_test(transform: TargetTransform, results: Results) -> dict[str, bool]:
    """At the same alpha, for each metric that both have."""
    wins = {}
    for name in transform.raw.cv:
        raw, log = transform.raw.test[name], transform.log_same_alpha.test[name]
        if raw is not None and log is not None:
            wins[name] = log > raw if results.metrics.all[name].higher_is_better else log < raw
    return wins
