from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from reporter.analysis.results.root import Results
from reporter.analysis.sections.feature_checks import check_features
from reporter.analysis.uncertainty import bootstrap, paired_difference
from reporter.features.encoder import Encoder
from reporter.features.linear import LinearInputs
from reporter.features.matrix import Rows
from reporter.tasks.amounts.metrics import METRICS
from tests.support import analysed, decisions, orchard, strict_json


def test_the_json_is_strict_and_has_the_documented_keys(default_report):
    results = strict_json(default_report.json)
    assert results["format"] == 1
    assert results["data"].items() >= {"rows": 500, "columns": 5, "rows_used": 500}.items()
    assert results["split"].items() >= {"method": "stable", "train_rows": 400, "test_rows": 100, "folds": 5}.items()
    assert results["columns"][0].keys() >= {"name", "role", "reason", "missing", "distinct"}
    assert results["models"]["ridge"]["cv"]["mae"].keys() == {"mean", "std", "folds"}
    assert results["alpha_curves"]["ridge_log"].keys() >= {"alphas", "cv", "best_alpha"}
    assert results["selected"]["interval"].keys() >= {"level", "coverage"}
    assert Results.model_validate(results) == default_report.results


def test_a_figure_that_was_stored_as_null_reads_back(default_report):
    results = strict_json(default_report.json)
    results["models"]["ridge"]["cv"]["mae"]["folds"][0] = results["target"]["skew"] = None
    opened = Results.model_validate(results)
    assert np.isnan(opened.target.skew)
    assert strict_json(opened.model_dump_json()) == results


def test_known_effects_are_recovered():
    frame = orchard(3000)
    report = analysed(frame)
    coefficients = {one.feature: one.at[1] for one in report.coefficients.features}
    assert coefficients["water"] == pytest.approx(3 * frame.water.std(), rel=0.03)
    assert coefficients["soil: loam"] - coefficients["soil: clay"] == pytest.approx(25, rel=0.04)
    assert [one.column for one in report.drivers.importance] == ["water", "sun", "soil", "wind"]
    water, _, soil = report.drivers.effects
    assert np.polyfit(water.values, water.predictions, 1)[0] == pytest.approx(3, rel=0.03)
    assert soil.values == ["clay", "sand", "loam"]


def test_the_headline_agrees_with_a_plain_count():
    frame = orchard()
    split, report = decisions(frame, split={"method": "random"}).split, analysed(frame, split={"method": "random"})
    train, test = frame.harvest[split.train], frame.harvest[split.test]
    headline, errors = report.selected.headline, np.array(report.residuals.predicted) - test
    assert headline.scores["mae"] == pytest.approx(errors.abs().mean())
    assert headline.baseline["mae"] == pytest.approx((test - train.median()).abs().mean())
    assert headline.baseline["rmse"] == pytest.approx(np.sqrt(((test - train.mean()) ** 2).mean()))
    assert headline.bounds["mae"][0] < headline.scores["mae"] < headline.bounds["mae"][1]
    assert (report.signed_errors.test.over, report.signed_errors.test.under) == ((errors > 0).sum(), (errors < 0).sum())


@pytest.mark.parametrize(("rows", "seed"), [(60, 0), (200, 1), (200, 2), (800, 3)])
def test_no_model_beats_guessing_on_pure_noise(rows, seed):
    frame = orchard(rows).assign(harvest=np.random.default_rng(seed + 50).normal(100, 10, rows))
    assert analysed(frame, models={}).verdict.startswith("No model beats guessing the average")


def test_without_test_rows_no_independent_estimate_exists():
    report = analysed(orchard(), split={"test_share": 0})
    assert (report.selected.headline.source, report.selected.test["mae"], report.selected.interval.coverage) == (
        "cv",
        None,
        None,
    )
    assert "no independent estimate" in report.verdict
    assert "no independent estimate" in report.html


def test_few_entities_are_a_caution_however_many_rows_they_have():
    assert "measured on only 20 values of “patient”" in analysed(orchard().assign(patient=np.arange(400) % 20)).verdict


@pytest.mark.parametrize(("limit", "outcome"), [(50, "met"), (1, "missed"), (4, "borderline")])
def test_the_acceptable_error(limit, outcome):
    assert analysed(orchard(), about_target={"acceptable_error": limit}).selected.headline.acceptable == outcome


def test_the_row_behind_disagreeing_metrics_is_named():
    frame = orchard(600).assign(id=range(600), harvest=lambda rows: np.exp(rows.harvest / 70))
    wild = decisions(frame).split.train[0]
    frame.loc[wild, "water"] = 85
    test = analysed(frame, models={"names": ["ridge", "ridge_log"], "alphas": [1]}).target_transform
    assert "mape" in test.favour_log
    assert "rmse" in test.favour_raw
    assert [row.row for row in test.rows] == [wild + 1]
    assert test.log_without_rows["rmse"] < test.raw_without_rows["rmse"]


def test_paired_differences_widen_the_t_interval_for_shared_training_rows():
    first, second = np.array([10.0, 12, 9, 14, 11]), np.array([11.0, 12.5, 8.8, 15, 11.4])
    plain, corrected = (
        stats.ttest_rel(second, first).confidence_interval(),
        paired_difference(first, second, METRICS[0]),
    )
    assert corrected.high - corrected.low == pytest.approx((plain.high - plain.low) * np.sqrt(1 + 5 / 4))
    assert (corrected.folds_won, corrected.clear) == (4, False)
    assert paired_difference(first, second + 5, METRICS[0]).clear


def test_the_bootstrap_draws_whole_clusters():
    values = np.random.default_rng(0).normal(size=100)
    repeated = values.repeat(20)
    ((low, high),) = bootstrap(lambda rows: [repeated[rows].mean()], np.arange(100).repeat(20), 0)
    assert high - low == pytest.approx(2 * 1.96 * stats.sem(values), rel=0.1)


def test_each_feature_check_can_fail():
    frame = orchard().assign(sheds=np.arange(400) % 2, **{"soil: clay": np.arange(400) % 7 / 2})
    frame["roof"] = pd.Series(["tin", None, None, "tile"] * 100)
    resolved = decisions(frame, columns={"roof": {"absent_when_zero": "sheds"}}).resolved
    typed, study = resolved.table.frame, resolved.study
    encoder = Encoder(typed, study, resolved.table.spellings)
    X, names = encoder.encode(typed), [feature.name for feature in encoder.features]
    y = resolved.target_values.to_numpy()
    inputs = LinearInputs(Rows(X, y, encoder.features))

    def with_frame(frame):
        return replace(resolved, table=replace(resolved.table, frame=frame))

    def failures(frame, X, test_X):
        return {
            check.code
            for check in check_features(
                with_frame(frame), np.arange(400), Rows(X, y, encoder.features), inputs, test_X
            ).checks
            if not check.passed
        }

    assert failures(typed, X, X) == {"unique_names"}
    spoiled = X.copy()
    spoiled[0, names.index("water")], spoiled[:, names.index("roof")] = np.inf, 0
    assert failures(typed.assign(stray=1), spoiled, X) == {
        "assigned_once",
        "unique_names",
        "all_finite",
        "absent_apart",
        "no_unseen_levels",
    }
