"""SymPy, z3, cvc5 and lemmata on a case file: `python benchmarks/peers.py FILE [SECONDS]`.

Each case is a claim with the right verdict in `expect`. Every solver gets the same limit, in a
worker that is killed at it. The peers need not show that a statement has a value.
"""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import sympy
import z3

from lemmata import Claim, check
from numerics.terms.tree import POWERS, Op, Sort, Term, all_of, flatten, is_natural_literal
from theory.documents.jsonl import read_jsonl
from theory.kernel.smtlib import literal
from theory.running.scheduling import run_in_order
from theory.symbolic.to_sympy import to_sympy

SHARED = {Op.ADD: "+", Op.NEG: "-", Op.MUL: "*", Op.DIV: "/", Op.LT: "<", Op.LE: "<=", Op.GT: ">"}
SHARED |= {Op.GE: ">=", Op.EQ: "=", Op.NE: "distinct", Op.AND: "and", Op.OR: "or", Op.NOT: "not"}
WAVES = {Op.SIN: "sin", Op.COS: "cos", Op.TAN: "tan"}
NATIVE = {"z3": {**WAVES, Op.ATAN: "atan"}, "cvc5": {**WAVES, Op.ATAN: "arctan", Op.EXP: "exp"}}
FORMS = {
    Op.ABS: "(ite (< {0} 0.0) (- {0}) {0})",
    Op.MAX: "(ite (< {0} {1}) {1} {0})",
    Op.MIN: "(ite (< {0} {1}) {0} {1})",
    Op.FLOOR: "(to_real (to_int {0}))",
    Op.CEIL: "(- (to_real (to_int (- {0}))))",
}


class Script:
    """A claim's negation in SMT-LIB. What the solver has no word for is an unknown number."""

    def __init__(self, statement, solver):
        self.solver, self.names, self.facts, self.exact = solver, {}, [], True
        goal = f"(not {self.text(statement.show)})"
        self.facts += [*map(self.text, statement.given), goal]

    def __str__(self):
        sorts = (
            "Int" if x.op is Op.NAME and x.sort is Sort.INTEGER else "Real" for x in self.names
        )
        declared = (f"(declare-const v{i} {sort})" for i, sort in enumerate(sorts))
        return "".join([*declared, *(f"(assert {fact})" for fact in self.facts)])

    def unknown(self, term, fact=None):
        name = f"v{self.names.setdefault(term, len(self.names))}"
        self.facts += [fact.replace("?", name)] if fact else []
        self.exact &= term.op is Op.NAME or fact is not None
        return f"(to_real {name})" if term.op is Op.NAME and term.sort is Sort.INTEGER else name

    def text(self, term):
        op, cvc5 = term.op, self.solver == "cvc5"
        if op is Op.NUMBER:
            return literal(term.value)
        if op is Op.PI:
            return "real.pi" if cvc5 else "pi"
        if not term.args or term.args[0].op is Op.FUNCTION:
            return self.unknown(term)
        args = list(map(self.text, term.args))
        if op in (Op.DIV, Op.LOG):
            self.facts.append(f"({'distinct' if op is Op.DIV else '>'} {args[-1]} 0.0)")
        if word := (SHARED | NATIVE[self.solver]).get(op):
            return f"({word} {' '.join(args)})"
        if op in FORMS:
            return FORMS[op].format(*args)
        if op is Op.SQRT:
            return self.unknown(term, f"(and (>= ? 0.0) (= (* ? ?) {args[0]}))")
        if op in POWERS and is_natural_literal(term.args[1]) and term.args[1].value < 100:
            return f"(* 1.0 1.0 {' '.join([args[0]] * int(term.args[1].value))})"
        if op in POWERS:
            log = cvc5 and self.text(Term(Op.LOG, term.args[:1]))
            return f"(exp (* {args[1]} {log}))" if cvc5 else f"(^ {args[0]} {args[1]})"
        if op is Op.LOG and cvc5:
            return self.unknown(term, f"(= (exp ?) {args[0]})")
        return self.unknown(term)


