"""Each chart draws the numbers of results.json, on the axis that it names."""

from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.colors import to_hex
from numpy.testing import assert_allclose

from reporter.analysis.summary.root import summarise
from reporter.render import charts, theme
from reporter.render.charts import canvas
from tests.support import analysed, orchard


@pytest.fixture
def results(default_report):
    with charts.style(theme.HouseStyle()):
        yield default_report.results


@pytest.fixture
def units(results):
    return charts.Units("$", results.primary)


def lines(ax, **properties):
    return [line for line in ax.lines if all(line.properties()[key] == value for key, value in properties.items())]


def points(ax, **properties):
    """The x and the y of the one line that has these properties."""
    (line,) = lines(ax, **properties)
    return line.get_xydata().T


def test_estimates_against_actual_values(results, units):
    ax = charts.predicted_against_observed(results.residuals, units)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Estimated", "Actual")
    assert_allclose(points(ax, marker="o"), [results.residuals.predicted, results.residuals.observed])
    assert ax.get_xlim() == ax.get_ylim()
    assert ax.yaxis.get_major_formatter()(250_000, 0) == "$250k"


def test_a_wild_value_goes_to_the_edge_and_flattens_nothing(results, units):
    observed = [1e6, *results.residuals.observed[1:]]
    ax = charts.predicted_against_observed(results.residuals.model_copy(update={"observed": observed}), units)
    assert ax.get_ylim()[1] < 2 * max(observed[1:])
    assert_allclose(points(ax, marker="^"), [results.residuals.predicted[:1], [ax.get_ylim()[1]]])
    assert_allclose(points(ax, marker="o")[1], observed[1:])


def test_an_estimate_that_is_too_high_lies_above_zero(results, units):
    predicted, errors = points(charts.residuals(results.residuals, units), marker="o")
    observed = dict(zip(results.residuals.predicted, results.residuals.observed, strict=True))
    assert len(predicted) > 95
    assert_allclose(errors, [estimate - observed[estimate] for estimate in predicted])


def test_bias_with_its_margin(results, units):
    bands = results.residuals.by_prediction
    ax = charts.bias_by_prediction(bands, units)
    assert_allclose(points(ax, marker="o")[1], [band.bias for band in bands])
    ends = [segment[:, 1] for segment in ax.collections[0].get_segments()]
    assert_allclose(ends, [(band.bias - band.bias_margin, band.bias + band.bias_margin) for band in bands])


def test_each_model_has_its_own_folds_beside_its_name(results, units):
    ax = charts.model_comparison(summarise(results).comparison, units)
    models = [results.models[name] for name in results.comparison.ranking]
    assert [label.get_text() for label in ax.get_yticklabels()] == [model.label for model in models]
    drawn = zip(models, lines(ax, marker="o"), lines(ax, marker="|"), lines(ax, marker="D"), strict=True)
    for place, (model, folds, mean, training) in enumerate(drawn):
        assert_allclose(folds.get_xydata(), [(score, place) for score in model.cv["rmse"].folds])
        assert_allclose(
            [mean.get_xydata()[0], training.get_xydata()[0]],
            [(model.cv["rmse"].mean, place), (model.train["rmse"], place)],
        )
        assert (to_hex(mean.get_color()) == theme.ACCENT) == (model == results.chosen)


def test_the_alpha_curve_marks_the_best_alpha(results, units):
    curve, table = next(curve for curve in results.curves if curve.model == "ridge"), results.alpha_curves["ridge"]
    ax = charts.tuning_curve(curve, "Alpha", units)
    assert_allclose(points(ax, marker="o"), [table.alphas, table.cv["rmse"]])
    assert_allclose(points(ax, linestyle="--"), [table.alphas, table.train["rmse"]])
    assert lines(ax, marker="o")[0].get_markevery() == [np.argmin(table.cv["rmse"])]
    assert [text.get_position()[0] for text in ax.texts if text.get_text() == "chosen"] == [table.best_alpha["rmse"]]


