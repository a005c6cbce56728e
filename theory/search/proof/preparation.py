"""What the prover does on first meeting a term: settle the signs inside it and state its basics."""

from contextlib import suppress

from flint import arb, fmpq

from numerics.exact.balls import PRECISIONS, Point, refined
from numerics.exact.reals import NoValue, Unknown, rational
from numerics.terms.sorts import NUMBERS
from numerics.terms.tree import (
    BINDERS,
    POWERS,
    RELATIONS,
    Op,
    Sort,
    Term,
    all_of,
    call,
    eq,
    gt,
    infinite_sign,
    is_endless,
    is_natural_literal,
    is_structured,
    lt,
    subterms,
)
from theory.kernel.evidence import Rejected
from theory.kernel.meaning import has_value
from theory.kernel.polynomials import NEGATIVE, NULL, POSITIVE, sign_set
from theory.kernel.rules import axiom
from theory.kernel.rules.functions import (
    against_extremum,
    basics,
    compute,
    integer_gap,
    negative_base,
)
from theory.kernel.rules.unity import WAVES, roots_of_unity
from theory.search.proof import arithmetic, recurrences, special_angles, whole_powers
from theory.search.proof.branch import GLANCE, ROUTINE, Branch, at, is_laborious
from theory.search.proof.forms import constant_of, polynomial_term
from theory.search.witness.sampler import estimate, rounded

_ARITHMETIC = (Op.NUMBER, Op.NAME, Op.INFINITY, Op.ADD, Op.NEG, Op.MUL)
_SIGN_MATTERS = (Op.LOG, Op.SQRT, Op.ABS, *POWERS)
_SMOOTH = (Op.LOG, Op.EXP, Op.POW, Op.ROOT)
_ENCLOSURE_DIGITS = 9
_DEFINED_BY_OTHERS = {Op.SIN, Op.COS, Op.TAN, Op.ATAN, Op.SINH, Op.COSH, Op.TANH}
_DEFINED_BY_OTHERS |= {Op.ACOS, Op.GAMMA, Op.BETA}


def computed(branch: Branch, formula: Term) -> bool:
    """Settle a formula that has no names by exact or ball arithmetic, if that can."""
    if formula.names or formula.op not in (*RELATIONS, Op.DEFINED):
        return False
    if formula.op is Op.EQ and any(part.op in WAVES for part in subterms(formula)):
        with suppress(Rejected):
            axiom(at(roots_of_unity, formula))
            branch.apply(at(roots_of_unity, formula))
            return True
    try:
        if formula.op is Op.EQ and is_laborious(formula) and formula not in branch.assumptions:
            # An equation that is to be proved is a tie, which finer balls are slow to leave open.
            refined(lambda: Point().truth(formula), PRECISIONS[:1])
        axiom(at(compute, formula))
        branch.apply(at(compute, formula))
    except (NoValue, Unknown, Rejected):
        return False
    return True


def prepare_function(branch: Branch, term: Term) -> None:
    op, args = term.op, term.args
    if op in RELATIONS:
        if all(arg.sort is Sort.INTEGER for arg in args) and branch.truth(eq(*args)) is not True:
            branch.apply(at(integer_gap, *args))
        for y, t in (args, args[::-1]):
            if y.op in (Op.MAX, Op.MIN) and not infinite_sign(t):
                branch.apply(at(against_extremum, y, t))
                parts = [call(Op.LE, t, u) for u in y.args]
                branch.stated += parts
                branch.prepare(*parts)
        return
    if op in _ARITHMETIC or term.sort not in NUMBERS:
        return
    if op is Op.INTEGER_POW and is_natural_literal(args[1]):
        if branch.algebra.ratio(term).lone_atom is None or args[1].value < 2:
            return
    if op is Op.DIV:
        settle_sign(branch, args[1], divisor=True)
        if not branch.algebra.sign(args[1]) & NULL:
            return
    if enclose(branch, term):
        return
    if op in (Op.GAMMA, Op.FACTORIAL) and (fixed := constant_of(branch.algebra, *args)) is not None:
        branch.prepare(call(op, fixed))
    if special_angles.evaluate(branch, term):
        return
    # No sample suggests a sign in a learning problem, and z3 can take both cases of a corner.
    if op in _SIGN_MATTERS and not (op is Op.ABS and is_structured(term)):
        settle_sign(branch, args[0])
    if op in POWERS and branch.algebra.ratio(args[1]).is_constant:
        if branch.algebra.ratio(args[1]).top.leading_coefficient().q == 1:
            if branch.algebra.ratio(term).lone_atom is None:
                return
    is_split = op is Op.INTEGER_POW and whole_powers.split(branch, term)
    if op is Op.INTEGER_POW and not is_split and branch.algebra.sign(args[0]) & NEGATIVE:
        branch.apply(at(negative_base, term))
        branch.terms[term.with_args([-args[0], args[1]])] = None
        _state_basics(branch, term.with_args([-args[0], args[1]]))
        branch.prepare(axiom(at(negative_base, term)).conclusion)
    if op in (Op.MAX, Op.MIN):
        settle_sign(branch, args[0] - args[1], at_a_glance=True)
    recurrences.relate(branch, term)
    if op not in BINDERS:
        _state_basics(branch, term)


