import pickle
import sys
from functools import cache

import pytest
from filelock import FileLock
from flint import ctx
from hypothesis import HealthCheck, settings

import lemmata
from support import AMPLE
from theory.search.witness.sampler import SEARCH_BITS

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _as_in_a_worker():
    sys.setrecursionlimit(6000)
    with ctx.workprec(SEARCH_BITS):
        yield


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("PYTEST_ADDOPTS", raising=False)  # some tests run pytest
        yield


@pytest.fixture(scope="session")
def results_of(tmp_path_factory, worker_id):
    """A built-in paper's results by id, worked out once for all of pytest's processes."""
    base = tmp_path_factory.getbasetemp()
    folder = base if worker_id == "master" else base.parent

    @cache
    def results(name):
        with FileLock(folder / f"{name}.lock"):
            if not (path := folder / f"{name}.pickle").exists():
                path.write_bytes(pickle.dumps(lemmata.check(lemmata.paper(name), timeout=AMPLE)))
        return {result.id: result for result in pickle.loads(path.read_bytes())}

    return results
