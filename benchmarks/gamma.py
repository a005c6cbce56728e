"""γ* beside its floor, PARI, mpmath's findroot and SciPy's find_root, in one run.

The floor is one evaluation of ln(4m/δ) by Arb, and of both equations as sparse polynomials, at full
precision. Each timing at many digits has a process of its own; "again" is a second call in it, when
Arb and lemmata have cached their constants. The argument `minimize` measures that row alone.
"""

import json
import shutil
import subprocess
import sys
import time
import timeit
from itertools import product

import mpmath
import numpy as np
from flint import arb, ctx, fmpq
from scipy.optimize.elementwise import find_root

import lemmata

M = 1_234_577  # with a large prime factor, so that ln(4m/δ) is no sum of cached logarithms
UNIT = {"C_t": 1, "C_K": 1, "M": 1, "source_norm": 1}
PAIRS = (("1/2", "1"), ("37/100", "13/10"))
PARI = """default(parisizemax, 2^31); default(realprecision, {digits} + 10);
th = {theta}; t = {t}; c0 = {m}/4; L = log(80*{m});
v = solve(x = 1e-3, 1, c0*x^2 - L - (1/x)^t);
g = solve(x = 1e-1, 1e2, th*x^(th + 2) - 64*v*(x + 1));
print(g); print(v); print(g^th + 32*(1 + 1/g)^2*v);"""

BOUND = "g**(3/2) + log(20)/(1000*sqrt(g)) + 1/(10**6*g)"
PARI_MINIMUM = """default(parisizemax, 2^31);
default(realprecision, {digits} + 10); L = log(20);
g = solve(g = 1e-2, 1e-1, 3/2*sqrt(g) - L/(2000*g*sqrt(g)) - 1/(10^6*g^2));
print(g); print(g^(3/2) + L/(1000*sqrt(g)) + 1/(10^6*g));"""


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def floor(theta, t, digits):
    ctx.prec = int(digits * 3.322) + 40
    theta, t, w = fmpq(theta), fmpq(t), arb(2).sqrt()

    def evaluate():
        log = arb(80 * M).log()
        low = w ** int(t.p)
        first = low * w ** int(2 * t.q) - log * low - 1
        x = w ** int(theta.q)
        return first, w ** int(theta.p) * x * x - log * x - 1

    return evaluate


def ours(theta, t, digits):
    gamma = lemmata.gamma
    return lambda: gamma(m=M, **UNIT, theta=theta, t=t, digits=digits)


def by_findroot(theta, t, digits):
    def solve():
        with mpmath.workdps(digits + 10):
            th, tt, log = mpmath.mpmathify(theta), mpmath.mpmathify(t), mpmath.log(80 * M)
            v = mpmath.findroot(lambda x: M * x**2 / 4 - log - x**-tt, (0.01, 0.03), maxsteps=99)
            return mpmath.findroot(
                lambda x: th * x ** (th + 2) - 64 * v * (x + 1), (2, 3), maxsteps=99
            )

    return solve


def apart(what, theta, t, digits):
    """The least times of a first and a second call, each from three processes."""
    command = [sys.executable, __file__, what, theta, t, str(digits)]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(3)]
    return [min(column) for column in zip(*runs, strict=True)]


def against_the_floor():
    print("| Digits | θ, t | Floor, s | lemmata ÷ floor | Again: floor, s | lemmata ÷ floor |")
    print("|---|---|---|---|---|---|")
    for digits in (100_000, 1_000_000):
        for theta, t in PAIRS:
            least, own = (apart(what, theta, t, digits) for what in ("floor", "ours"))
            cells = " | ".join(f"{a:.2f} | {b / a:.2f}" for a, b in zip(least, own, strict=True))
            print(f"| {digits:,} | {theta}, {t} | {cells} |", flush=True)


def beside_pari(script, arguments, digits, repeats):
    """The least time of each whole process. Their first numbers must agree."""
    commands = (["gp", "-q"], [sys.executable, "-m", "lemmata", *arguments, f"--digits={digits}"])
    outputs, times = ["", ""], [[], []]
    for _, (i, command) in product(range(repeats), enumerate(commands)):
        started = time.perf_counter()
        outputs[i] = subprocess.run(command, input=script, text=True, capture_output=True).stdout
        times[i].append(time.perf_counter() - started)
    assert outputs[0].split()[0][: digits - 5] in outputs[1], "PARI's digits differ"
    return "PARI's `solve`", *map(min, times)


def own_bound(digits=100_000):
    script, arguments = PARI_MINIMUM.format(digits=digits), ["minimize", BOUND, "--over", "g"]
    job = f"`minimize` at {digits:,} digits, whole processes"
    return job, *beside_pari(script, arguments, digits, 7)


def whole_processes(digits=300_000):
    theta, t = PAIRS[1]
    options = f"--m {M} --C-t 1 --C-K 1 --M 1 --source-norm 1 --theta {theta} --t {t}".split()
    script = PARI.format(digits=digits, theta=theta, t=t, m=M).replace("; default", ";\ndefault")
    job = f"{digits:,} digits, whole processes"
    return job, *beside_pari(script, ["gamma", *options], digits, 1)


def calls(digits, number):
    actions = (by_findroot(*PAIRS[1], digits), ours(*PAIRS[1], digits))
    times = [min(timeit.repeat(action, number=number, repeat=3)) / number for action in actions]
    return f"A call at {digits:,} digits", "mpmath's `findroot`", *times


def sweeps(size=1_000_000):
    random = np.random.default_rng(0)
    m, theta, t = 10 ** random.uniform(1, 12, size), *random.uniform(0.1, 0.9, (2, size))

    def by_scipy():
        def first(u, t, c0, c1):
            return c0 + 2 * u - np.logaddexp(c1, -t * u)

        def second(u, theta, c):
            return (theta + 2) * u - c - np.logaddexp(u, 0)

        v = find_root(first, (-50, 50), args=(t, np.log(m / 4), np.log(np.log(80 * m)))).x
        return np.exp(find_root(second, (-50, 50), args=(theta, np.log(64 / theta) + v)).x)

    def by_lemmata():
        return lemmata.sweep(m=m, theta=theta, t=t, **UNIT).gamma

    assert np.allclose(by_scipy(), by_lemmata(), rtol=1e-12, atol=0)
    return "A million sets", "SciPy's `find_root`", seconds(by_scipy), seconds(by_lemmata)


def print_peers(*rows):
    print("\n| Job | Peer | Peer, s | lemmata, s | Times faster |\n|---|---|---|---|---|")
    for job, peer, theirs, own in rows:
        print(f"| {job} | {peer} | {theirs:.2g} | {own:.2g} | {theirs / own:.1f} |")


if sys.argv[2:]:
    action = {"floor": floor, "ours": ours}[sys.argv[1]](*sys.argv[2:4], int(sys.argv[4]))
    print(json.dumps([seconds(action), seconds(action)]))
elif shutil.which("gp") is None:
    sys.exit("PARI is needed; on Debian: apt install pari-gp")
elif sys.argv[1:] == ["minimize"]:
    print_peers(own_bound())
else:
    against_the_floor()
    print_peers(calls(50, 200), calls(10_000, 1), whole_processes(), own_bound(), sweeps())
