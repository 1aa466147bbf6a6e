import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup
from pandas.testing import assert_frame_equal
from sklearn.base import clone
from sklearn.linear_model import LinearRegression

import reporter
from reporter import InputError
from reporter.analysis.holding_up.comparison import hold_up
from reporter.predict.saving.file import FORMAT, ModelFile
from reporter.predict.saving.forms import FORMS
from reporter.predict.saving.packing import Packer, unpack
from reporter.table.read import read_table
from tests.predict.kinds_of_model import KINDS, report_and_new_rows
from tests.support import ROOT, analysed, orchard, strict_json

STORED = ROOT / "tests" / "archive" / "format-2" / "models"
DOCUMENTS = ("model.json", "record.json")


@pytest.mark.parametrize("kind", KINDS)
def test_a_loaded_model_predicts_exactly_what_the_build_did(kind, tmp_path):
    report, new = report_and_new_rows(kind)
    loaded = reporter.load(report.write_model(tmp_path / "model.zip"))
    assert_frame_equal(loaded.predict_ranges(new), report.model.predict_ranges(new), check_exact=True)


@pytest.mark.parametrize("folder", sorted(STORED.iterdir()), ids=lambda folder: folder.name)
def test_a_format_2_model_still_gives_its_predictions_and_knows_its_rows(folder):
    """The first eight of its rows are the last that it learned from."""
    saved = ModelFile(folder / "model.zip")
    predictions = saved.model().predict_ranges(folder / "rows.csv").reset_index(drop=True)
    expected = pd.read_csv(folder / "expected.csv", keep_default_na=False)
    assert_frame_equal(predictions, expected, check_dtype=False, rtol=1e-6)
    score = hold_up(saved.model(), saved.record(), read_table(folder / "rows.csv"))
    assert (score.rows, score.skipped) == (24, {"seen": 8})


def test_the_stored_models_have_every_form():
    documents = [zipfile.ZipFile(path).read(name) for path in STORED.glob("*/model.zip") for name in DOCUMENTS]
    stored = {name for document in documents for name, _ in strict_json(document)["objects"]}
    # The first is only for a column of dates that is empty, and the second for a model that is added to the catalogue.
    assert {form.name for form in FORMS} - stored == {"no_moment", "scaled_inputs"}


PLAIN = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
NESTED = st.recursive(
    PLAIN, lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(PLAIN, inner), max_leaves=8
)


@given(NESTED)
def test_what_is_packed_comes_back(value):
    packer = Packer(FORMS)
    document = packer.document(value)
    strict_json(document)
    assert repr(unpack(document, packer.files.__getitem__, FORMS)) == repr(value)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return analysed(orchard(100)).write_model(tmp_path_factory.mktemp("saved") / "model.zip")


def test_a_loaded_model_is_an_estimator(saved):
    model, frame = reporter.load(saved), orchard(100, seed=3)
    assert list(model.feature_names_in_) == ["water", "sun", "wind", "soil"]
    assert clone(model).fit(frame, frame.harvest).score(frame, frame.harvest) > 0.9


@given(place=st.floats(0, 1, exclude_max=True), is_cut_off=st.booleans())
def test_damage_anywhere_is_refused_or_harmless(saved, place, is_cut_off):
    content, rows = bytearray(saved.read_bytes()), orchard(5)
    at = int(place * len(content))
    content[at] ^= 0xFF
    spoiled = saved.with_name("spoiled.zip")
    spoiled.write_bytes(content[:at] if is_cut_off else content)
    try:
        predictions = reporter.load(spoiled).predict(rows)
    except InputError as error:
        assert "is damaged, or is no model" in str(error)
    else:  # a zip's own dates, say, have no checksum
        assert not is_cut_off
        np.testing.assert_array_equal(predictions, reporter.load(saved).predict(rows))


def edited(saved, path, change):
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, change(name, source.read(name)))
    return path


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (self.path, "w")


def test_a_foreign_file_is_refused_and_runs_nothing(saved, tmp_path):
    touched, array = tmp_path / "touched", io.BytesIO()
    np.save(array, np.array([Touch(str(touched))], dtype=object))
    (tmp_path / "pickle").write_bytes(pickle.dumps(Touch(str(touched))))
    changes = [
        lambda name, content: array.getvalue() if name.startswith("parts/") else content,
        lambda name, content: content.replace(b'"ridge_path"', b'"builtins.open"'),
        lambda name, content: content.replace(b'"coefficients"', b'"predict"'),
        lambda name, content: content.replace(b'"column_of_slot": {', b'"column_of_slot": 1, "other": {'),
        lambda name, content: content.replace(b"reporter model", b"another model"),
    ]
    edits = [edited(saved, tmp_path / str(number), change) for number, change in enumerate(changes)]
    for path in [tmp_path / "pickle", *edits]:
        with pytest.raises(InputError, match="is damaged, or is no model that reporter saved"):
            reporter.load(path)
    assert not touched.exists()


def test_a_later_format_asks_for_an_upgrade(saved, tmp_path):
    later = json.dumps({"kind": "reporter model", "format": FORMAT + 1})
    path = edited(saved, tmp_path / "later", lambda name, content: later if name == "header.json" else content)
    with pytest.raises(InputError, match="later release"):
        reporter.load(path)


def test_a_users_own_estimator_cannot_be_saved_and_the_report_says_so(tmp_path):
    study = {"models": {"names": ["dummy"]}}
    report = reporter.analyze(orchard(100), "harvest", study=study, estimators={"line": LinearRegression()})
    assert "uses the estimator “line”, which cannot be saved as data" in Markup(report.html).striptags()
    with pytest.raises(InputError, match="“line”"):
        report.write_model(tmp_path / "model.zip")
    assert list(tmp_path.iterdir()) == []
