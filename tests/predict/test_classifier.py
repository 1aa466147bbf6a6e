"""The model of classes as a scikit-learn classifier, and in the monthly routine."""

import json

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup
from numpy.testing import assert_allclose
from pytest import approx
from sklearn import metrics
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB

import reporter
from reporter import InputError
from reporter.archive.history import history
from reporter.build import BuildOptions, build
from reporter.predicting import predict_file
from reporter.progress import silent
from reporter.request import make_request
from reporter.scoring import score_files
from tests.support import birds, classified, customers, true_chances

FRAME, NEW = customers(), customers(2000, seed=1)
LEAVES = FRAME.churn == "yes"
GRADES = np.array(["low", "medium", "high"])[np.digitize(FRAME.calls + FRAME.spend * FRAME.wind, [-0.5, 0.5])]


@pytest.mark.parametrize("y", [FRAME.churn, LEAVES, LEAVES * 1, LEAVES.map({True: "left", False: "stayed"}), GRADES])
def test_it_is_a_classifier(y):
    model, X = classified(FRAME.assign(churn=y)).model, FRAME.drop(columns="churn")
    assert is_classifier(model)
    assert model.classes_.tolist() == np.unique(y).tolist()
    chances = model.predict_proba(X)
    assert (model.classes_[chances.argmax(axis=1)] == model.predict(X)).all()
    assert (model.predict_ranges(X).prediction == model.predict(X)).all()
    assert model.score(X, y) == metrics.accuracy_score(y, model.predict(X)) > 0.6
    assert_allclose(clone(model).fit(X, y).predict_proba(X), chances)
    assert cross_val_score(model, X, y, cv=2, scoring="neg_log_loss").mean() == approx(
        -metrics.log_loss(y, chances), abs=0.07
    )


def test_fit_takes_the_spelling_that_it_is_given_and_no_new_class():
    model = classified(FRAME).model
    assert clone(model).fit(FRAME, LEAVES * 1).classes_.tolist() == [0, 1]
    assert model.score(FRAME, FRAME.churn + " ") == model.score(FRAME, LEAVES) == model.score(FRAME, FRAME.churn)
    with pytest.raises(InputError, match="no class “maybe”"):
        clone(model).fit(FRAME, FRAME.churn.mask(FRAME.wind > 2, "maybe"))


@pytest.mark.parametrize("metric", ["log_loss", "auc", "accuracy"])
def test_chances_are_true_whichever_metric_chose_the_model(metric):
    chances = classified(customers(2000), metric=metric).model.predict_ranges(NEW).probability_yes
    assert np.abs(chances - true_chances(NEW)).mean() < 0.03


def test_a_large_table_is_fitted_and_calibrated_at_full_size(small_samples):
    report = classified(customers(8000, rate=0), models={"names": ["ridge", "xgboost", "blend"]})
    assert report.split.reserve_rows
    assert np.abs(report.model.predict_proba(NEW)[:, 1] - true_chances(NEW, rate=0)).mean() < 0.03


def test_own_classifiers_and_an_own_metric():
    study = {"models": {"names": ["ridge"]}}
    report = reporter.analyze(
        FRAME, "churn", study=study, estimators={"bayes": GaussianNB()}, metric=metrics.brier_score_loss
    )
    assert report.models["bayes"].cv["brier_score_loss"].folds == approx(report.models["bayes"].cv["brier"].folds)
    assert report.models["bayes"].cv["auc"].mean > 0.75
    for estimator, message in ((LinearRegression(), "needs a classifier"), (RidgeClassifier(), "gives no chances")):
        with pytest.raises(InputError, match=message):
            reporter.analyze(FRAME, "churn", estimators={"own": estimator})


def built(folder, frame, target="churn", pdf=False):
    frame.to_csv(folder / "table.csv", index=False)
    request = make_request(stated={"models": {"names": ["ridge"]}}, tables=[folder / "table.csv"], target=target)
    build(request, BuildOptions(out=folder / "out", pdf=pdf), silent)
    return folder / "out" / target


