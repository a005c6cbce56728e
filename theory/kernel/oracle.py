"""The kernel's one door to a solver. An `unsat` from here is what a result's `trusts` names."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from numerics.terms import work
from numerics.terms.tree import Term
from theory.kernel.context import Context
from theory.kernel.evidence import Rejected
from theory.kernel.smtlib import SolverAnswer, smtlib

_chosen = ContextVar("solver", default="z3")


@dataclass
class _Session:
    number: int = 0
    absurd: set[str] = field(default_factory=set)  # the problems already found so
    others: dict[object, SolverAnswer] = field(default_factory=dict)  # by question


_session = _Session()


def session_number() -> int:
    return _session.number


def restart() -> None:
    """z3's choices depend on all that it has seen, so each claim starts afresh."""
    _session.number += 1
    _session.absurd.clear()
    _session.others.clear()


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
    from theory.kernel.z3_engines import ENGINES, Question, answer_to  # most replays need no z3

    if solver not in ENGINES:
        raise Rejected(f"there is no solver {solver!r}")
    text = smtlib(context, about, linear=solver == "linear", integers=solver == "integer")
    if _chosen.get() == "cvc5":
        return SolverAnswer(_cvc5_finds_absurd(text))
    if text in _session.absurd:
        return SolverAnswer(True)
    question = Question(text, solver, effort, _session.number)
    if question in _session.others:
        work.QUESTION_LETTERS.count += len(text)
        return _session.others[question]
    answer = answer_to(question, seconds)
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
