"""The kernel's one door to a solver. An `unsat` from here is what a result's `trusts` names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field

import z3
from flint import fmpq

from numerics.terms import work
from numerics.terms.tree import Term
from theory.kernel.context import Context
from theory.kernel.evidence import Rejected
from theory.kernel.isolation import CAN_FORK, Isolated
from theory.kernel.processor_time import interrupting_after
from theory.kernel.smtlib import smtlib

ENGINES = {
    "direct": lambda z: z3.Then("simplify", "tseitin-cnf", "nlsat", ctx=z).solver(),
    "linear": lambda z: z3.SolverFor("QF_LRA", z),
    "nonlinear": z3.SimpleSolver,
    "cylindrical": lambda z: z3.Tactic("qfnra-nlsat", z).solver(),
    "integer": z3.SimpleSolver,
}
_MODEL_DIGITS = 80
_chosen = ContextVar("solver", default="z3")


@dataclass(frozen=True)
class SolverAnswer:
    absurd: bool
    model: dict[int, fmpq] | None = None  # by atom; a hint for search, never evidence
    steps: int = 0  # by z3's own count


@dataclass(frozen=True)
class _Question:
    text: str
    solver: str
    effort: int
    session: int


@dataclass
class _Session:
    number: int = 0
    absurd: set[str] = field(default_factory=set)  # the problems already found so
    others: dict[_Question, SolverAnswer] = field(default_factory=dict)


_session = _Session()
_isolated = Isolated[_Question, SolverAnswer | None](lambda question: _solve(question))
_states: dict[tuple[int, int], z3.Context] = {}  # only that of the latest session


def restart() -> None:
    """z3's choices depend on all that it has seen, so each claim starts afresh."""
    _session.number += 1
    _session.absurd.clear()
    _session.others.clear()
    _states.clear()


work.FORGETTERS.append(restart)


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
) -> SolverAnswer:
    """Whether the facts are contradictory. The seconds are processor time; 0 is no limit."""
    if solver not in ENGINES:
        raise Rejected(f"there is no solver {solver!r}")
    text = smtlib(context, about, linear=solver == "linear", integers=solver == "integer")
    if _chosen.get() == "cvc5":
        return SolverAnswer(_cvc5_finds_absurd(text))
    if text in _session.absurd:
        return SolverAnswer(True)
    question = _Question(text, solver, effort, _session.number)
    if question in _session.others:
        work.QUESTION_LETTERS.count += len(text)
        return _session.others[question]
    answer = _solve_within(seconds, question) if seconds else _solve(question)
    # The same is counted whether z3 gave up, or was stopped before it could.
    count_question(text, effort if answer is None else answer.steps)
    if answer is None:
        work.SOLVER_FAILURES.count += 1
        answer = SolverAnswer(False)
    if answer.absurd:
        _session.absurd.add(text)
    else:
        _session.others[question] = answer
    return answer


def count_question(text: str, steps: int) -> None:
    work.QUESTIONS.count += 1
    work.QUESTION_LETTERS.count += len(text)
    work.SOLVER_STEPS.count += steps


def _solve_within(seconds: float, question: _Question) -> SolverAnswer | None:
    """Stopped inside a polynomial gcd, z3 writes to freed memory. So it runs in a process apart."""
    if not CAN_FORK:
        return _solve(question, seconds)
    if (answer := _isolated.call(question, seconds)) is None:
        _isolated.discard()
    return answer


def state(session: int | None = None) -> z3.Context:
    """z3's, for this claim."""
    # A forked copy takes over none, or its choices would depend on when it was forked.
    key = _session.number if session is None else session, os.getpid()
    if key not in _states:
        _states.clear()
        _states[key] = z3.Context()
    return _states[key]


def steps_so_far(engine: z3.Solver) -> int:
    """Of all engines that share its state."""
    with suppress(z3.Z3Exception):
        return int(engine.statistics().get_key_value("rlimit count"))
    return 0


def _solve(question: _Question, seconds: float = 0) -> SolverAnswer | None:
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
