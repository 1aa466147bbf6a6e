import pickle

import numpy as np

from reporter.analysis.results.root import Results
from reporter.render.pages import report_html
from tests.support import analysed, orchard


def test_every_key_of_the_results_is_an_attribute(default_report):
    assert {name: getattr(default_report, name) for name in Results.model_fields} == dict(default_report.results)


def test_a_pickled_report_is_the_same_report(default_report):
    copy, rows = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(default_report)))), orchard(20, seed=3)
    assert copy.results == default_report.results
    assert copy.files() == default_report.files()
    assert copy.model.predict_ranges(rows).equals(default_report.model.predict_ranges(rows))


def test_a_pickle_holds_neither_the_table_nor_a_metrics_function():
    frame = orchard().assign(tag=[f"secret-{number}" for number in range(400)])
    report = analysed(frame, metric=lambda y, predictions: np.abs(y - predictions).mean())
    assert b"secret" not in pickle.dumps(report)
    assert report.reproduction.own_metric == report.metrics.primary == "custom"


def test_the_page_is_a_function_of_results_json_alone(default_report):
    assert report_html(Results.model_validate_json(default_report.json)) == default_report.html
