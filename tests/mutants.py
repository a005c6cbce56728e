"""Seeded claims for the soundness tests: random ones, and near misses of true ones."""

import json
import re
from pathlib import Path

from flint import fmpq

from lemmata import Claim, InputError
from numerics.terms.tree import (
    BINDERS,
    RELATIONS,
    Op,
    Sort,
    call,
    flatten,
    name,
    number,
    substitute,
    subterms,
)

CASES = [
    json.loads(line)
    for line in (Path(__file__).parent / "data/textbook.jsonl").read_text().splitlines()
]
_UNARY = (Op.EXP, Op.LOG, Op.SQRT, Op.ABS, Op.SIN, Op.COS, Op.ATAN, Op.TAN, Op.TANH, Op.COSH)
_UNARY += (Op.SINH, Op.FLOOR, Op.CEIL, Op.EXP, Op.LOG, Op.SQRT, Op.NEG)
_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE)
_SMALL = [number(fmpq(*pair)) for pair in ((0, 1), (1, 1), (2, 1), (3, 1), (1, 2), (-1, 1))]
# Each is true on part of the plane only, and tempts a simplifier.
_TEMPTATIONS = """
log(a*b) == log(a) + log(b); sqrt(a*b) == sqrt(a)*sqrt(b); (a**b)**c == a**(b*c)
(a*b)**c == a**c*b**c; exp(b*log(a)) == a**b; log(a**b) == b*log(a); sqrt(a**2) == a
a**(b + c) == a**b*a**c; a*b/a == b; (a/b)**c == a**c/b**c; atan(tan(a)) == a; a**b > 0
a < b or 1/a <= 1/b; a <= b or a**c >= b**c; b <= c or a**b >= a**c; a < b or a**2 >= b**2
floor(a*b) >= floor(a)*floor(b); atan(a) + atan(b) == atan((a + b)/(1 - a*b)); log(a) < a
max(a, b)*c == max(a*c, b*c); (a + b)**c <= a**c + b**c; diff(a, x)*a == diff(a**2, x)/2
limit(a, x, 0) == limit(a, x, 0, '+'); limit(a, x, oo) >= 0; integral(a, x, 0, 1) >= 0
"""


def parts_of(case):
    claim = Claim("claim", case["show"], case.get("given", ()), case.get("integers", ()))
    return [claim.show, *(part for h in claim.given for part in flatten(Op.AND, h))]


def claim_of(parts):
    """Through text, as a user would give it; None if no reader would accept it."""
    names = [t for t in subterms(*parts, inside_functions=True) if t.op is Op.NAME]
    bound = [t.hint for t in subterms(*parts) if t.op is Op.FUNCTION and t.value is Sort.INTEGER]
    integers = [x.label for x in names if x.sort is Sort.INTEGER] + bound
    try:
        return Claim("claim", str(parts[0]), map(str, parts[1:]), integers)
    except InputError:
        return None


def replaced(term, old, new):
    return new if term == old else term.with_args(replaced(arg, old, new) for arg in term.args)


def random_term(random, names, depth):
    if depth <= 0 or random.random() < 0.15:
        return random.choice(names if random.random() < 0.7 else _SMALL)
    a, b = (random_term(random, names, depth - random.choice((1, 2))) for _ in "ab")
    if random.random() < 0.4:
        return call(random.choice(_UNARY), a)
    power = a ** random_term(random, names, 0)
    return random.choice([a + b, a - b, a * b, a / b, power, power, call(Op.MAX, a, b)])


def _ranges(random, names):
    ranges = [call(random.choice(_ORDERS), x, random.choice(_SMALL + names)) for x in names * 2]
    signs = [call(random.choice((Op.GT, Op.GE)), x, random.choice(_SMALL[:2])) for x in names]
    kept = [r for r in ranges if r.args[0] != r.args[1] and random.random() < 0.2]
    return kept + [sign for sign in signs if random.random() < 0.6]


def random_claim(random):
    names = [name("x"), name("y"), name("n", Sort.INTEGER)]
    names = names[:1] + random.sample(names[1:], random.choice((0, 0, 1, 1, 2)))
    if random.random() < 0.5:
        sides = (random_term(random, names, random.choice((1, 2, 3))) for _ in "ab")
        show = call(random.choice((*_ORDERS, *_ORDERS, Op.NE)), *sides)
    else:
        text = random.choice(_TEMPTATIONS.strip().replace("\n", ";").split(";"))
        for letter in "abc":
            term = random_term(random, names, random.choice((0, 0, 1, 2)))
            text = re.sub(rf"\b{letter}\b", f"({term})", text)
        try:
            show = Claim("claim", text, integers=["n"]).show
        except InputError:
            return random_claim(random)
    return [show, *_ranges(random, names)]


def edit(random, parts):
    """One small change, as the part to replace and what replaces it."""
    terms = subterms(*parts, inside_functions=True)
    old = random.choice([t for t in terms if t.op not in (Op.FUNCTION, Op.INFINITY)])
    tiny = number(fmpq(random.choice((1, -1)), 10 ** random.choice((1, 2, 4, 9, 30))))
    names = [t for t in terms if t.op is Op.NAME] or [name("x")]
    if old.op in RELATIONS:
        if random.random() < 0.4 and Op.INFINITY not in (t.op for t in subterms(old)):
            return old, old.with_args([old.args[0], old.args[1] + tiny])
        return old, call(random.choice(sorted(RELATIONS)), *old.args)
    if old.sort is Sort.TRUTH:
        return old, old.args[0] if old.op not in (Op.EXISTS, Op.FORALL) else old
    if old.op is Op.NUMBER:
        step = random.choice((1, -1, tiny.value, tiny.value, -2 * old.value))
        return old, number(old.value + step)
    if old.op is Op.NAME:
        real = name(old.label)
        return old, real if old != real else random_term(random, names, random.choice((1, 2)))
    if old.op in _UNARY and old.args[0].op is not Op.INFINITY:
        return old, call(random.choice(_UNARY), *old.args)
    if old.op in (Op.DIV, Op.POW) and random.random() < 0.5:
        return old, old.with_args(old.args[::-1])
    if old.op in BINDERS and old.op is not Op.DIFF:
        return old, old.with_args([*old.args[:-1], random.choice(_SMALL)])
    return old, random.choice([old + tiny, old * (1 + tiny), -old, call(Op.ABS, old)])


def mutant(random, parts):
    """The changed parts, and the change as a function of any term."""
    if len(parts) > 1 and random.random() < 0.15:
        dropped = random.randrange(1, len(parts))
        return parts[:dropped] + parts[dropped + 1 :], lambda term: term
    old, new = edit(random, parts)

    def change(term):
        return substitute(term, {old: new}) if old.op is Op.NAME else replaced(term, old, new)

    where = range(len(parts))
    if old.op is Op.NUMBER:
        where = [random.choice([i for i in where if change(parts[i]) != parts[i]] or [0])]
    return [change(part) if i in where else part for i, part in enumerate(parts)], change
