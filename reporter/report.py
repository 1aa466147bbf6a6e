"""A finished analysis, as Python users hold it."""

import html
import json
import warnings
from collections.abc import Callable
from functools import cached_property
from os import PathLike
from pathlib import Path

import pandas as pd

from reporter.analysis.results.root import Results
from reporter.archive.entries import TEST_ERRORS
from reporter.predict.forecast import Coming
from reporter.predict.model import ReportModel
from reporter.predict.record.record import Record
from reporter.predict.saving.file import model_file
from reporter.render.pages import report_html, verdict_text
from reporter.render.pdf import report_pdf
from reporter.study.file import study_text


class Report:
    """Each key of results.json is an attribute."""

    def __init__(
        self,
        results: Results,
        test_errors: dict[str, float],
        fit_model: Callable[[], ReportModel],
        make_record: Callable[[ReportModel], Record],
        coming: Coming | None = None,
    ) -> None:
        self.results = results
        self.study = results.reproduction.study
        self._test_errors = test_errors
        self._fit_model = fit_model
        self._make_record = make_record
        self.coming = coming

        self.format = results.format
        self.data = results.data
        self.target = results.target
        self.columns = results.columns
        self.split = results.split
        self.features = results.features
        self.feature_checks = results.feature_checks
        self.metrics = results.metrics
        self.models = results.models
        self.comparison = results.comparison
        self.alpha_curves = results.alpha_curves
        self.curves = results.curves
        self.coefficients = results.coefficients
        self.signed_errors = results.signed_errors
        self.residuals = results.residuals
        self.target_transform = results.target_transform
        self.drivers = results.drivers
        self.effects = results.effects
        self.effects_fit = results.effects_fit
        self.example = results.example
        self.segments = results.segments
        self.selected = results.selected
        self.series = results.series
        self.classes = results.classes
        self.checks = results.checks
        self.findings = results.findings
        self.changes = results.changes
        self.reproduction = results.reproduction

    @cached_property
    def model(self) -> ReportModel:
        """The chosen model, refitted on all rows when first asked for."""
        return self._fit_model()

    @cached_property
    def record(self) -> Record:
        """What is saved with the model, so that `score` can hold it to account."""
        return self._make_record(self.model)

    @property
    def forecast(self) -> pd.DataFrame | None:
        """A series' next horizon, where that needs no other input: the time, the entity, and the predictions."""
        return pd.concat([self.coming.labels, self.coming.predictions], axis=1) if self.coming else None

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
        """What an archive entry holds, but for the PDF and the model's files."""
        texts = {
            "report.html": self.html,
            "results.json": self.json,
            "study.toml": study_text(self.study),
            TEST_ERRORS: json.dumps(self._test_errors),
        }
        return {name: text.encode() for name, text in texts.items()}

    def write_html(self, path: str | PathLike[str]) -> Path:
        return _write(path, self.html.encode())

    def write_pdf(self, path: str | PathLike[str]) -> Path:
        content, font_advice = report_pdf(self.files(), self.reproduction.date)
        if font_advice:
            warnings.warn(font_advice, stacklevel=2)
        return _write(path, content)

    def write_json(self, path: str | PathLike[str]) -> Path:
        return _write(path, self.json.encode())

    def write_model(self, path: str | PathLike[str]) -> Path:
        """As data, for `reporter.load`."""
        return _write(path, model_file(self.model, self.record))

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds the fitted model, and not the table that it would otherwise need to fit it."""
        state = vars(self) | {"model": self.model, "record": self.record}
        return {name: value for name, value in state.items() if name not in ("_fit_model", "_make_record")}

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        # In a frame, so that the report's styles and the notebook's leave each other alone.
        return f'<iframe title="Report" srcdoc="{html.escape(self.html)}" width="100%" height="760"></iframe>'


def _write(path: str | PathLike[str], content: bytes) -> Path:
    Path(path).write_bytes(content)
    return Path(path)
