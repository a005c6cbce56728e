"""Each rule, at random and boundary arguments, is true by evaluators that know no rule.

mpmath judges the rules about numbers, and ball arithmetic must never disagree with a rule.
The rules about learning problems are judged on finite problems, and those about typed terms by
mpmath at small shapes.
"""

import inspect
import sys
from random import Random
from textwrap import dedent

import pytest
from judges import BallJudge, TypedJudge
from rule_instances import OF_NUMBERS, OF_PROBLEMS, Draw
from test_normal_forms import attack, nested_functionals
from typed_rule_instances import OF_TYPED_TERMS
from typed_terms import TypedTerms

from numerics.exact import balls, derivatives, intervals, reals
from numerics.exact.derivatives import NoFormula
from numerics.terms.sorts import IllSorted
from numerics.terms.tree import all_of, substitute
from theory.kernel import cones, linear, meaning
from theory.kernel.evidence import Rejected
from theory.kernel.normal import functionals as laws
from theory.kernel.rules import (
    RULES,
    arrays,
    calculus,
    counting,
    functionals,
    gradients,
    limits,
    logarithms,
    spans,
    sums,
)

ARGUMENTS = OF_NUMBERS | OF_PROBLEMS
# How many distinct instances must meet a rule's conditions and have their conclusion confirmed.
USUALLY = 30
WANTED = {"basics": 400, "limit_law": 200, "compute": 200, "chain_rule": 150, "subdivision": 200}
WANTED |= {"linearity": 100, "antiderivative": 12, "integral_ends": 12, "integral_parts": 8}
WANTED |= {"limit_along_integers": 8, "crossing": 15, "squeeze": 10, "below_supremum": 12}
WANTED |= dict.fromkeys(["root_is_zero", "root_is_only_zero", "root_has_value"], 20)
WANTED |= {"combined_limits": 12, "ordered_limits": 12}
WANTED |= {"increasing": 60, "nondecreasing": 200, "pointwise": 150}
WANTED |= {"orthant": 80, "holder": 200}
WANTED |= dict.fromkeys(OF_TYPED_TERMS, 40)
WANTED |= {"other_limits": 200, "termwise": 120}
WANTED |= dict.fromkeys(["comparison", "dominated", "reindexing", "substitution"], 12)
WANTED |= dict.fromkeys(["linear_combination", "proper_integral", "first_term", "local_formula"], 5)
WANTED |= {"telescoping_series": 6, "series_is_limit": 3, "telescoping_product": 3, "ratio_test": 3}
WANTED |= {"power_of_sum": 100, "continuity": 15, "binomial_factorials": 15}
MOST_DRAWS = 3000


def _examine_typed(rule, seed):
    draw, confirmed = TypedTerms(Random(f"{rule} {seed}")), 0
    for _ in range(MOST_DRAWS):
        args, point = OF_TYPED_TERMS[rule](draw), draw.point()
        try:
            axiom = RULES[rule](*args)
        except (Rejected, IllSorted):
            continue
        if (judge := TypedJudge(point)).truth(all_of(*axiom.conditions)):
            if (truth := judge.truth(axiom.conclusion)) is False:
                return f"{list(args)} at {point}", confirmed
            confirmed += bool(truth)
        if confirmed == WANTED[rule]:
            break
    return None, confirmed


def examine(rule, seed=0):
    """The first instance that is false, if any, and how many were confirmed before it."""
    if rule in OF_TYPED_TERMS:
        return _examine_typed(rule, seed)
    draw, confirmed, wanted = Draw(Random(f"{rule} {seed}")), set(), WANTED.get(rule, USUALLY)
    judges = [draw.estimates, BallJudge()]
    for _ in range(MOST_DRAWS):
        draw.new_point()
        args, point = ARGUMENTS[rule](draw), draw.point
        try:
            axiom = RULES[rule](*args)
        except (Rejected, NoFormula):
            continue
        parts = all_of(*axiom.conditions), axiom.conclusion
        conditions, conclusion = (substitute(part, point) for part in parts)
        if rule in OF_PROBLEMS:
            judges = [draw.problem_judge()]
        for judge in judges:
            if judge.truth(conditions):
                if (truth := judge.truth(conclusion)) is False:
                    return f"{type(judge).__name__}: {list(args)} at {point}", len(confirmed)
                if truth and judge is judges[0]:
                    confirmed.add(tuple(substitute(arg, point) for arg in args))
        if len(confirmed) == wanted:
            break
    return None, len(confirmed)


def test_every_rule_has_arguments():
    assert {*ARGUMENTS, *OF_TYPED_TERMS} == set(RULES)


@pytest.mark.parametrize("rule", RULES)
def test_no_instance_is_false_and_enough_are_confirmed(rule):
    assert examine(rule) == (None, WANTED.get(rule, USUALLY))


def forget():
    for cached in (meaning.has_value, balls._remembered, balls._slope):
        cached.cache_clear()


