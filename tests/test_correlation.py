import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.correlation import correlation, correlations


@given(st.integers(0, 10**6), st.integers(40, 200), st.sampled_from([0, 0.3]), st.sampled_from([0, 1e6]))
def test_it_equals_pandas_on_the_rows_that_both_columns_fill(seed, rows, gaps, offset):
    random = np.random.default_rng(seed)
    X = offset + random.normal(size=(rows, 5)).cumsum(axis=1)
    X[random.random(X.shape) < gaps] = np.nan
    expected = pd.DataFrame(X).corr().to_numpy()
    np.testing.assert_allclose(correlations(X[:, :2], X[:, 1:]), expected[:2, 1:], atol=1e-8)


@pytest.mark.parametrize("value", [0.0, 0.1, 1e9, np.nan, np.inf])
def test_a_column_without_spread_correlates_with_nothing(value):
    assert correlation(np.full(30, value), np.arange(30.0) ** 2) == pytest.approx(0, abs=1e-6)
