"""Every row gets a line, depends on no other row, and is flagged where it could be read in two ways."""

import numpy as np
import pandas as pd
import pytest

from reporter import InputError
from tests.support import analysed, orchard

HEADER = "sold;area;state;noise\n"


@pytest.fixture(scope="module")
def model():
    random = np.random.default_rng(0)
    sold = pd.Timestamp("2022-01-01") + pd.to_timedelta(random.integers(0, 900, 300), "D")
    frame = pd.DataFrame(
        {
            "sold": sold,
            "area": random.integers(300, 2700, 300),
            "state": random.choice(["Poor", "Average", "Good"], 300),
            "noise": random.normal(size=300),
        }
    )
    return analysed(frame.assign(harvest=frame.area / 10 + 20 * sold.month + random.normal(0, 3, 300))).model


def predicted(model, tmp_path, text):
    (tmp_path / "new.csv").write_text(text)
    return model.predict_ranges(tmp_path / "new.csv")


@pytest.mark.parametrize("others", ["", "23.11.2023;950,5;Good;0,5\n", "23.11.2023;950.5;Good;0.5\n"])
def test_cells_that_read_two_ways_are_flagged_whatever_the_other_rows_show(model, tmp_path, others):
    clean = predicted(model, tmp_path, HEADER + "2024-03-01;1200;Good;1\n").iloc[0]
    first = predicted(model, tmp_path, HEADER + "01.03.2024;1.200;Good;1\n" + others).iloc[0]
    assert first.prediction == pytest.approx(clean.prediction)
    assert (clean.flag, first.flag) == ("", "could be read in two ways: area; could be read in two ways: sold")


def test_a_rows_own_cells_can_settle_it(model, tmp_path):
    rows = predicted(model, tmp_path, HEADER + "2024-03-25;1200;Good;0.5\n25/03/2024;1.200;Good;0,5\n")
    assert rows.prediction.iloc[1] == pytest.approx(rows.prediction.iloc[0])
    assert rows.flag.tolist() == ["", ""]


def test_every_row_gets_a_line(model, tmp_path):
    rows = predicted(model, tmp_path, HEADER + "soon;unknown;Good;none\n2024-03-01;900;Good;1\n;900;Average;1\n")
    assert rows.index.tolist() == [2, 3, 4]


def test_a_gap_is_flagged_in_a_main_input_only(model, tmp_path):
    rows = predicted(model, tmp_path, HEADER + "2024-03-01;;Good;1\n2024-03-01;900;Good;\n")
    assert rows.flag.tolist() == ["missing: area", ""]


def test_levels_that_differ_only_by_case_have_their_own_estimates():
    genotype = np.tile(["AA", "Aa", "aa"], 40)
    frame = pd.DataFrame({"genotype": genotype, "harvest": np.tile([10, 20, 40], 40) + np.arange(120) % 5})
    assert analysed(frame).model.predict(frame.head(3)) == pytest.approx([12, 22, 42], abs=0.2)


def test_new_rows_may_give_only_the_lower_part_of_a_stacked_name(tmp_path):
    body = "".join(f"{row % 4},{row % 9},{row % 7},{row % 9 * 3 + row % 4 + row % 5}\n" for row in range(80))
    (tmp_path / "t.csv").write_text(",Daily,Yearly,Total\nrows,sun,rain,harvest\n" + body)
    model = analysed(tmp_path / "t.csv").model
    assert predicted(model, tmp_path, "rows,sun,rain\n1,5,2\n").prediction.iloc[0] == pytest.approx(18, abs=0.5)


def test_half_converted_dates_are_refused(model):
    sold = [*(pd.Timestamp(2023, month, 4) for month in range(1, 6)), "13/04/2023", "14/04/2023", "15/04/2023"]
    with pytest.raises(InputError, match="swapped their day and month"):
        model.predict(pd.DataFrame({"sold": sold, "area": 900, "state": "Good", "noise": 0}))


def test_times_and_percentages_in_another_form_are_flagged():
    minutes, share = np.arange(120) % 59, np.arange(120) % 41
    frame = pd.DataFrame({"took": [f"{one}:30" for one in minutes], "off": [f"{one}%" for one in share]})
    model = analysed(frame.assign(harvest=minutes + share + np.arange(120) % 3)).model
    flags = model.predict_ranges(
        pd.DataFrame({"took": ["59:00", "1:01:00", "9:00"], "off": ["12%", "12", "0.25"]})
    ).flag
    assert flags.tolist() == ["", "could be read in two ways: took", "could be read in two ways: off"]


def test_an_empty_column_of_a_file_without_names_shifts_no_other(tmp_path):
    frame = orchard()
    frame.to_csv(tmp_path / "train.csv", index=False, header=False)
    model = analysed(tmp_path / "train.csv", table={"header": False, "names": list(frame)}).model
    new = frame[:20].assign(water=None)
    for rows in (new, new.drop(columns="harvest"), new.assign(harvest=None)):
        rows.to_csv(tmp_path / "new.csv", index=False, header=False)
        np.testing.assert_allclose(model.predict(tmp_path / "new.csv"), model.predict(new))
