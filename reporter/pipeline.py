"""Calls the stages in turn: table, study, split, screen, models, analysis."""

import json
from pathlib import Path

from reporter import __version__
from reporter.analysis.assemble import assemble
from reporter.analysis.changes import Previous
from reporter.analysis.results import Results
from reporter.analysis.run import Run
from reporter.archive.entries import TEST_ERRORS, identity_of, previous_entry, read_entries
from reporter.decide import Decisions
from reporter.features.encoder import Encoder
from reporter.models.fitting import Rows
from reporter.models.metrics import Metric, choose_metrics
from reporter.models.selection import select
from reporter.study.file import settings_of
from reporter.workers import Workers


def fit_models(decisions: Decisions, workers: Workers, custom: Metric | None = None) -> Run:
    resolved, split = decisions.resolved, decisions.split
    frame, study = resolved.table.frame, resolved.study
    scoring = choose_metrics(study, resolved.target_values.to_numpy()[split.train], custom)
    encoder = Encoder(frame.iloc[split.train], study, resolved.table.spellings)
    rows = Rows(encoder.encode(frame), resolved.target_values.to_numpy(), encoder.features)
    workers.progress(f"Comparing models on {len(split.tuning):,} training rows in {len(split.folds)} folds")
    selection = select(rows, split, study, scoring, workers)
    return Run(resolved, split, decisions.screening, rows, scoring, selection, workers.jobs)


def read_previous(archive: Path, decisions: Decisions) -> Previous | None:
    identity = identity_of(decisions.resolved.table.version, settings_of(decisions.resolved.study), __version__)
    if not (entry := previous_entry(read_entries(archive), identity)):
        return None
    results, errors = (json.loads((entry.folder / name).read_bytes()) for name in ("results.json", TEST_ERRORS))
    return Previous(entry.folder.name, results, errors)


def analyse(
    decisions: Decisions,
    workers: Workers,
    custom: Metric | None = None,
    label: str | None = None,
    previous: Previous | None = None,
) -> tuple[Run, Results]:
    run = fit_models(decisions, workers, custom)
    workers.progress("Analysing the chosen model")
    return run, assemble(run, label, previous)