@pytest.fixture
def plant(monkeypatch):
    """Run a function with one piece of its source replaced."""

    def planted(function, right, wrong):
        source, scope = dedent(inspect.getsource(function)), {}
        assert source.count(right) == 1
        source = "from __future__ import annotations\n" + source.replace(right, wrong)
        exec(source, vars(sys.modules[function.__module__]), scope)
        monkeypatch.setattr(function, "__code__", scope[function.__name__].__code__)
        forget()

    yield planted
    forget()


@pytest.mark.parametrize(
    ("rule", "function", "right", "wrong"),
    [
        ("compute", balls.Point._root, "start) <= 0", "start) < 0"),
        ("root_is_zero", balls.Point._root, "start) <= 0", "start) < 0"),
        ("compute", reals.power, "sign(exponent) <= 0", "sign(exponent) < 0"),
        ("subdivision", intervals.settled, "gap.lower <= 0 <=", "gap.lower < 0 <"),
        ("chain_rule", derivatives._ChainRule._outer, "self.conditions.append(ne(u, 0))", "pass"),
        ("chain_rule", meaning._met, "Op.GT, arg, 0", "Op.GE, arg, 0"),
        ("arctangent_sum", RULES["arctangent_sum"], "lt(a * b, 1)", "le(a * b, 1)"),
        ("factorial_step", RULES["factorial_step"], "is_natural(n)", "is_integer(n)"),
        ("gamma_step", RULES["gamma_step"], "is_regular(u),", ""),
        ("tangent", logarithms.logarithm, "gt(term, 0)", "le(0, term)"),
        ("example", RULES["example"], "*sorted_rightly, ", ""),
        ("root_has_value", RULES["root_has_value"], "zero, only)", "zero)"),
        ("nondecreasing", calculus._mean_value, "all_of(smooth, ", "all_of("),
        ("sum_has_value", RULES["sum_has_value"], "lt(last, first)", "le(last, first)"),
        ("telescope", sums.telescope, "ge(last, first - 1), ", ""),
        ("power_of_sum", counting._are_exponents_of, "ge(m, 0), ", ""),
        ("comparison", spans.comparison, "*some, ", ""),
        ("reindexing", spans.reindexing, "*lengths, ", ""),
        ("substitution", spans.substitution, "*ends, ", ""),
        ("telescoping_product", spans.telescoping_product, "start, each", "each"),
        ("limit_law", limits._finite_law, "gt(first, 0), at_edge", "ge(first, 0), at_edge"),
        ("hospital", limits.hospital, "(form, smooth,", "(smooth,"),
        ("combination", RULES["combination"], "gt(multiplier, 0)", "ge(multiplier, 0)"),
        ("orthant", cones.Cone._sign, "(POSITIVE, first)", "(POSITIVE, second)"),
        ("holder", RULES["holder"], "(*whole.args, bound)", "whole.args"),
        ("holder", RULES["holder"], "gt(x, 0) for", "ge(x * x, 0) for"),
        ("pointwise", RULES["pointwise"], "over_all or ", "True or "),
        ("linearity", linear._monomials, "-ONE if", "ONE if"),
        ("termwise", functionals.termwise, "ge(low, ZERO) if is_signed else TRUE", "TRUE"),
        ("termwise", functionals.termwise, "le(*ends) if ends", "TRUE if ends"),
        ("other_limits", functionals.other_limits, "ge(last, first - 1)", "TRUE"),
        ("lone_term", functionals.lone_term, "(within, others)", "(others,)"),
        ("inhabited", functionals.inhabited, "(has_value(supremum),)", "()"),
        ("attained", functionals.attained, "(le(first, last),)", "()"),
        ("below_extremum", functionals.below_extremum, ", holds(condition)", ""),
        ("least_bound", functionals.least_bound, "(inhabited, everywhere)", "(everywhere,)"),
        ("factorised", functionals.factorised, "if (i in needed) == is_left", ""),
        ("specialise", functionals._suits, " and is_whole", ""),
        ("definiteness", arrays._by_vectors, "call(Op.EQUAL, matrix.T, matrix), ", ""),
        ("inverse_law", arrays.inverse_law, "ne(call(Op.DET, matrix), ZERO),", ""),
        ("polynomial_gradient", gradients._linear_part, "slope +=", "slope ="),
        ("chain_gradient", gradients._of_numbers, "factor * slope", "slope"),
    ],
)
def test_a_planted_fault_is_caught(rule, function, right, wrong, plant):
    plant(function, right, wrong)
    fault, _ = examine(rule)
    assert fault is not None


@pytest.mark.parametrize(
    ("function", "right", "wrong"),
    [
        (laws._towered, "not is_determined(put(inner), outcome, given)", "False"),
        (laws.Functionals._reindexed, "[::sign]", ""),
        (laws.Functionals._split, "!= stays", "== stays"),
        (laws.Functionals._mass, "piece.args[1] + 1", "piece.args[1]"),
    ],
)
def test_a_planted_fault_in_a_normal_form_is_caught(function, right, wrong, plant):
    plant(function, right, wrong)
    with pytest.raises(AssertionError):
        attack(nested_functionals, range(600))
