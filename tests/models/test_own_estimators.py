"""Users' scikit-learn estimators in the comparison."""

import pickle

import numpy as np
import pytest
from markupsafe import Markup
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor, StackingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from threadpoolctl import threadpool_info

import reporter
from reporter.study.file import settings_of
from tests.support import decisions, orchard

NOTEBOOK = {"method": "random", "shuffle": False}


def compared(frame, estimators, names=("ridge",), jobs=None, **study):
    study = {"models": {"names": list(names)}, **study}
    return reporter.analyze(frame, "harvest", study=study, estimators=estimators, jobs=jobs)


def curved(rows=400):
    return orchard(rows).assign(harvest=lambda frame: frame.harvest + (frame.water - 20) ** 2 / 4)


def parabola():
    return make_pipeline(PolynomialFeatures(), LinearRegression())


class Fragile(RegressorMixin, BaseEstimator):
    """Least squares, until an input lies ten standard deviations out."""

    def __init__(self, answer=None):
        self.answer = answer

    def fit(self, X, y):
        self.model_ = parabola().fit(X, y)
        return self

    def predict(self, X):
        wild = np.abs(X).max(axis=1) > 10
        if wild.any() and self.answer is None:
            raise KeyError("a wild row")
        return np.where(wild, self.answer or 0, self.model_.predict(X))


class Vandal(LinearRegression):
    def fit(self, X, y):
        super().fit(X, y)
        X[:], y[:] = 0, 0
        return self


@pytest.mark.parametrize("estimator", [KNeighborsRegressor(7), PoissonRegressor()], ids=type)
def test_its_scores_are_plain_scikit_learns_on_the_same_folds(estimator):
    frame = orchard()
    frame.loc[::9, "water"] = np.nan
    ours = compared(frame, {"own": estimator}, split=NOTEBOOK).models["own"]

    train, test = train_test_split(frame, test_size=0.2, random_state=0)
    amounts = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    inputs = make_column_transformer((amounts, ["water", "sun", "wind"]), (OneHotEncoder(), ["soil"]))
    plain = make_pipeline(inputs, estimator)
    assert ours.cv["r2"].folds == pytest.approx(cross_val_score(plain, train, train.harvest, scoring="r2"))
    assert ours.test["r2"] == pytest.approx(r2_score(test.harvest, plain.fit(train, train.harvest).predict(test)))
    assert not ours.tuned


def test_it_can_win_and_then_predicts_and_is_named_everywhere():
    name, new = "<b>my {curve}</b>", curved(500)[400:]
    report = pickle.loads(pickle.dumps(compared(curved(), {name: parabola()})))
    assert (report.selected.model, report.reproduction.estimators) == (name, {name: "Pipeline"})
    assert np.abs(report.model.predict(new) - new.harvest).mean() < 5
    assert report.drivers.importance[0].column == "water"
    text = Markup(report.html).striptags()
    assert f"The chosen model is {name}" in text
    assert f"“{name}” is the analyst's own estimator" in text
    assert f"The command leaves out what was passed to analyze in Python: “{name}” (Pipeline)." in text


def test_it_joins_the_blend():
    report = compared(curved(), {"near": KNeighborsRegressor(1)}, names=["ridge", "blend"])
    assert {member.model for member in report.models["blend"].members} == {"ridge", "near"}


def test_it_is_fitted_at_full_size_on_a_sampled_table(small_samples):
    report = compared(curved(6000), {"near": KNeighborsRegressor(3)})
    assert report.selected.model == "near"
    assert report.selected.test["rmse"] < 0.75 * report.models["near"].cv["rmse"].mean


def test_a_study_that_insists_on_the_log_fits_it_to_the_log():
    report = compared(orchard(), {"line": LinearRegression()}, ["ridge_log"], target={"transform": "log"})
    assert report.models["line"].members[0].scale == "log"
    assert report.models["line"].cv["rmse"].mean == pytest.approx(report.alpha_curves["ridge_log"].cv["rmse"][0], 1e-4)


def test_a_random_estimator_gives_the_same_report_and_is_left_as_it_was():
    forest = make_pipeline(RandomForestRegressor(5))
    first, second = (compared(orchard(150), {"forest": forest}, jobs=jobs) for jobs in (1, 2))
    assert first.models == second.models
    assert (forest[0].random_state, hasattr(forest[0], "estimators_")) == (None, False)


