import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_validate

from reporter import InputError
from tests.support import analysed, orchard

NEW = orchard(40, seed=9).drop(columns="harvest")


def test_it_is_a_scikit_learn_estimator(default_report):
    model, frame = default_report.model, orchard(120)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(NEW), model.predict(NEW))
    with pytest.raises(NotFittedError):
        clone(model).predict(NEW)
    assert cross_validate(model, frame.drop(columns="harvest"), frame.harvest, cv=2)["test_score"].min() > 0.85


def test_it_names_the_columns_that_it_needs():
    frame = orchard().assign(tree_id=range(400), tax=lambda rows: rows.harvest / 5, sheds=np.arange(400) % 2)
    frame["roof"] = ["tin", None, None, "tile"] * 100
    model = analysed(frame, columns={"roof": {"absent_when_zero": "sheds"}, "sheds": {"role": "dropped"}}).model
    assert list(model.feature_names_in_) == ["water", "sun", "wind", "soil", "sheds", "roof"]
    assert model.n_features_in_ == 6
    np.testing.assert_array_equal(model.predict(frame[model.feature_names_in_]), model.predict(frame))
    assert not hasattr(clone(model), "feature_names_in_")


def test_it_is_refitted_on_all_rows():
    frame = orchard().drop(columns="soil")
    X = frame.drop(columns="harvest")
    model = analysed(frame, models={"names": ["linear"]}).model
    np.testing.assert_allclose(model.predict(NEW), LinearRegression().fit(X, frame.harvest).predict(NEW[list(X)]))


def test_a_rows_prediction_does_not_depend_on_the_others(default_report):
    rows = NEW.copy()
    rows.loc[0, "water"] = rows.loc[1, "soil"] = None
    alone = [default_report.model.predict(rows.iloc[[at], ::-1])[0] for at in range(6)]
    np.testing.assert_allclose(alone, default_report.model.predict(rows)[:6], rtol=1e-10)


def test_unfamiliar_rows_are_flagged(default_report):
    rows = NEW.head(5).astype(object)
    rows.loc[1, "soil"], rows.loc[2, "water"], rows.loc[3, "sun"], rows.loc[4, "soil"] = "peat", 400, "lots", " CLAY "
    predictions = default_report.model.predict_ranges(rows)
    assert predictions.flag.tolist() == [
        "",
        "unseen level: soil",
        "far outside the training range: water",
        "unreadable: sun",
        "",
    ]
    assert ((predictions.lower < predictions.prediction) & (predictions.prediction < predictions.upper)).all()


def test_a_lacking_column_is_named(default_report):
    with pytest.raises(InputError, match="lack “water”"):
        default_report.model.predict(NEW.drop(columns="water"))


def test_new_rows_are_read_as_the_training_rows_were(tmp_path):
    random = np.random.default_rng(0)
    days, weight = random.integers(0, 300, 300), random.integers(500, 9000, 300)
    frame = pd.DataFrame(
        {
            "day": (pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")).strftime("%d/%m/%Y"),
            "weight": [f"{value:,},5".replace(",", ".", int(value >= 1000)) for value in weight],
            "zip": random.choice(["02134", "10001", "94105"], 300),
            "review": random.choice(["good and cheap", "bad"], 300),
        }
    )
    frame["harvest"] = days + weight / 10 + 500 * (frame.zip == "02134") + random.normal(0, 3, 300)
    frame.to_csv(tmp_path / "train.csv", sep=";", index=False)
    # Alone, each of these cells could be read another way.
    (tmp_path / "new.csv").write_text("day;weight;zip;review\n02/03/2024;1.200;2134;bad\n;;;\n")
    predictions = analysed(tmp_path / "train.csv", models={"names": ["linear"]}).model.predict(tmp_path / "new.csv")
    assert len(predictions) == 2
    assert predictions[0] == pytest.approx(61 + 120 + 500, abs=4)


def test_new_rows_from_another_locale_are_read_right_or_refused(tmp_path):
    random, frame = np.random.default_rng(0), orchard()
    frame["area"], frame["shade"] = (
        random.integers(500, 3000, 400),
        [f"{share}%" for share in random.integers(0, 90, 400)],
    )
    frame["day"] = (pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, 400), "D")).strftime(
        "%d/%m/%Y"
    )
    model = analysed(frame.assign(harvest=frame.harvest + frame.area / 10)).model
    new = frame.head(2).assign(area=[2150, 1200], day=["02/03/2024", "25/03/2024"])
    new.assign(area=["2.150", "1.200"]).to_csv(tmp_path / "german.csv", sep=";", decimal=",", index=False)
    np.testing.assert_allclose(model.predict(tmp_path / "german.csv"), model.predict(new))
    with pytest.raises(InputError, match="are read day first"):
        model.predict(new.assign(day=["03/02/2024", "03/25/2024"]))
    with pytest.raises(InputError, match="bare fractions"):
        model.predict(new.assign(shade=[0.37, 0.5]))


def test_free_text_helps_and_is_never_listed():
    random, frame = np.random.default_rng(0), orchard()
    words = ["alder", "birch", "cedar", "blight", "elm", "fir", "hazel", "ivy", "larch", "maple", "oak", "pine"]
    frame["remarks"] = [" ".join(random.choice(words, 7)) for _ in range(400)]
    frame["harvest"] -= 60 * frame.remarks.str.contains("blight")
    report = analysed(frame, models={"names": ["ridge", "ridge_tamed"]})
    assert report.selected.test["rmse"] < 7
    assert "blight" not in report.html + report.json
