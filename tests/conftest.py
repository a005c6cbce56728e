import sys

import pytest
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


@pytest.fixture(scope="session")
def printed():
    """The results for the paper as printed, by id."""
    return {r.id: r for r in lemmata.check(lemmata.paper("cucker-smale"), timeout=AMPLE)}
