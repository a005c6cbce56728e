"""Putting one question to z3."""

import os
from contextlib import nullcontext, suppress
from dataclasses import dataclass

import z3
from flint import fmpq

from theory.kernel.isolation import CAN_FORK, Isolated
from theory.kernel.processor_time import interrupting_after
from theory.kernel.smtlib import SolverAnswer

ENGINES = {
    "direct": lambda z: z3.Then("simplify", "tseitin-cnf", "nlsat", ctx=z).solver(),
    "linear": lambda z: z3.SolverFor("QF_LRA", z),
    "nonlinear": z3.SimpleSolver,
    "cylindrical": lambda z: z3.Tactic("qfnra-nlsat", z).solver(),
    "integer": z3.SimpleSolver,
}
_MODEL_DIGITS = 80


@dataclass(frozen=True)
class Question:
    text: str
    solver: str
    effort: int
    session: int


_isolated = Isolated[Question, SolverAnswer | None](lambda question: _solve(question))
_states: dict[tuple[int, int], z3.Context] = {}  # only that of the latest session


def answer_to(question: Question, seconds: float) -> SolverAnswer | None:
    """Stopped inside a polynomial gcd, z3 writes to freed memory. So it runs in a process apart."""
    if not (seconds and CAN_FORK):
        return _solve(question, seconds)
    if (answer := _isolated.call(question, seconds)) is None:
        _isolated.discard()
    return answer


def state(session: int) -> z3.Context:
    # A forked copy takes over none, or its choices would depend on when it was forked.
    key = session, os.getpid()
    if key not in _states:
        _states.clear()
        _states[key] = z3.Context()
    return _states[key]


def steps_so_far(engine: z3.Solver) -> int:
    """Of all engines that share its state."""
    with suppress(z3.Z3Exception):
        return int(engine.statistics().get_key_value("rlimit count"))
    return 0


def _solve(question: Question, seconds: float = 0) -> SolverAnswer | None:
    """None if z3 gave up or was stopped."""
    engine = ENGINES[question.solver](state(question.session))
    engine.set(rlimit=question.effort)
    engine.from_string(question.text)
    before = steps_so_far(engine)
    with interrupting_after(seconds, engine.interrupt) if seconds else nullcontext():
        outcome = engine.check()
    if outcome == z3.unknown:
        return None
    steps = steps_so_far(engine) - before
    if outcome == z3.unsat or question.solver == "linear":
        return SolverAnswer(outcome == z3.unsat, None, steps)
    model = engine.model()
    atoms = (unknown for unknown in model.decls() if unknown.name().startswith("a"))
    values = {int(atom.name()[1:]): _rational(model[atom]) for atom in atoms}
    return SolverAnswer(False, values, steps)


def _rational(value: z3.ExprRef) -> fmpq:
    exact = value.approx(_MODEL_DIGITS) if z3.is_algebraic_value(value) else value
    return fmpq(exact.as_string())
