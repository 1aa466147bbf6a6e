"""The `predict` command: a saved model's predictions for the rows of a file. Nothing is fitted."""

import tempfile
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path

from reporter.archive.entries import name_of
from reporter.archive.finding import find_model
from reporter.archive.handover import check_destination, hand_over
from reporter.archive.predictions import predictions_name
from reporter.errors import SetupError
from reporter.predict.model import ReportModel
from reporter.predict.new_rows import new_rows_in_pieces
from reporter.predict.saving.file import ModelFile
from reporter.progress import Progress
from reporter.render.spreadsheet import predictions_csv
from reporter.split.hashes import row_identifier


@dataclass(frozen=True)
class Counts:
    rows: int
    flagged: int

    @property
    def warning(self) -> str:
        return f"{self.flagged:,} of them are unlike the training rows: see the flag column." if self.flagged else ""


@dataclass(frozen=True)
class Predicted:
    model: str
    counts: Counts
    files: list[Path]


def predict_file(
    path: Path, folder: Path, entry: str | None, to: Path | None, progress: Progress, explain: bool = False
) -> Predicted:
    model_path = find_model(folder, entry)
    check_destination(folder, to, path)
    saved = ModelFile(model_path)
    model, model_name = saved.model(), name_of(saved.origin())
    del saved  # it holds the whole file
    try:
        with tempfile.TemporaryFile() as content:
            counts = write_predictions(model, path, content, explain)
            files = hand_over(folder, predictions_name(model_name, path.stem), content, to, progress)
    except OSError as error:
        raise SetupError(f"Writing to {tempfile.gettempdir()} failed: {error.strerror or error}.") from error
    return Predicted(model_name, counts, files)


def write_predictions(model: ReportModel, path: Path, content: BufferedIOBase, explain: bool = False) -> Counts:
    """As predictions.csv, one piece of the file at a time."""
    rows = flagged = 0
    for piece in new_rows_in_pieces(path, model.study, model.spellings, model.series_columns):
        predictions = model.explain(piece, rounded=True) if explain else model.task.rounded(model.predict_ranges(piece))
        labels = piece.labels(row_identifier(model.study)).to_frame()
        content.write(predictions_csv(labels, predictions, is_first_piece=not rows))
        rows += len(predictions)
        flagged += int((predictions["flag"] != "").sum())
    return Counts(rows, flagged)
