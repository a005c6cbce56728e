"""Derivatives in a number, and infinite products whose factors cancel."""

from numerics.terms.tree import INFINITY, MINUS_INFINITY, Op, Sort, Term, function, subterms
from theory.kernel.rules.calculus import chain_rule, local_formula
from theory.kernel.rules.spans import limit_of_sequence, telescoping_product
from theory.search.proof.branch import Branch
from theory.search.proof.limits import find_limit
from theory.search.proof.prover import new_session
from theory.search.proof.typed.state import State


def evaluate(state: State, target: Term) -> None:
    for term in subterms(target):
        if term.op is Op.DIFF and term.is_typed and state.first_time("chain rule", term):
            _differentiate(state, term)
        if term.op is Op.PRODUCT and term.args[2] == INFINITY and state.first_time("product", term):
            if not any(arg.is_typed for arg in term.args):
                _telescope(state, term)


def _differentiate(state: State, diff: Term) -> None:
    """Multiplied out, a formula in arrays or means may have its variable outside them all."""
    if not state.establish(chain_rule, diff):
        x = state.session.new_name(Sort.REAL)
        formula = function(x, state.canonical(diff.args[0](x)))
        state.establish(local_formula, diff, formula, MINUS_INFINITY, INFINITY)


def _telescope(state: State, product: Term) -> None:
    from theory.search.proof.hypergeometric import Summands  # SymPy is slow to import

    (fn, first, _), k = product.args, state.session.new_name(Sort.INTEGER)
    scratch = Branch(new_session(state.session.budget))
    scratch.session.serial = state.session.serial
    scratch = scratch.child(*(fact for fact in state.facts if not fact.is_typed))
    partial = Summands(scratch.algebra, k, fn, first).partial_product(fn(k), first)
    if partial is None:
        return
    if (value := find_limit(scratch, limit_of_sequence(k, partial))) is not None:
        state.establish(telescoping_product, product, function(k, partial), value)
