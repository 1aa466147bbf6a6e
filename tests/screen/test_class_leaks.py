"""What gives a class away, and what only tells it well."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine

from tests.support import birds, classified, customers, decisions

FRAME = customers(1000)
LEAVES = (FRAME.churn == "yes").to_numpy()
RANDOM = np.random.default_rng(1)
REASONS = RANDOM.choice(["price", "moved", "service", "other"], 1000)
AMOUNTS = RANDOM.gamma(2, 40, 1000).round(2)
DATES = pd.Series(pd.Timestamp("2023-01-01") + pd.to_timedelta(RANDOM.integers(0, 360, 1000), "D"))
SOME, FEW = RANDOM.random(1000) < 0.4, RANDOM.random(1000) < 0.004


def leaks(frame, target="churn", **settings):
    return {leak.culprits[0]: leak.form for leak in decisions(frame, target, **settings).screening.leaks}


@pytest.mark.parametrize(
    ("column", "form"),
    [
        (np.where(LEAVES, REASONS, None), "filled_by_class"),
        (np.where(LEAVES & SOME, REASONS, None), "filled_by_class"),
        (np.where(LEAVES ^ FEW, REASONS, None), "filled_by_class"),
        (DATES.where(LEAVES), "filled_by_class"),
        (DATES.where(~LEAVES), "filled_by_class"),
        (np.where(LEAVES & SOME, REASONS, "none"), "varied_by_class"),
        (np.where(LEAVES, AMOUNTS, 0), "nonzero_by_class"),
        (np.where(LEAVES, 0, AMOUNTS), "nonzero_by_class"),
        (DATES.where(LEAVES, pd.Timestamp("2099-12-31")), "varied_by_class"),
        (np.where(LEAVES, REASONS, np.where(SOME, "active", "dormant")), "own_levels"),
        (np.where(LEAVES & SOME, AMOUNTS, 0), "nonzero_by_class"),
        (np.where(LEAVES & (AMOUNTS > 30), REASONS, np.where(SOME, "active", "paused")), "own_levels"),
        (LEAVES * 1, "nonzero_by_class"),
    ],
)
def test_a_column_that_is_set_afterwards(column, form):
    assert leaks(FRAME.assign(later=column)) == {"later": form}


@pytest.mark.parametrize("measure", [AMOUNTS, RANDOM.integers(1, 6, 1000), DATES])
def test_classes_that_were_cut_from_a_column(measure):
    measure = pd.Series(measure)
    assert leaks(FRAME.assign(measure=measure, churn=measure > measure.quantile(0.7))) == {"measure": "cut"}


def test_what_was_worked_out_from_a_leak_goes_with_it():
    spent = np.where(LEAVES, 0, AMOUNTS)
    frame = FRAME.assign(spent=spent, share=((spent + 0.1) / RANDOM.uniform(900, 1100, 1000)).round(7))
    assert leaks(frame) == {"spent": "nonzero_by_class", "share": "companion"}


def test_a_rare_class_and_one_class_of_several():
    is_rare = np.arange(1000) % 50 == 0
    assert leaks(FRAME.assign(churn=is_rare, why=np.where(is_rare, REASONS, None))) == {"why": "filled_by_class"}
    frame = birds(1000)
    report = classified(frame.assign(ringed=DATES.where(frame.kind.isin(["kind B", "kind D"]))), "kind")
    assert (
        "“ringed” is filled in only where “kind” is “kind B” or “kind D”. That gives the answer away" in report.verdict
    )


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer, load_digits])
@pytest.mark.parametrize("most_classes", [2, 10])
def test_classes_that_are_simply_easy(load, most_classes):
    frame = load(as_frame=True).frame.query(f"target < {most_classes}")
    found = decisions(frame, "target", {"kind": "classes"}).screening
    assert not found.leaks
    assert not found.dominance.looks_like_the_answer


@pytest.mark.parametrize("seed", range(8))
def test_gaps_and_rare_values_that_fall_by_chance(seed):
    random, frame = np.random.default_rng(seed), customers(400, rate=-3.5 * (seed % 2), seed=seed)
    for share in (0.02, 0.1, 0.5, 0.9):
        frame[f"gaps {share}"] = np.where(random.random(400) < share, AMOUNTS[:400], np.nan)
        frame[f"zeros {share}"] = np.where(random.random(400) < share, AMOUNTS[400:800], 0)
    assert not leaks(frame)


def test_a_flag_that_settles_some_cases_stays_with_a_caution():
    report = classified(FRAME.assign(refused=(LEAVES & SOME) * 1))
    assert [finding.code for finding in report.findings] == ["dominant_column"]
    assert re.search(
        "“refused” differs from zero in (3[5-9]|4[0-5])% of the training rows where “churn” is “yes”", report.verdict
    )
    without = report.selected.headline.without
    assert without.log_loss == pytest.approx(classified(FRAME).selected.headline.scores["log_loss"], rel=0.05)
    assert f"In a trial without “refused”, {without.hits:.0%} of the top tenth were “yes”" in report.verdict


def test_products_that_each_have_their_category_are_no_leak():
    product = np.r_[np.zeros(40, dtype=int), RANDOM.integers(1, 40, 960)]
    kinds = np.where(product == 0, "vans", np.array(["cars", "bikes", "boats"])[product % 3])
    assert not leaks(FRAME.assign(make=[f"make {one}" for one in product], churn=kinds))


def test_a_trait_of_each_entity_does_not_pass_for_its_class():
    customer = np.arange(1000) // 8
    frame = FRAME.assign(customer_id=customer, size=AMOUNTS[customer], churn=LEAVES[customer])
    found = decisions(frame, "churn").screening
    assert (found.leaks, found.dominance.columns) == ((), ())


def test_a_code_for_easy_classes_goes_and_the_measurements_stay():
    frame = load_iris(as_frame=True).frame
    assert leaks(frame.assign(churn=frame.target.map("kind {}".format))).keys() == {"target"}


def test_strong_inputs_do_not_hide_a_recovery():
    strong = {f"score {at}": (3 * LEAVES + RANDOM.normal(size=1000)).round(2) for at in range(4)}
    assert leaks(FRAME.assign(**strong, recovered=np.where(LEAVES & SOME, AMOUNTS, 0))) == {
        "recovered": "nonzero_by_class"
    }
