"""The kernel replays what the cache holds for a claim, and believes none of it."""

import sys
from dataclasses import replace

import pytest

import lemmata
from lemmata import Claim
from support import AMPLE, claim
from theory import papers
from theory.claims.answers import Answer, Progress
from theory.kernel.verdicts import Verdict
from theory.running import checking, planning
from theory.running.cache import ClaimCache
from theory.running.claim_jobs import Confirmed
from theory.running.planning import claim_job
from theory.running.pool import Ending


@pytest.fixture(scope="module")
def pool():
    yield (pool := checking.new_pool())
    pool.close()


@pytest.fixture
def check(pool, tmp_path, monkeypatch):
    """Gives each verdict, and how it was come by."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    ways, ending = {}, planning.Planner.ending

    def noted(self, entry, fresh):
        is_replayed = fresh is not None and isinstance(fresh.answer, Confirmed)
        ways[entry.id] = "kept" if fresh is None else "replayed" if is_replayed else "searched"
        return ending(self, entry, fresh)

    monkeypatch.setattr(planning.Planner, "ending", noted)

    def check(*claims, timeout=AMPLE, **options):
        check.results = checking.check(claims, timeout=timeout, jobs=1, pool=pool, **options)
        return [f"{result.verdict} {ways[result.id]}" for result in check.results]

    return check


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("log(x) < x | x > 0", "proved"),
        ("x**2 > x | x > 0", "refuted"),
        ("1/x**2 > 0", "undefined"),
        ("x > 0 | x > 1; x < 0", "vacuous"),
    ],
)
def test_a_second_run_replays_the_evidence_and_says_the_same(check, text, verdict):
    assert check(claim(text), proofs=True) == [f"{verdict} searched"]
    (first,) = check.results
    assert check(claim(text, "renamed"), proofs=True) == [f"{verdict} replayed"]
    for field in ("message", "proof", "holds_if", "trusts", "judgement"):
        assert getattr(check.results[0], field) == getattr(first, field)
    assert check(claim(text), proofs=True, cache=False) == [f"{verdict} searched"]


@pytest.mark.parametrize("forged", [Verdict.PROVED, Verdict.VACUOUS, Verdict.UNDEFINED])
def test_evidence_that_does_not_follow_is_replaced(check, forged):
    true, false = claim("x**2 >= 0"), claim("x**2 > 0")
    check(true)
    judgement = replace(check.results[0].judgement, verdict=forged)
    lie = Ending(Answer(Progress(judgement)), "", 0.0, is_repeatable=True)
    ClaimCache().put(claim_job(false, {}, AMPLE, False), lie)
    assert [*check(false), *check(false)] == ["refuted searched", "refuted replayed"]


def test_a_change_to_a_used_claim_reaches_its_user(check):
    user = Claim("user", "x < 1", ["x < 0"], uses=["used"])
    assert check(Claim("used", "y**2 >= 0"), user)[1] == "proved searched"
    assert check(Claim("used", "y**2 >= 0"), user)[1] == "proved replayed"
    assert check(Claim("used", "y**2 > 0"), user) == ["refuted searched", "proved searched"]
    assert check.results[1].standing == "unsupported"


def test_an_open_claim_is_kept_for_no_longer_timeout(check):
    cited = Claim("a", "exp(x) > 0", cited="a book")
    ways = [check(cited, timeout=AMPLE + t)[0] for t in (1, 1, 0, 2)]
    assert ways == ["cited searched", "cited kept", "cited kept", "cited searched"]


def test_a_replay_that_is_cut_short_keeps_the_evidence(check):
    check(true := claim("x**2 >= 0"))
    planner = planning.Planner({}, 0.001, False, True)
    planner.job(true)
    planner.ending(true, Ending(None, "it reached the time limit", 0.0, is_repeatable=True))
    assert check(true) == ["proved replayed"]


def test_a_paper_from_the_cache_stands_beside_its_repair(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    printed = lemmata.paper()
    repair = lemmata.paper(printed.repair)
    papers.Storage("papers").put("cucker-smale", printed)
    monkeypatch.delitem(sys.modules, papers.BUILT_IN["cucker-smale"])
    kept = lemmata.load("cucker-smale")
    assert kept is not printed and list(kept.beside(repair)) == list(printed.beside(repair))
    assert papers.BUILT_IN["cucker-smale"] not in sys.modules
