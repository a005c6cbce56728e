"""Few and weak conditions that mend a statement: samples choose them, and the kernel checks."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import Op, Term, all_of, eq, subterms
from theory.kernel import verdicts
from theory.kernel.evidence import Rejected
from theory.kernel.statement import Statement
from theory.library import STATEMENTS
from theory.search.advice.conditions import Conditions, Vocabulary, candidates, restates, weakened
from theory.search.advice.sieve import Sieve
from theory.search.budget import Budget, OutOfBudget
from theory.search.proof.prover import QUICK, find_proof, new_session
from theory.search.proof.typed.prover import find_typed_proof


def likely_conditions(sieve: Sieve, words: Vocabulary) -> Iterator[Conditions]:
    """The weakest that samples allow, and then those that these were cut down from."""
    with suppress(OutOfBudget, NoValue, Unknown):
        for conditions in islice(filter(sieve.allows, candidates(words)), 1):
            if sieve.leaves_room(conditions):
                fewest = _fewest(sieve, conditions)
                if not restates(words.show, fewest):
                    yield from dict.fromkeys([fewest, conditions])


def _fewest(sieve: Sieve, conditions: Conditions) -> Conditions:
    kept = conditions
    for condition in conditions:
        place = kept.index(condition)
        before, after = kept[:place], kept[place + 1 :]
        choices: list[Conditions] = [(), *((own,) for own in weakened(condition))]
        # Samples seldom land on the one point that a strict sign excludes.
        if condition.op in (Op.LT, Op.GT, Op.NE):
            if sieve.allows((*before, eq(*condition.args), *after)) is False:
                choices = [own for own in choices if own and own[0].op is Op.NE]
        weaker = ((*before, *own, *after) for own in choices if {*own}.isdisjoint(kept))
        kept = next(filter(sieve.allows, weaker), kept)
    return kept


def is_proved(statement: Statement, budget: Budget) -> bool:
    goal, lemmas = verdicts.validity(statement), STATEMENTS if statement.is_typed else {}
    with suppress(OutOfBudget, Rejected):
        if statement.is_typed:
            proof = find_typed_proof(goal, budget, lemmas)
        else:
            proof = find_proof(new_session(budget), goal, QUICK)
        return proof is not None and verdicts.proved(statement, proof, lemmas) is not None
    return False


def sufficient_hypothesis(statement: Statement, budget: Budget) -> Term | None:
    sieve, words = Sieve(statement, budget), Vocabulary(statement.show, subterms(statement.show))
    for conditions in likely_conditions(sieve, words):
        if conditions and is_proved(sieve.under(conditions), budget.share(0.7)):
            return all_of(*conditions)
    return None
