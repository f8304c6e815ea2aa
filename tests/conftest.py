import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("comparisons", "oracle")

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

# NumPy's BLAS would start a spinning thread for each core in every process that a test starts, and nothing uses it.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    # The oracle makes millions of tuples, and each full collection would walk every imported module again.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def corpus():
    """The folder of other people's files, which is not part of the project."""
    folder = os.environ.get("GRIDBREACH_CORPUS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GRIDBREACH_CORPUS does not name the folder of outside test data")
    return Path(folder).resolve()