def _state_basics(branch: Branch, term: Term) -> None:
    try:
        facts = axiom(at(basics, term)).conclusion
    except Rejected:
        return
    branch.apply(at(basics, term))
    if term.op in _DEFINED_BY_OTHERS:
        branch.prepare(facts)


def enclose(branch: Branch, term: Term) -> bool:
    """State a closed term's value if it is rational, and say so; otherwise bound it."""
    if term.names:
        return False
    try:
        value = refined(lambda: Point().value(term))
        if isinstance(value, fmpq):
            if term.op is Op.INTEGRAL or is_endless(term):
                computed(branch, has_value(term))
            return computed(branch, eq(term, value))
        if abs(value) > 0 and abs(arb(abs(value)).log()) < 200:
            middle = rounded(value, _ENCLOSURE_DIGITS)
            error = rational(abs(rounded(middle, 1))) / 10 ** (_ENCLOSURE_DIGITS - 2)
            if value.rad() > error / 4:
                error += 3 * rounded(value.rad(), 1)
            bounds = all_of(lt(middle - error, term), lt(term, middle + error))
            branch.apply(at(compute, all_of(has_value(term), bounds)))
    except (NoValue, Unknown, Rejected):
        pass
    return False


def settle_sign(
    branch: Branch, term: Term, *, divisor: bool = False, at_a_glance: bool = False
) -> None:
    """Prove the sign that the samples suggest: of each factor, or else of the whole."""
    if branch.algebra.sign(term) in (NEGATIVE, NULL, POSITIVE):
        return
    algebra = branch.algebra
    factors = [
        polynomial_term(algebra, factor.terms) for factor, _ in algebra.product(term).factors
    ]
    for part in factors if len(factors) == 1 else [*factors, term]:
        known = branch.algebra.sign(part)
        if known in (NEGATIVE, NULL, POSITIVE) or not branch.first_time(_key(branch, part)):
            continue
        for guess in _likely_signs(branch, part):
            if guess.op is Op.NE and not divisor:
                continue
            if branch.truth(guess) or branch.prove(guess, GLANCE, arithmetic.by_arithmetic):
                break
            if (
                not at_a_glance
                and branch.points(part)
                and any(t.op in _SMOOTH for t in subterms(part))
            ):
                if branch.prove(guess, ROUTINE, arithmetic.by_arithmetic):
                    break


def _key(branch: Branch, term: Term) -> object:
    return "sign", term, len(branch.assumptions)


def _likely_signs(branch: Branch, term: Term) -> list[Term]:
    values = [v for point in branch.points(term) if (v := estimate(point, term)) is not None]
    if not values:
        return [gt(term, 0), lt(term, 0)]
    seen = sign_set(1 if v > 0 else -1 if v < 0 else 0 for v in values)
    options = {
        POSITIVE: (Op.GT, Op.GE),
        NEGATIVE: (Op.LT, Op.LE),
        POSITIVE | NULL: (Op.GE,),
        NEGATIVE | NULL: (Op.LE,),
        POSITIVE | NEGATIVE: (Op.NE,),
        NULL: (Op.EQ,),
    }
    return [call(op, term, 0) for op in options.get(seen, ())]
