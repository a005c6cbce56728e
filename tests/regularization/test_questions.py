"""Many digits, Lemma 7's root, sweeps, sample sizes and tuning, each against another method."""

import csv
import json
import subprocess
import sys

import mpmath
import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import problems

import lemmata
from lemmata import InputError
from numerics.exact.logarithms import log
from numerics.exact.roots import positive_zero
from numerics.exact.trinomials import trinomial_root
from support import run

UNIT = {"C_t": 1, "C_K": 1, "M": 1, "source_norm": 1}
OPTIONS = "--C-t 1 --C-K 1 --M 1 --source-norm 1".split()
BOUNDS = st.sampled_from(["printed", "corrected", "sharp"])
positive = st.builds(fmpq, st.integers(1, 10**9), st.integers(1, 10**4))


@settings(max_examples=30)
@given(positive, st.integers(-300, 300))
def test_the_logarithm_agrees_with_arbs(x, zeros):
    x *= fmpq(10) ** zeros
    with ctx.workprec(70_000):
        ours = log(x)
    with ctx.workprec(71_000):
        assert ours.contains(arb(x).log()) and ours.rad() < arb(2) ** -69_900


@settings(max_examples=40)
@given(positive, positive, st.data(), st.sampled_from([60, 300, 9000]))
def test_the_fast_root_encloses_the_general_one(c1, c2, data, bits):
    denominator = data.draw(st.sampled_from([1, 2, 100, 10**6 + 3, 10**30 + 57]))
    q, gap = (fmpq(data.draw(st.integers(1, 9 * denominator)), denominator) for _ in range(2))
    gap += fmpq(1, 100)
    with ctx.workprec(bits):
        fast = trinomial_root(q + gap, q, c1, c2)
    with ctx.workprec(bits + 200):
        assert fast.contains(positive_zero([(fmpq(1), q + gap), (-c1, q), (-c2, fmpq(0))]))
    assert fast.rel_accuracy_bits() > bits - 30


@pytest.mark.parametrize("theta", ["0.37", "1/sqrt(2)", "123456789123456789/987654321987654323"])
def test_thousands_of_digits_solve_the_equation(theta):
    best = lemmata.gamma(m=1234577, **UNIT, theta=theta, t="1.3", digits=3000)
    with mpmath.workdps(3020):
        exponent = 1 / mpmath.sqrt(2) if "sqrt" in theta else mpmath.mpmathify(theta)
        g, v = (mpmath.mpf(best.decimals[name]) for name in ("gamma", "v"))
        first = (mpmath.log(80 * 1234577) + v ** -mpmath.mpf("1.3")) / (1234577 * v**2 / 4)
        second = 64 * v * (g + 1) / (exponent * g ** (exponent + 2))
        assert max(abs(first - 1), abs(second - 1)) < mpmath.mpf("1e-2997")


@pytest.mark.parametrize(
    ("arguments", "digits", "text"),
    [
        ((1, 1, 2, 1), 12, "1.61803398875"),
        ((1, 2, 2, 1), 5, "2.0000"),
        (("1/2", 5, 2, 1), 1, "2"),  # 2.5, and a tie goes to the even digit
        ((1, "35/4", 2, 1), 1, "4"),  # 3.5
        ((1, 6, "3/2", "1/2"), 3, "4.00"),
    ],
)
def test_lemma_7s_root(arguments, digits, text):
    assert lemmata.lemma_7_root(*arguments, digits=digits).decimal == text


def test_lemma_7s_root_needs_its_hypotheses():
    with pytest.raises(InputError, match="s > q"):
        lemmata.lemma_7_root(1, 1, 1, 1)


@settings(max_examples=60)
@given(problems(30), BOUNDS, st.booleans())
def test_a_sweep_agrees_with_the_certified_path(constants, bound, is_extreme):
    constants = {name: float(value) for name, value in constants.items()}
    constants |= {"m": 1e100, "delta": 1e-300} if is_extreme else {}
    swept, best = lemmata.sweep(**constants, bound=bound), lemmata.gamma(**constants, bound=bound)
    for name, exact in best.numbers.items():
        assert getattr(swept, name) == pytest.approx(float(exact), rel=1e-12, abs=0)


