"""The Python interface, on which the command line is built too."""

import html
import json
from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from reporter.analysis.changes import stored_errors
from reporter.analysis.results import Results
from reporter.analysis.run import Run
from reporter.archive.entries import TEST_ERRORS
from reporter.decide import decide
from reporter.models.estimator import ReportModel
from reporter.models.metrics import MetricFunction, custom_metric
from reporter.models.selection import wanted_models
from reporter.pipeline import analyse
from reporter.render.pages import report_html, verdict_text, with_messages
from reporter.render.pdf import report_pdf
from reporter.request import make_request
from reporter.study.file import study_text
from reporter.study.schema import Study
from reporter.workers import start_workers


class Report:
    """A finished analysis. The fields of `results`, such as `selected`, can be read from it directly."""

    def __init__(self, run: Run, results: Results) -> None:
        self._run = run
        self.results: Results = with_messages(results)
        self.study: Study = run.study

    def __getattr__(self, name: str) -> Any:
        if name in Results.model_fields:
            return getattr(self.results, name)
        return object.__getattribute__(self, name)

    @cached_property
    def model(self) -> ReportModel:
        """The chosen model, refitted on all rows when first asked for."""
        run = self._run
        model = ReportModel(
            run.study, dict(run.resolved.table.spellings), run.selection.final.recipe, run.selection.ranges, run.jobs
        )
        return model.fit_typed(run.frame, run.rows.y)

    @cached_property
    def verdict(self) -> str:
        return verdict_text(self.results)

    @cached_property
    def html(self) -> str:
        return report_html(self.results)

    @cached_property
    def json(self) -> str:
        return self.results.model_dump_json(indent=1)

    def files(self) -> dict[str, bytes]:
        """What an archive entry holds, but for the PDF."""
        texts = {"report.html": self.html, "results.json": self.json, "study.toml": study_text(self.study)}
        return {
            name: text.encode() for name, text in (texts | {TEST_ERRORS: json.dumps(stored_errors(self._run))}).items()
        }

    def write_html(self, path: str | PathLike[str]) -> Path:
        return _write(path, self.html.encode())

    def write_pdf(self, path: str | PathLike[str]) -> Path:
        return _write(path, report_pdf(self.files(), self.results.reproduction.date))

    def write_json(self, path: str | PathLike[str]) -> Path:
        return _write(path, self.json.encode())

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        # In a frame, so that the report's styles and the notebook's leave each other alone.
        return f'<iframe title="Report" srcdoc="{html.escape(self.html)}" width="100%" height="760"></iframe>'


def _write(path: str | PathLike[str], content: bytes) -> Path:
    Path(path).write_bytes(content)
    return Path(path)


def analyze(
    data: pd.DataFrame | str | PathLike[str],
    target: str | None = None,
    *,
    study: str | PathLike[str] | Mapping[str, Any] | None = None,
    metric: str | MetricFunction | None = None,
    greater_is_better: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Report:
    """Runs the whole analysis of a DataFrame, a table's file or a study file, and writes nothing.

    `study` is a study file, or a dict with the same keys, to apply to `data`. `metric` is a name, or a function of
    the observed and the predicted values, in that order; set `greater_is_better` if it is a score and not an error.
    """
    custom = custom_metric(metric, greater_is_better) if callable(metric) else None
    name = custom.name if custom else metric if isinstance(metric, str) else None
    frame, path = (data, None) if isinstance(data, pd.DataFrame) else (None, Path(data))
    request = make_request(
        study if isinstance(study, Mapping | None) else Path(study), path, target, name, has_frame=frame is not None
    )
    wanted_models(request.study)
    with start_workers(jobs, scheduler, lambda message: None) as workers:
        return Report(*analyse(decide(request.study, request.table or frame), workers, custom))
