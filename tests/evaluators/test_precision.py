"""The global precisions of mpmath and Arb: no call changes them, or suffers from another's."""

import sys
from concurrent.futures import ThreadPoolExecutor

import mpmath
import pytest
from flint import ctx

import lemmata
from numerics.exact.precision import PRECISION_TURN, arb_precision


def ridge(digits):
    return lemmata.ridge_coefficients(
        lambda s, t: mpmath.exp(-((s - t) ** 2)), range(5), [1, 0, 1, 0, 1], "1e-9", digits
    )


def gamma(digits):
    return lemmata.gamma(problem="circle", m=1000, digits=digits).decimals["gamma"]


def experiment(m):
    return lemmata.experiment(m=[m]).rows[0].choices


def evaluate(digits):
    return tuple(lemmata.evaluate(lemmata.Claim("a", "exp(x) > x"), {"x": "1/3"}, digits))


CALLS = [
    lambda: ridge(10),
    lambda: ridge(200),
    lambda: gamma(10),
    lambda: gamma(3000),
    lambda: experiment(10**9),
    lambda: evaluate(100),
    lambda: lemmata.lemma_7_root(1, 1, 3, 1, digits=500).decimal,
    lambda: lemmata.sample_size(1, problem="circle", bound="sharp"),
]


@pytest.fixture
def quick_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def test_calls_in_threads_give_what_they_give_alone(quick_switches):
    alone, before = [call() for call in CALLS], (mpmath.mp.prec, ctx.prec)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda call: call(), CALLS * 6)) == alone * 6
    assert (mpmath.mp.prec, ctx.prec) == before


@pytest.mark.parametrize("call", CALLS)
def test_the_callers_precision_is_neither_used_nor_changed(call):
    usual = call()
    with mpmath.workprec(7), ctx.workprec(7):
        assert call() == usual
        assert (mpmath.mp.prec, ctx.prec) == (7, 7)


def is_another_threads_turn():
    def try_it():
        if is_taken := PRECISION_TURN.acquire(blocking=False):
            PRECISION_TURN.release()
        return is_taken

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(try_it).result()


def test_other_threads_wait_until_the_outermost_precision_is_put_back():
    before = ctx.prec
    with arb_precision(100):
        with arb_precision(200):
            assert (ctx.prec, is_another_threads_turn()) == (200, False)
        assert (ctx.prec, is_another_threads_turn()) == (100, False)
    assert (ctx.prec, is_another_threads_turn()) == (before, True)


@pytest.mark.parametrize("bits, error", [(100, ZeroDivisionError), (0, ValueError)])
def test_an_error_ends_a_threads_turn(bits, error):
    before = ctx.prec
    with pytest.raises(error), arb_precision(bits):
        raise ZeroDivisionError
    assert (ctx.prec, is_another_threads_turn()) == (before, True)
