"""Where to cut a part of the range. No certificate rests on these choices."""

from flint import fmpq

# Not a half, so that a cut is unlikely to fall on the minimiser of a formula with short constants
_SHARE = fmpq(4051, 8192)
_UNIT = 2 * _SHARE


def cut(low: fmpq | None, high: fmpq | None) -> fmpq:
    """A point strictly between, on the scale of magnitudes where they differ. None is infinite."""
    if low is None:
        return _UNIT if high is None else -cut(-high, None)
    if high is None:
        return _UNIT if low < _SHARE else _short(max(low * low, 20 * low))
    if high <= 0:
        return -cut(-high, -low)
    if low > 0 and high > 16 * low:
        return _UNIT * fmpq(2) ** ((_magnitude(low) + _magnitude(high)) // 2)
    if low < _SHARE and high > 4:
        return _UNIT
    if low < -4:
        return -_UNIT
    return low + _short((high - low) * _SHARE)


def closer(end: fmpq, inner: fmpq) -> fmpq:
    """A point much nearer to the end, for a distance under 1."""
    return end + (inner - end) * _short(abs(inner - end) * _UNIT)


def _magnitude(x: fmpq) -> int:
    return int(x.p.bit_length()) - int(x.q.bit_length())


def _short(x: fmpq) -> fmpq:
    """A positive number, rounded down to about 24 bits."""
    unit = fmpq(2) ** (_magnitude(x) - 24)
    return (x / unit).floor() * unit


def simplest(low: fmpq, high: fmpq) -> fmpq:
    """The fraction of least height from low to high."""
    if high <= 0 or low <= 0:
        return -simplest(-high, -low) if high < 0 else fmpq(0)
    wholes = []
    while low.ceil() > high:
        wholes.append(whole := low.floor())
        low, high = 1 / (high - whole), 1 / (low - whole)
    found = fmpq(low.ceil())
    for whole in reversed(wholes):
        found = whole + 1 / found
    return found
