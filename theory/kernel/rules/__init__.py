"""Every rule that a proof may use, by name."""

from functools import lru_cache
from inspect import signature

from numerics.exact.derivatives import NoFormula
from numerics.terms.sorts import IllSorted
from theory.kernel.evidence import Instance, Rejected
from theory.kernel.rules import (
    arrays,
    calculus,
    cones,
    convergent,
    counting,
    existence,
    functionals,
    functions,
    gradients,
    holder,
    learning,
    limits,
    logarithms,
    multipliers,
    spans,
    subdivision,
    sums,
    unity,
)
from theory.kernel.rules.axiom import Axiom, Rule

RULES: dict[str, Rule] = {
    rule.__name__: rule
    for module in (
        functions,
        logarithms,
        existence,
        calculus,
        sums,
        spans,
        counting,
        limits,
        subdivision,
        multipliers,
        cones,
        holder,
        learning,
        functionals,
        convergent,
        arrays,
        gradients,
        unity,
    )
    for rule in module.RULES
}
# The other rules are about numbers, and take no typed term.
_TYPED = {*functionals.RULES, *convergent.RULES, *arrays.RULES, *gradients.RULES, existence.example}
_TYPED |= {sums.induction, sums.telescope, limits.limit_of_leaf, limits.limit_law}
_TYPED |= {calculus.chain_rule, calculus.local_formula, spans.telescoping_product}
_SIGNATURES = {name: signature(rule) for name, rule in RULES.items()}


@lru_cache(maxsize=4096)
def axiom(instance: Instance) -> Axiom:
    try:
        _SIGNATURES[instance.rule].bind(*instance.args)
    except (KeyError, TypeError):
        raise Rejected(f"no rule {instance.rule!r} takes these arguments") from None
    if any(arg.loose for arg in instance.args):
        raise Rejected("a bound variable has escaped")
    if RULES[instance.rule] not in _TYPED and any(arg.is_typed for arg in instance.args):
        raise Rejected(f"the rule {instance.rule} is about numbers alone")
    try:
        return RULES[instance.rule](*instance.args)
    except IllSorted as error:
        raise Rejected(str(error)) from None
    except NoFormula as error:
        raise Rejected(f"the chain rule does not cover {error}") from None