def scored(study, frame):
    frame.to_csv(study.parent / "later.csv", index=False)
    written = score_files([study.parent / "later.csv"], study, None, pdf=False, progress=silent)
    return json.loads((written.published.folder / "score.json").read_text()), written.verdict


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return built(tmp_path_factory.mktemp("churn"), customers(2000))


def test_predictions_add_up_and_a_class_stays_text(tmp_path):
    frame = birds(300, spread=0.5).replace("kind A", "=SUM(A1)")
    study = built(tmp_path, frame, "kind")
    predict_file(tmp_path / "table.csv", study, None, tmp_path / "to.csv", silent)
    written = pd.read_csv(tmp_path / "to.csv")
    chances = written.filter(like="probability_")
    assert list(written)[:3] == ["row", "prediction", "probability_=SUM(A1)"]
    assert set(written.prediction) == {"'=SUM(A1)", "kind B", "kind C", "kind D"}
    assert_allclose(chances.sum(axis=1), 1, atol=1e-12)
    assert_allclose(chances, reporter.load(study).predict_proba(frame), atol=2e-4)
    assert (chances > 0).all(axis=None)


def test_a_month_like_the_others_holds(study):
    score, words = scored(study, NEW.replace({"yes": "Y", "no": "N"}))
    chances = reporter.load(study).predict_proba(NEW)
    assert (score["verdict"], score["rows"], score["build_again"], score["coverage"]) == ("held", 2000, [], None)
    assert score["achieved"]["log_loss"] == approx(metrics.log_loss(NEW.churn, chances))
    assert score["achieved"]["auc"] == approx(metrics.roc_auc_score(NEW.churn, chances[:, 1]))
    assert f"Of the tenth that it rated most likely, {score['hits']:.0%} were" in words


def test_a_changed_world_is_worse_and_a_fallen_rate_is_no_success(study):
    score, _ = scored(study, NEW.assign(calls=-NEW.calls))
    assert (score["verdict"], score["weak_spots"][0]["column"]) == ("worse", "calls")
    score, words = scored(study, customers(2000, rate=-2, seed=2))
    assert score["build_again"] == ["chances"]
    assert "fell short in part" in words


def test_seen_rows_and_new_classes_are_counted_and_skipped(study):
    later = pd.concat([customers(2000)[:100], NEW[:300], NEW[300:320].assign(churn="paused")])
    score, words = scored(study, later)
    assert (score["rows"], score["skipped"]) == (300, {"new_class": 20, "seen": 100})
    assert "20 of a class that it does not know" in words


def test_the_archive_tells_how_the_last_version_held_up(tmp_path):
    built(tmp_path, FRAME, pdf=True)
    study = built(tmp_path, pd.concat([FRAME, NEW[:400]]))
    page = Markup((study / "report.html").read_text()).striptags()
    assert "held up: on 400 new rows the error of its chances (log loss) was" in page
    assert "both versions share, the log loss went from" in page
    assert "log loss" in history(tmp_path / "out", None)[0]
    assert "log loss" in (study / "archive" / "index.html").read_text()


def test_tools_that_number_the_classes_themselves():
    frame = FRAME.assign(churn=GRADES)
    chances = cross_val_predict(classified(frame).model, frame, GRADES, cv=2, method="predict_proba")
    assert metrics.roc_auc_score(GRADES, chances, multi_class="ovr") > 0.7


def test_words_and_numbers_for_yes_and_no_can_score_each_others_model(study, tmp_path):
    as_numbers = NEW.assign(churn=(NEW.churn == "yes") * 1.0)
    of_numbers = built(tmp_path, FRAME.assign(churn=LEAVES * 1))
    for folder in (study, of_numbers):
        assert scored(folder, as_numbers)[0]["achieved"] == scored(folder, NEW)[0]["achieved"]
