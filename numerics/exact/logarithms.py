"""The logarithm of a small rational at high precision, by binary splitting.

Arb's own takes no advantage of a short argument. Here x = 2**a * 3**b * 5**c * 7**d * r, with r
near 1 and still short, and each of the five logarithms is a sum of inverse hyperbolic tangents.
"""

import math
from itertools import product

from flint import arb, ctx, fmpq, fmpz

from numerics.exact.precision import arb_precision
from numerics.exact.reals import Real

_FROM_BITS = 60_000
_LONGEST = 64  # bits in the argument
_DEAREST = 5.0  # bits of integers for each bit of the result, past which Arb is faster
_PRIMES = (2, 3, 5, 7)
_DENOMINATORS = (251, 449, 4801, 8749)
# log p as multiples of atanh(1/n), for the n above
_MULTIPLES = ((144, 54, -38, 62), (228, 86, -60, 98), (334, 126, -88, 144), (404, 152, -106, 174))
_REACH = (9, 7, 5)  # of the exponents of 3, 5 and 7
_LEAF = 24  # terms that are summed in Python's own integers

_constants: dict[int, tuple[int, arb]] = {}


def log(x: Real) -> arb:
    """At Arb's working precision."""
    if not isinstance(x, fmpq) or ctx.prec < _FROM_BITS:
        return arb(x).log()
    exponents, rest = _smooth_part(x)
    if rest == 1 and exponents[1] == exponents[3] == 0:
        return _of_twos_and_fives(exponents[0], exponents[2])
    if rest.height_bits() > _LONGEST:
        return arb(x).log()
    cost, more, near_one = min(_nearby(rest), key=lambda candidate: candidate[0])
    if cost > _DEAREST:
        return arb(x).log()
    with arb_precision(ctx.prec + 64):
        whole = 2 * _atanh(near_one.p - near_one.q, near_one.p + near_one.q)
        for i, n in enumerate(_DENOMINATORS):
            weight = sum(
                (a + b) * row[i] for a, b, row in zip(exponents, more, _MULTIPLES, strict=True)
            )
            if weight:
                whole += weight * _constant(n)
    return +whole


def _of_twos_and_fives(twos: int, fives: int) -> arb:
    """As in 1/0.05. Since 5**3/2**7 is near 1, one series is needed beside Arb's for log 2."""
    with arb_precision(ctx.prec + 64):
        whole = arb.const_log2() * fmpq(3 * twos + 7 * fives, 3)
        if fives:
            whole -= _atanh(fmpz(3), fmpz(253)) * fmpq(2 * fives, 3)
    return +whole


def _smooth_part(x: fmpq) -> tuple[list[int], fmpq]:
    exponents = []
    for prime in _PRIMES:
        count = 0
        for way, part in ((1, x.p), (-1, x.q)):
            for block in (256, 16, 1):
                while part % fmpz(prime) ** block == 0:
                    part, count = part // fmpz(prime) ** block, count + way * block
        x /= fmpq(prime) ** count
        exponents.append(count)
    return exponents, x


def _nearby(x: fmpq) -> list[tuple[float, tuple[int, ...], fmpq]]:
    """Each way to bring x near 1, with the cost of its series."""
    if x == 1:
        return [(0.0, (0, 0, 0, 0), x)]
    found, size = [], math.log2(int(x.p)) - math.log2(int(x.q))
    for odd in product(*(range(-reach, reach + 1) for reach in _REACH)):
        left = size - sum(n * math.log2(p) for n, p in zip(odd, _PRIMES[1:], strict=True))
        if abs(left - round(left)) < 0.02:
            exponents = (round(left), *odd)
            r = math.prod((fmpq(p) ** -n for p, n in zip(_PRIMES, exponents, strict=True)), start=x)
            z = abs((r - 1) / (r + 1))
            top, bottom = math.log2(int(z.p)), math.log2(int(z.q))
            found.append(((top + bottom + 16) / (bottom - top), exponents, r))
    return found


def _constant(n: int) -> arb:
    if _constants.get(n, (0,))[0] < ctx.prec:
        _constants[n] = ctx.prec, _atanh(fmpz(1), fmpz(n))
    return +_constants[n][1]


def _atanh(top: fmpz, bottom: fmpz) -> arb:
    if top == 0:
        return arb(0)
    z, bits = fmpq(top, bottom), ctx.prec
    p2, q2 = int(z.p) ** 2, int(z.q) ** 2
    terms = int(bits / (math.log2(q2) - math.log2(p2))) + 3

    def split(a: int, b: int) -> tuple[fmpz | arb, fmpz | arb, fmpz | arb]:
        """The sum of z**(2*(k - a + 1))/(2*k + 1) is S/Q, and z**(2*(b - a)) is R/Q."""
        if b - a <= _LEAF:
            power, odd, whole = 1, 1, 0
            for k in range(2 * a + 1, 2 * b, 2):
                power *= p2
                whole, odd = whole * q2 * k + odd * power, odd * k
            return fmpz(whole), fmpz(odd * q2 ** (b - a)), fmpz(odd * power)
        (s1, q1, r1), (s2, q2_, r2) = split(a, (a + b) // 2), split((a + b) // 2, b)
        parts = s1 * q2_ + r1 * s2, q1 * q2_, r1 * r2 if b < terms else fmpz(0)
        if isinstance(parts[1], fmpz) and parts[1].bit_length() > bits // 2:
            return arb(parts[0]), arb(parts[1]), arb(parts[2])  # so that later products are rounded
        return parts

    whole, divisor, _ = split(1, terms)
    with arb_precision(128):
        tail = arb(0, 1) * arb(abs(z)) ** (2 * terms) / (1 - z * z)
    return (1 + arb(whole) / arb(divisor) + tail) * z
