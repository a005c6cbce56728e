"""Rules for `exists` and `root`.

Here and in every rule, a term put into a function's body must have a value: the body may hold
a limit or a root, whose meaning depends on where its own body has one.
"""

from numerics.terms.tree import Op, Sort, Term, all_of, call, eq, may_replace
from theory.kernel.meaning import compare, finite_ones_have_values, for_all, has_value, is_integer
from theory.kernel.rules.axiom import Axiom, demand, demand_real_function


def between(lower: Term, x: Term, upper: Term) -> Term:
    return all_of(compare(Op.LT, lower, x), compare(Op.LT, x, upper))


def is_zero_of(fn: Term, lower: Term, upper: Term, x: Term) -> Term:
    return all_of(between(lower, x, upper), has_value(fn(x)), eq(fn(x), 0))


def _root_parts(root: Term) -> tuple[Term, Term, Term]:
    demand(root.op is Op.ROOT, "a root")
    fn, lower, upper = root.args
    demand_real_function(fn)
    return fn, lower, upper


def example(existence: Term, x: Term) -> Axiom:
    """What holds of a term with a value, of the right sort, holds of something."""
    demand(existence.op is Op.SOME, "a statement of existence")
    fn = existence.args[0]
    demand(x.op is not Op.FUNCTION and may_replace(x, fn.value), f"a term of the sort {fn.value}")
    sorted_rightly = [is_integer(x)] if fn.value is Sort.INTEGER else []
    return Axiom((has_value(x), *sorted_rightly, fn(x)), existence)


def root_is_zero(root: Term) -> Axiom:
    """A root that has a value is a zero, strictly between its ends."""
    fn, lower, upper = _root_parts(root)
    facts = all_of(finite_ones_have_values(lower, upper), is_zero_of(fn, lower, upper, root))
    return Axiom((has_value(root),), facts)


def root_is_only_zero(root: Term, x: Term) -> Axiom:
    """A root that has a value equals any zero between its ends."""
    conditions = (has_value(root), has_value(x), is_zero_of(*_root_parts(root), x))
    return Axiom(conditions, eq(root, x))


def root_has_value(root: Term, x: Term) -> Axiom:
    """A root has a value if x is a zero between its ends and every such zero equals x."""
    fn, lower, upper = _root_parts(root)
    only = for_all(lambda y: is_zero_of(fn, lower, upper, y), lambda y: eq(y, x))
    zero = is_zero_of(fn, lower, upper, x)
    return Axiom(
        (finite_ones_have_values(lower, upper), has_value(x), zero, only), call(Op.DEFINED, root)
    )


RULES = (example, root_is_zero, root_is_only_zero, root_has_value)
