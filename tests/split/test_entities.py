"""Entities are found by their structure, and things that only look like them are left alone."""

import tomllib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.study.starter import starter_study
from tests.support import decisions, orchard

RANDOM = np.random.default_rng(0)


def in_sets(sizes, seed=0, **labels):
    """An orchard whose plots come in sets that share a slope and a depth. Each label is made from a set's number."""
    random, number = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    slope, depth = random.normal(20, 5, len(sizes)).round(1), random.normal(3, 0.5, len(sizes)).round(2)
    frame = orchard(len(number), seed).assign(slope=slope[number], depth=depth[number])
    return frame.assign(**{name: label(number) for name, label in labels.items()}), number


def words(number):
    return [f"{chr(97 + one % 26)}{chr(97 + one // 26)}" for one in number]


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.integers(30, 150), st.integers(3, 10))
def test_sets_without_a_label_stay_on_one_side(seed, count, size):
    frame, number = in_sets([size] * count, seed)
    order = np.random.default_rng(seed).permutation(len(frame))
    made = decisions(frame.iloc[order])
    assert made.resolved.study.split.entities == ("slope", "depth")
    assert not set(number[order][made.split.train]) & set(number[order][made.split.test])
    assert made.resolved.study.columns["slope"].role == "numeric"


@pytest.mark.parametrize("label", [lambda number: number + 500, words])
def test_a_label_becomes_the_group(label):
    study = decisions(in_sets([6] * 80, k=label)[0]).resolved.study
    assert (study.split.method, study.split.group, study.columns["k"].role) == ("group", "k", "group")


@pytest.mark.parametrize(
    ("sizes", "name"), [([6] * 80, "village"), (400 // np.arange(2, 60), "k")], ids=["places", "a few large ones"]
)
def test_a_standing_set_stays_an_input(sizes, name):
    study = decisions(in_sets(sizes, **{name: words})[0]).resolved.study
    assert (study.split.method, study.split.entities, study.columns[name].role) == ("stable", (name,), "categorical")


AGE, MONTH = RANDOM.integers(18, 70, 600), np.repeat(np.arange(1, 41), 15)
BUILT = RANDOM.integers(1900, 2000, 600)
NO_ENTITIES = {
    "functions of one measure": {"q": AGE, "squared": AGE**2, "decade": AGE // 10},
    "close measures": {"q": AGE, "r": AGE + RANDOM.integers(-1, 2, 600)},
    "a value that often repeats another": {"q": BUILT, "r": np.where(AGE < 55, BUILT, RANDOM.permutation(BUILT))},
    "an area that is zero for one kind": {"q": BUILT * (AGE > 37), "r": words((1 + MONTH % 5) * (AGE > 37))},
    "a grid of doses": {"q": np.arange(600) % 20 * 2.5, "r": np.arange(600) // 20 % 15 * 1.5},
}


@pytest.mark.parametrize("kind", NO_ENTITIES)
def test_other_structure_is_no_entity(kind):
    assert decisions(orchard(600).assign(**NO_ENTITIES[kind])).resolved.study.split.entity_columns == ()


@pytest.mark.parametrize("along", [MONTH // 10, (100 + 40 * np.sin(MONTH / 8)).round(1)], ids=["a diet", "a budget"])
def test_a_numbering_that_could_be_a_measure_stays_an_input(along):
    study = decisions(orchard(600).assign(q=MONTH, along=along)).resolved.study
    assert (study.split.method, study.split.entities, study.columns["q"].role) == ("stable", ("q",), "numeric")


@pytest.mark.parametrize("jobs", [25, 100])
def test_a_hierarchy_of_categories_stays_an_input(jobs):
    job = RANDOM.integers(0, jobs, 800)
    study = decisions(orchard(800).assign(job=words(job), sector=words(job % 4))).resolved.study
    assert (study.split.method, study.columns["job"].role) == ("stable", "categorical")


def test_gaps_in_its_own_columns_do_not_break_up_an_entity():
    frame, _ = in_sets([8] * 80, k=words)
    frame = frame.assign(slope=frame.slope.mask(frame.index % 5 == 0), depth=frame.depth.mask(frame.index % 7 == 0))
    assert decisions(frame).resolved.study.split.group == "k"


@pytest.mark.parametrize(("sizes", "dropped"), [([40] * 12, []), ([8] * 80, ["depth"])], ids=["few", "one column"])
def test_thin_evidence_still_gets_new_entities_tried(sizes, dropped):
    assert "slope" in decisions(in_sets(sizes)[0].drop(columns=dropped)).resolved.study.split.entities


def test_copied_rows_are_no_entities():
    assert decisions(pd.concat([orchard(200)] * 3)).resolved.study.split.entity_columns == ()


def test_the_study_overrules_the_search():
    frame, _ = in_sets([6] * 80, k=words)
    assert decisions(frame, split={"entities": []}).resolved.study.split.method == "stable"
    kept = decisions(frame, columns={"k": {"role": "categorical"}}).resolved.study
    assert (kept.split.method, kept.split.entities, kept.columns["k"].role) == ("group", ("k",), "categorical")


@pytest.mark.parametrize("labels", [{}, {"k": words}, {"village": words}])
def test_what_init_writes_gives_the_same_split(labels):
    frame, _ = in_sets([6] * 80, **labels)
    first = decisions(frame)
    written = tomllib.loads(starter_study(first.resolved, first.split.plan.reason, "table.csv"))
    again = decisions(frame, split=written["split"], columns=written["columns"])
    assert (again.resolved.study, again.split.test.tolist()) == (first.resolved.study, first.split.test.tolist())