def test_a_grids_fits_are_numbered_best_first(results, units):
    (grid,) = summarise(results).tuning.grids
    ax = charts.fits_as_curves(grid.fits, "Trees", units)
    best = min((curve for curve in results.curves if curve.model == "xgboost"), key=lambda curve: min(curve.cv))
    assert_allclose(points(ax, marker="o", color=canvas.ACCENT), [best.values, best.cv])
    assert next(text.xy[1] for text in ax.texts if text.get_text() == "fit 1") == pytest.approx(best.cv[-1])


def test_fits_with_one_tree_count_are_dots():
    results = analysed(orchard(), models={"names": ["xgboost"], "xgboost": {"max_depth": [1, 2, 8]}}).results
    ax = charts.fits_as_dots(summarise(results).tuning.grids[0].fits, charts.Units(None, results.primary))
    assert_allclose(points(ax, color=theme.GREY)[1], sorted(curve.cv[0] for curve in results.curves))


def test_coefficient_paths_end_at_their_own_names(results, units):
    coefficients = results.coefficients
    ax = charts.coefficient_paths(coefficients, units, name=lambda one: one.feature)
    first = coefficients.alphas.index(coefficients.shown_alphas[0])
    paths = {feature.feature: feature.path[first:] for feature in coefficients.features}
    labels = {text.get_text(): text.xy[1] for text in ax.texts if text.get_text() != "chosen"}
    assert {"water", "sun", "soil: loam"} <= set(labels)
    assert labels == pytest.approx({name: paths[name][0] for name in labels})
    assert sorted(line.get_ydata().tolist() for line in lines(ax, linewidth=1.1)) == sorted(map(paths.get, labels))


def test_alpha_runs_the_same_way_in_every_chart(results, units):
    norm = charts.coefficient_norm(results.coefficients, units)
    by_alpha = np.array([feature.path for feature in results.coefficients.features])
    assert_allclose(points(norm, marker="o"), [results.coefficients.alphas, np.linalg.norm(by_alpha, axis=0)])
    paths = charts.coefficient_paths(results.coefficients, units, name=lambda one: one.feature)
    curve = charts.tuning_curve(next(one for one in results.curves if one.model == "ridge"), "", units, is_alpha=True)
    assert all(ax.xaxis_inverted() for ax in (norm, paths, curve))


def test_paired_folds(results, units):
    ax = charts.paired_folds(results.target_transform, units)
    assert_allclose(points(ax, marker="s")[1], results.models["ridge"].cv["rmse"].folds)
    assert_allclose(points(ax, marker="o")[1], results.target_transform.log_same_alpha.folds)


def test_effects_share_one_scale(results, units):
    effects = results.drivers.effects
    water, sun = (charts.shape(effect, effects, units, is_year=False) for effect in effects[:2])
    assert np.polyfit(*points(water, marker="o"), 1)[0] == pytest.approx(3, rel=0.15)
    assert np.polyfit(*points(sun, marker="o"), 1)[0] == pytest.approx(20, rel=0.15)
    assert water.get_ylim() == sun.get_ylim()


def test_the_log_histogram_is_labelled_in_the_targets_own_values(results, units):
    ax = charts.distribution(results.target.log_histogram, units, results.target.log_shift)
    assert ax.patches[0].get_data().values.sum() == results.split.train_rows
    assert_allclose([float(label.get_text()[1:]) for label in ax.get_xticklabels()], 10 ** ax.get_xticks())


def test_promised_against_achieved_starts_at_zero():
    outcome = SimpleNamespace(achieved_error=4.5, promised_error=2.0, reported_error=4.0)
    ax = charts.promised_against_achieved([5.0, 4.0, 6.0], [[], [outcome], []])
    assert_allclose(points(ax, marker="o"), [[1, 2, 3], [5, 4, 6]])
    assert_allclose(points(ax, marker="D"), [[2, 2], [4, 9]])
    assert ax.get_ylim()[0] == 0
    assert ax.get_ylim()[1] > 9
