import pytest
from hypothesis import settings

from reporter.split import partition
from tests.support import analysed, orchard

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def small_samples(monkeypatch):
    """Makes a table of a few thousand rows large enough to be tuned on a sample."""
    for name, rows in {"LARGEST_UNSAMPLED": 2000, "SAMPLE_ROWS": 600, "RESERVE_ROWS": 1000}.items():
        monkeypatch.setattr(partition, name, rows)


@pytest.fixture(scope="session")
def default_report():
    """Every default model, on a table with gaps."""
    frame = orchard(500)
    frame.loc[::17, "water"] = None
    frame.loc[::23, "soil"] = None
    return analysed(frame, models={})
