import tomllib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reporter
from reporter.resources import EXAMPLE_STUDY
from reporter.study.file import load_study, parse_study, study_text
from reporter.study.starter import starter_study
from tests.support import RIDGES, ROOT, analysed, decisions, orchard


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "x"\n[target]\nname = "y"', "Did you mean “title”"),
        ('[target]\nnmae = "y"', "Did you mean “name”"),
        ('[target]\nname = "y"\n[columns.a]\nrloe = "text"', "Did you mean “role”"),
        ('[target]\nname = "y"\n[models.xgboost]\nmax_dept = [3]', "Did you mean “max_depth”"),
        ('[target]\nname = "y"\n[columns.a]\nrole = "number"', "'numeric'"),
        ('[target]\nname = "y"\n[split]\nfolds = 1', "split.folds"),
        ('[target]\nname = "y"\n[models]\nalphas = 3', "list"),
        ('[target]\nname = "y"\n[models]\ncost_over = 3', "both"),
        ('title = "x"', "`target` is missing"),
        ("[target\n", "not valid TOML"),
    ],
)
def test_a_bad_study_gets_one_clear_message(tmp_path, text, message):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(reporter.InputError, match=message):
        load_study(tmp_path / "s.toml")


@given(st.text(min_size=1), st.text())
def test_any_text_survives_being_written(name, text):
    study = parse_study({"title": text, "target": {"name": "y"}, "columns": {name: {"meaning": text}}})
    assert parse_study(tomllib.loads(study_text(study, {("columns", name): [text]}))) == study


def test_escapes_survive_being_written():
    study = parse_study({"title": "\x1b[2J C:\\else \\\x1b", "target": {"name": "y"}})
    assert parse_study(tomllib.loads(study_text(study))) == study


def test_building_what_init_writes_gives_the_same_numbers():
    random, frame = np.random.default_rng(1), orchard()
    frame = frame.assign(
        id=range(400),
        grade=random.choice(["low", "medium", "high"], 400),
        sold=pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 900, 400), "D"),
        tax=frame.harvest * 0.2,
        depth=np.where(np.arange(400) % 9, random.uniform(1, 5, 400), -999),
    )
    made = decisions(frame)
    text = starter_study(made.resolved, made.split.plan.reason, "table.csv")
    assert "allow_leak" not in text
    assert "# Leak: the target on another scale." in text
    direct, written = analysed(frame), reporter.analyze(frame, study=tomllib.loads(text) | {"models": RIDGES})
    assert (written.models, written.selected, written.findings) == (direct.models, direct.selected, direct.findings)
    assert written.study == direct.study


def test_the_ames_study_accounts_for_every_column():
    study = load_study(EXAMPLE_STUDY)
    table = pd.read_csv(ROOT / "data" / "ames.csv", keep_default_na=False)
    assert table.shape == (2930, 82)
    assert (table["Mas Vnr Type"] == "None").sum() == 1752
    assert list(study.columns) == list(table.columns[:-1])
    assert all(
        c.meaning and c.available and c.assumption and (c.missing or c.absent_when_zero) for c in study.columns.values()
    )
