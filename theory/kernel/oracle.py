"""The kernel's one door to a solver. An `unsat` from here is what a result's `trusts` names."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache

import z3
from flint import fmpq

from numerics.terms import Term
from theory.kernel.context import Context
from theory.kernel.evidence import Rejected
from theory.kernel.smtlib import smtlib

ENGINES = {
    "linear": lambda z: z3.SolverFor("QF_LRA", z),
    "nonlinear": z3.SimpleSolver,
    "cylindrical": lambda z: z3.Tactic("qfnra-nlsat", z).solver(),
    "integer": z3.SimpleSolver,
}
_MODEL_DIGITS = 80
_chosen = ContextVar("solver", default="z3")


@dataclass(frozen=True)
class Answer:
    absurd: bool
    model: dict[int, fmpq] | None = None  # by atom; a hint for search, never evidence


@cache
def _session() -> tuple[z3.Context, set[str]]:
    """z3's state, and the problems that it has already found absurd."""
    return z3.Context(), set()


def restart() -> None:
    """z3's choices depend on all that it has seen, so each claim starts afresh."""
    _session.cache_clear()


@contextmanager
def using(solver: str) -> Iterator[None]:
    """Put the same questions to cvc5, for a second opinion, or to z3 afresh."""
    restart()
    token = _chosen.set(solver)
    try:
        yield
    finally:
        _chosen.reset(token)


def _cvc5_finds_absurd(text: str) -> bool:
    import cvc5  # optional

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("nl-cov", "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic QF_NIRA){text}", "facts")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return bool(solver.checkSat().isUnsat())


def ask(
    context: Context,
    solver: str,
    about: tuple[Term, ...] = (),
    *,
    effort: int = 0,
    seconds: float = 0,
) -> Answer:
    """Whether the facts are contradictory. A limit of zero is no limit."""
    if solver not in ENGINES:
        raise Rejected(f"there is no solver {solver!r}")
    text = smtlib(context, about, linear=solver == "linear", integers=solver == "integer")
    if _chosen.get() == "cvc5":
        return Answer(_cvc5_finds_absurd(text))
    state, absurd = _session()
    if text in absurd:
        return Answer(True)
    engine = ENGINES[solver](state)
    engine.set(rlimit=effort)
    if seconds:
        engine.set(timeout=max(1, int(seconds * 1000)))
    engine.from_string(text)
    outcome = engine.check()
    if outcome == z3.unsat:
        absurd.add(text)
        return Answer(True)
    if outcome != z3.sat or solver == "linear":
        return Answer(False)
    model = engine.model()
    atoms = (unknown for unknown in model.decls() if unknown.name().startswith("a"))
    return Answer(False, {int(atom.name()[1:]): _rational(model[atom]) for atom in atoms})


def _rational(value: z3.ExprRef) -> fmpq:
    exact = value.approx(_MODEL_DIGITS) if z3.is_algebraic_value(value) else value
    return fmpq(exact.as_string())