def test_one_that_writes_to_its_inputs_harms_no_other():
    alone = compared(orchard(), {"line": LinearRegression()})
    together = compared(orchard(), {"vandal": Vandal(), "line": LinearRegression()})
    assert together.models["line"].cv == alone.models["line"].cv
    assert together.target == alone.target


def test_one_job_gives_it_one_openmp_thread():
    seen = set()

    class Probe(LinearRegression):
        def predict(self, X):
            seen.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "openmp")
            return super().predict(X)

    compared(orchard(100), {"probe": Probe()}, jobs=1)
    assert seen == {1}


def test_a_stack_is_accepted_though_it_cannot_predict_yet():
    stack = StackingRegressor([("line", LinearRegression()), ("near", KNeighborsRegressor())], cv=2)
    assert compared(orchard(150), {"stack": stack}).models["stack"].cv["r2"].mean > 0.9


@pytest.mark.parametrize(
    ("names", "rebuilt"), [(["line", "blend"], ["dummy"]), (["line", "ridge", "blend"], ["dummy", "ridge"])]
)
def test_the_stored_study_builds_again_without_it(names, rebuilt):
    study = compared(orchard(100), {"line": LinearRegression()}, names).study
    assert list(reporter.analyze(orchard(100), study=settings_of(study)).models) == rebuilt


def test_the_report_claims_for_it_nothing_that_holds_only_for_built_in_models():
    text = Markup(compared(curved(), {"curve": parabola()}, ["ridge", "ridge_log"]).html).striptags()
    assert "Neither ridge nor any built-in main part of the chosen model was still improving" in text
    assert "the built-in tree models take gaps as they are" in text
    assert "other built-in models choose their own scale" in text


def test_a_new_row_never_gets_nan_in_silence():
    model = compared(curved(), {"fragile": Fragile(np.nan)}).model
    with pytest.raises(reporter.InputError, match=r"“fragile” .* not finite"):
        model.predict_ranges(orchard(3).assign(wind=500))


def test_one_that_fails_is_shown_and_costs_nothing_else():
    own = {"at fit": PoissonRegressor(alpha="much"), "at predict": KNeighborsRegressor(5000), "fine": parabola()}
    report = compared(orchard(), own)
    assert {name: report.models[name].status for name in own} == {
        "at fit": "failed",
        "at predict": "failed",
        "fine": "fitted",
    }
    messages = [finding.message for finding in report.findings if finding.code == "failed_model"]
    assert messages[0].startswith("at fit failed and was not ranked. InvalidParameterError: The 'alpha' parameter")
    assert messages[1].startswith("at predict failed and was not ranked. ValueError: Expected n_neighbors <=")
    assert "Check that estimator&#39;s parameters" in report.html


@pytest.mark.parametrize(("answer", "message"), [(None, "failed on other rows. KeyError"), (np.nan, "not finite")])
def test_failing_on_the_test_rows_alone(answer, message):
    def with_a_wild_test_row(frame):
        frame.loc[decisions(frame, split=NOTEBOOK).split.test[0], "wind"] = 500
        return compared(frame, {"fragile": Fragile(answer)}, split=NOTEBOOK)

    not_chosen = with_a_wild_test_row(orchard())
    assert (not_chosen.selected.model, not_chosen.models["fragile"].test["rmse"]) == ("ridge", None)
    assert "fragile" in not_chosen.html
    with pytest.raises(reporter.InputError, match=f"“fragile” .*{message}"):
        with_a_wild_test_row(curved())


@pytest.mark.parametrize(
    ("estimators", "message"),
    [
        ([LinearRegression()], "must be a dict"),
        ({3: LinearRegression()}, "needs a name"),
        ({"ridge": LinearRegression()}, "built-in model"),
        ({"Least Squares": LinearRegression()}, "built-in model"),
        ({"line": LinearRegression}, "no scikit-learn estimator"),
        ({"line": StandardScaler()}, "no scikit-learn estimator"),
        ({"line": make_pipeline(LogisticRegression())}, "is a classifier, but this target needs a regressor"),
    ],
)
def test_what_cannot_be_compared_is_refused(estimators, message):
    with pytest.raises(reporter.InputError, match=message):
        compared(orchard(), estimators)
