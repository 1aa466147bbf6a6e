"""The file of a saved model: a zip of two documents, and the arrays and boosters that they refer to."""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import TypeVar

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.predict.model import ReportModel
from reporter.predict.record.record import Origin, Record
from reporter.predict.saving.forms import FORMS
from reporter.predict.saving.packing import Packer, unpack
from reporter.table.limits import check_size

Stored = TypeVar("Stored")

KIND = "reporter model"
# Raised whenever earlier releases cannot read the file, so that they ask for an upgrade and do not call it damaged.
FORMAT = 3
HEADER, MODEL, ORIGIN, RECORD = "header.json", "model.json", "origin.json", "record.json"
# Packing harder takes several times as long, and gains little. Hashes, which are the largest parts, do not pack at all.
QUICKEST_PACKING = 1


class LaterRelease(InputError):
    pass


def model_file(model: ReportModel, record: Record) -> bytes:
    """Equal models give equal bytes."""
    if model.recipe.estimators:
        raise InputError(
            f"The model cannot be saved as data, since it uses the estimator {quoted(model.recipe.estimators)}. "
            "Analyse without that estimator, or pickle `report.model` for your own use."
        )
    packer = Packer(FORMS)
    members = {
        HEADER: json.dumps({"kind": KIND, "format": FORMAT, "release": record.origin.release}).encode(),
        MODEL: packer.document(copy(model).set_params(n_jobs=1)),
        ORIGIN: packer.document(record.origin),
        RECORD: packer.document(record),
    }
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as file:
        for name, content in (members | packer.files).items():
            file.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, QUICKEST_PACKING)
    return stream.getvalue()


class ModelFile:
    """It is read at once, so that all parts come from one model even if a build replaces it meanwhile."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._refusing_faults():
            size = path.stat().st_size
            check_size(size, size)
            self._zip = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
            check_size(sum(member.file_size for member in self._zip.infolist()), size)
            self._check()

    def model(self) -> ReportModel:
        with self._refusing_faults():
            model = self._read(MODEL, ReportModel)
            # Parts that do not fit together must fail here, and not on the user's rows.
            model.predict_ranges(pd.DataFrame(None, index=[0], columns=model.feature_names_in_))
        return model

    def origin(self) -> Origin:
        with self._refusing_faults():
            return self._read(ORIGIN, Origin)

    def record(self) -> Record:
        with self._refusing_faults():
            return self._read(RECORD, Record)

    def _read(self, name: str, wanted: type[Stored]) -> Stored:
        root = unpack(self._zip.read(name), self._zip.read, FORMS)
        if not isinstance(root, wanted):
            raise TypeError(f"{name} holds something else")
        return root

    def _check(self) -> None:
        if damaged := self._zip.testzip():
            raise ValueError(f"{damaged} does not match its checksum")
        header = json.loads(self._zip.read(HEADER))
        if header["kind"] != KIND:
            raise ValueError(f"{HEADER} names another kind of file")
        if header["format"] > FORMAT:
            raise LaterRelease(f"{self.path} was saved by a later release. Upgrade reporter to use it.")

    @contextmanager
    def _refusing_faults(self) -> Iterator[None]:
        """A file that is cut off, edited or someone else's can fail in any way."""
        try:
            yield
        except LaterRelease:
            raise
        except PermissionError as error:
            raise InputError(f"{self.path} cannot be read ({error.strerror}). Check its permissions.") from error
        except Exception as error:
            raise InputError(
                f"{self.path} is damaged, or is no model that reporter saved. "
                "Restore it from a copy, choose another version with --entry, or delete it and build again."
            ) from error