def by_z3(statement):
    script, solver = Script(statement, "z3"), z3.Solver()
    solver.from_string(str(script))
    return {"unsat": "proved", "sat": "refuted" * script.exact}.get(str(solver.check()))


def by_cvc5(statement):
    import cvc5

    script, solver = Script(statement, "cvc5"), cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL){script}", "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return {"unsat": "proved", "sat": "refuted" * script.exact}.get(str(solver.checkSat()))


def by_sympy(statement):
    given = [to_sympy(part).doit() for part in flatten(Op.AND, all_of(*statement.given))]
    show, signed = to_sympy(statement.show), {}
    for x in show.free_symbols:
        own = (h for h in given if h.free_symbols == {x} and h.is_Relational)
        least = max([-1, *(h.lts for h in own if getattr(h, "gts", 0) == x and h.lts.is_Number)])
        positive = least > 0 or (x > 0) in given or sympy.Lt(0, x) in given
        sign = "positive" if positive else "nonnegative" if least == 0 else "real"
        signed[x] = sympy.Symbol(x.name, **{sign: True})
    if sympy.simplify(show.subs(signed).doit()) is sympy.true:
        return "proved"
    if len(statement.names) == 1 and statement.names[0].sort is Sort.REAL:
        failing = sympy.And(*given, sympy.Not(show.doit())).as_set()
        return {True: "proved", False: "refuted"}.get(failing.is_empty)
    return None


PEERS = {"SymPy": by_sympy, "z3": by_z3, "cvc5": by_cvc5}


@dataclass(frozen=True)
class Attempt:
    peer: str
    statement: object

    def __call__(self):
        yield PEERS[self.peer](self.statement)


def attempts(peer, claims, limit):
    by_id, outcomes = {claim.id: claim.logic for claim in claims}, {}
    options = {"preload": "peers", "timeout": limit, "jobs": None}
    run_in_order(claims, lambda id: Attempt(peer, by_id[id]), outcomes.__setitem__, **options)
    return {id: (outcome.answer, outcome.seconds) for id, outcome in outcomes.items()}


def main(path, limit):
    os.environ["PYTHONPATH"] = str(Path(__file__).parent)  # for the workers
    cases = map(json.loads, path.read_text("utf-8").splitlines())
    expect = {case["id"]: case["expect"] for case in cases}
    claims = [claim for claim in read_jsonl(path) if isinstance(claim, Claim)]
    rows = {peer: attempts(peer, claims, limit) for peer in PEERS}
    rows["Any of the three"] = {
        id: (expect[id] if any(row[id][0] == expect[id] for row in rows.values()) else None, None)
        for id in rows["z3"]
    }
    results = check(claims, timeout=limit, cache=False)
    rows["lemmata"] = {result.id: (str(result.verdict), result.seconds) for result in results}
    unit = sum(seconds for _, seconds in rows["z3"].values())
    totals = [sum(word == kind for word in expect.values()) for kind in ("proved", "refuted")]
    print("| Solver | Proved, of {} | Refuted, of {} |".format(*totals), end="")
    print(" Median seconds | Total time × z3 |\n|---|---|---|---|---|")
    for name, row in rows.items():
        right = [word for id, (word, _) in row.items() if word == expect[id]]
        times = [seconds for _, seconds in row.values() if seconds is not None]
        speed = f"{median(times):.2f} | {sum(times) / unit:.2f}" if times else " | "
        print(f"| {name} | {right.count('proved')} | {right.count('refuted')} | {speed} |")
    wrong = [r.id for r in results if r.verdict.is_decisive and r.verdict != expect[r.id]]
    print(f"\nlemmata's verdicts that differ from `expect`: {', '.join(wrong) or 'none'}.")
    proofs = [result for result in results if result.verdict == "proved"]
    print(f"{sum(not r.trusts for r in proofs)} of lemmata's {len(proofs)} proofs need no solver.")


if __name__ == "__main__":
    import peers  # so that workers can unpickle an Attempt

    peers.main(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 5.0)
