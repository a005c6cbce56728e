"""Rules for finite sums, and induction."""

from numerics.terms.tree import (
    RELATIONS,
    Op,
    Sort,
    Term,
    all_of,
    call,
    eq,
    ge,
    implies,
    infinite_sign,
    le,
    lt,
)
from theory.kernel.meaning import finite_ones_have_values, for_all, has_value, holds, is_integer
from theory.kernel.rules.axiom import Axiom, demand


def _finite_sum(term: Term) -> tuple[Term, Term, Term, Term]:
    """A sum's function and limits, and the condition that it has a value."""
    demand(term.op is Op.SUM and not any(map(infinite_sign, term.args[1:])), "a finite sum")
    fn, first, last = term.args
    summands = for_all(
        lambda k: all_of(le(first, k), le(k, last)), lambda k: has_value(fn(k)), Sort.INTEGER
    )
    limits = all_of(finite_ones_have_values(first, last), is_integer(first), is_integer(last))
    return fn, first, last, all_of(limits, summands)


def sum_has_value(term: Term) -> Axiom:
    """A sum has a value if its limits are integers and each summand has one; it is 0 if empty."""
    _, first, last, domain = _finite_sum(term)
    return Axiom((domain,), all_of(has_value(term), implies(lt(last, first), eq(term, 0))))


def peel(term: Term, side: Term) -> Axiom:
    """A sum that is not empty is its last summand plus the rest; its first, for a side below 0."""
    fn, first, last, _ = _finite_sum(term)
    demand(side.op is Op.NUMBER, "a side")
    end, ends = (first, (first + 1, last)) if side.value < 0 else (last, (first, last - 1))
    rest = term.with_args([fn, *ends])
    return Axiom(
        (has_value(term), le(first, last)), all_of(has_value(rest), eq(term, fn(end) + rest))
    )


def telescope(term: Term, partial: Term, order: Term) -> Axiom:
    """The sum of f(k) from a to b >= a - 1 compares with F(b) - F(a - 1) as each f(k) does
    with F(k) - F(k - 1). The relation is that of `order`: <=, >= or ==.
    """
    fn, first, last, _ = _finite_sum(term)
    demand(partial.op is Op.FUNCTION and order.op in (Op.LE, Op.GE, Op.EQ), "a function and order")

    def step(k: Term) -> Term:
        values = all_of(has_value(partial(k)), has_value(partial(k - 1)))
        return all_of(values, call(order.op, fn(k), partial(k) - partial(k - 1)))

    each = for_all(lambda k: all_of(le(first, k), le(k, last)), step, Sort.INTEGER)
    ends = all_of(has_value(partial(last)), has_value(partial(first - 1)))
    conclusion = call(order.op, term, partial(last) - partial(first - 1))
    return Axiom((has_value(term), ge(last, first - 1), ends, each), conclusion)


def induction(claim: Term, first: Term, last: Term) -> Axiom:
    """What holds at an integer, and passes from each k to k + 1, holds at a later one."""
    is_relation = claim.op is Op.FUNCTION and claim.args[0].op in (*RELATIONS, Op.EQUAL)
    demand(is_relation, "a relation about k")
    passes = for_all(
        lambda k: all_of(le(first, k), le(k + 1, last), holds(claim(k))),
        lambda k: holds(claim(k + 1)),
        Sort.INTEGER,
    )
    ends = all_of(*map(has_value, (first, last)), *map(is_integer, (first, last)), le(first, last))
    return Axiom((ends, holds(claim(first)), passes), holds(claim(last)))


RULES = (sum_has_value, peel, telescope, induction)