def test_a_sweep_broadcasts_and_checks_every_value():
    m, theta = np.logspace(1, 9, 9000)[:, None], np.array([0.2, 0.8])
    swept = lemmata.sweep(m=m, theta=theta, **UNIT)
    assert swept.gamma.shape == (9000, 2) and (np.diff(swept.E, axis=0) < 0).all()
    assert swept.gamma[-1, 1] == pytest.approx(float(lemmata.gamma(m=1e9, theta=0.8, **UNIT).gamma))
    for wrong in (1.0, np.nan):
        with pytest.raises(InputError, match="0 < theta < 1"):
            lemmata.sweep(m=m, theta=[0.5, wrong], **UNIT)


def test_the_sweep_command_writes_a_table_and_a_plot(tmp_path):
    assert run("sweep", "--m", "1e2:1e6:5", *OPTIONS, cwd=tmp_path).returncode == 0
    rows = list(csv.DictReader((tmp_path / "sweep/sweep.csv").read_text().splitlines()))
    assert [float(row["m"]) for row in rows] == [1e2, 1e3, 1e4, 1e5, 1e6]
    assert float(rows[-1]["gamma"]) == pytest.approx(float(lemmata.gamma(m=1e6, **UNIT).gamma))
    assert (tmp_path / "sweep/sweep.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("options", ["--m 1:10 --M 1e200", "--m 1:1e250"])
def test_the_sweep_command_refuses_what_overflows(options, tmp_path):
    done = run("sweep", *OPTIONS, *options.split(), cwd=tmp_path)
    assert done.returncode == 2 and done.stderr.startswith("error: ") and "float" in done.stderr


@pytest.mark.parametrize("bound", ["printed", "corrected", "sharp"])
@pytest.mark.parametrize("target", ["0.001", "1", "30"])
def test_the_sample_size_is_the_least(bound, target):
    m = lemmata.sample_size(target, **UNIT, bound=bound)
    short, enough = (lemmata.gamma(m=n, **UNIT, bound=bound, digits=90).E for n in (m - 1 or 1, m))
    with mpmath.workdps(90):
        assert enough <= mpmath.mpf(target) and (m == 1 or mpmath.mpf(target) < short)


def test_tuning_beats_every_point_of_a_grid():
    best = json.loads(run("tune", "--m", "1e9", "--json").stdout)
    grid = [(theta, t) for theta in ("0.1", "0.5", "0.9") for t in ("0.3", "1", "1.7")]
    errors = [lemmata.gamma(m=1e9, problem="circle", theta=theta, t=t).E for theta, t in grid]
    assert float(best["E"]) < min(errors)
    chosen = {name: best["constants"][name] for name in ("theta", "t")}
    assert lemmata.gamma(m=1e9, problem="circle", **chosen).decimals["E"] == best["E"]


@pytest.mark.parametrize("arguments", [["--help"], ["gamma", "--m", "1e6", *OPTIONS]])
def test_gamma_and_help_start_without_the_heavy_libraries(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "lemmata", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "click" in imported and not imported & {"sympy", "z3", "matplotlib", "numpy"}


@pytest.mark.parametrize("varied", [{"theta": [0.25, 0.5]}, {"t": [0.5, 1.5]}, {"C_K": [1, 3]}])
def test_a_sweep_derives_a_problems_constants_at_each_exponent(varied):
    ((name, values),) = varied.items()
    swept = lemmata.sweep(m=1000, problem="circle", **varied)
    singly = [float(lemmata.gamma(m=1000, problem="circle", **{name: x}).gamma) for x in values]
    assert swept.gamma == pytest.approx(singly, rel=1e-11)


def test_tune_says_which_exponent_is_at_an_edge():
    assert lemmata.tune(m=10**9, bound="sharp").at_edge == ("theta",)
    best = lemmata.tune(m=1000)
    assert best.at_edge == ("theta",) and str(best.problem.t) == "1.22"
