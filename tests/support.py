"""Short ways to state a claim and to put it to the search, the prover or the command line."""

import subprocess
import sys
from dataclasses import replace

from lemmata import Claim
from theory.kernel import oracle, verdicts
from theory.kernel.evidence import Apply, Have
from theory.search.budget import Budget
from theory.search.decide import decide
from theory.search.proof.prover import QUICK, THOROUGH, find_proof, new_session
from theory.search.task import Task

AMPLE = 30  # seconds, so that no verdict here depends on the speed of the machine


def claim(text, id="claim"):
    """From "show | given; given | declarations", where `n` is an integer and `u:vector` is not."""
    show, given, declared = [*(part.strip() for part in text.split("|")), "", ""][:3]
    sorts = {x: sort or "integer" for x, _, sort in (d.partition(":") for d in declared.split())}
    return Claim(id, show, [h for h in given.split(";") if h.strip()], sorts=sorts)


def judgement(subject, seconds=AMPLE):
    subject = claim(subject) if isinstance(subject, str) else subject
    *_, last = decide(Task(subject.logic, seconds))
    return last.judgement


def verdict(subject):
    found = judgement(subject)
    return "undecided" if found is None else str(found.verdict)


def proof_of(statement, seconds=AMPLE, lemmas=None, hints=(), efforts=(QUICK, *THOROUGH)):
    """The prover alone, with no search for a counterexample to stop it."""
    oracle.restart()
    budget, goal = Budget(seconds), verdicts.validity(statement)
    proofs = (find_proof(new_session(budget, lemmas, hints), goal, effort) for effort in efforts)
    return next((proof for proof in proofs if proof is not None), None)


def rules_in(proof):
    direct = {i.rule for step in proof.steps if isinstance(step, Apply) for i in step.instances}
    return direct.union(*(rules_in(step.proof) for step in proof.steps if isinstance(step, Have)))


def without(rule, proof):
    def strip(step):
        if isinstance(step, Apply):
            return Apply(tuple(instance for instance in step.instances if instance.rule != rule))
        return replace(step, proof=without(rule, step.proof)) if isinstance(step, Have) else step

    return replace(proof, steps=tuple(map(strip, proof.steps)))


def run(*arguments, cwd=None, env=None):
    command = [sys.executable, "-P", "-m", "lemmata", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert "Traceback" not in done.stderr and "internal error" not in done.stderr, done.stderr
    return done
