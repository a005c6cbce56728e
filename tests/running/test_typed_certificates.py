"""Certificates hold typed terms and reductions, and refuse a term whose shape has no meaning."""

import json
from pathlib import Path

import pytest
from typed_examples import DECIDED, EXAMPLES, SORTS, TYPES, example

from lemmata import Claim, InputError
from numerics.terms.tree import name
from support import AMPLE, run
from theory.kernel import verdicts
from theory.kernel.evidence import Proof, Reduction, Witness
from theory.plain.parser import read_value
from theory.running.certificates import _Writer, read_certificates


def stored(tmp_path, claim, evidence=None, rows=()):
    """The claim and the evidence as they are read again. Each extra row may count back from -1."""
    writer = _Writer()
    entry = {"id": "c", "statement": claim.statement, "sorts": {}, "uses": [], "cited": ""}
    entry |= {"show": writer.term(claim.logic.show), "verdict": "undecided", "trusts": []}
    entry |= {"given": list(map(writer.term, claim.logic.given)), "consistency": None}
    entry |= {"evidence": writer.evidence(evidence)}
    for operator, args, *rest in rows:
        value, hint = (*rest, "")[:2] if rest else (None, "")
        writer.rows.append([operator, [len(writer.rows) + i for i in args], value, hint])
    document = {"certificates": "lemmata", "format": 1, "targets": [[entry]], "terms": writer.rows}
    (path := tmp_path / "certificates.json").write_text(json.dumps(document))
    return read_certificates(path)[0][0]


@pytest.mark.parametrize("text", EXAMPLES)
def test_a_typed_claim_is_read_as_it_was_written(text, tmp_path):
    claim = example(text)
    assert stored(tmp_path, claim).claim.logic == claim.logic


def test_a_reduction_replays(tmp_path):
    claim = Claim("c", "trace(A) == trace(transpose(A))", sorts={"A": "matrix(d, d)"})
    proof = Proof(reduction=Reduction((), (), Proof()))
    again = stored(tmp_path, claim, proof)
    assert again.evidence == proof
    assert verdicts.proved(again.claim.logic, again.evidence, {}).verdict == "proved"


def test_a_witness_holds_arrays_tables_and_functions(tmp_path):
    texts = {
        "A": "[[0, 1], [0, 0]]",
        "r": "row([1, 2])",
        "Z": "i -> w -> table(i, 0, table(w, 1, 2))",
        "f": "u -> transpose(u) @ u",
        "G": "w -> table(w, 0, 1) > 0",
    }
    point = tuple((name(x, TYPES[x]), read_value(v, wanted=TYPES[x])) for x, v in texts.items())
    witness = Witness(point, Proof())
    assert stored(tmp_path, example("c > 0"), witness).evidence == witness


ONE, TRUE = ("number", [], "1"), ("and", [])
SEQUENCE = ["fn", ["integer"], "real"]
A_NAME = ("name", [], ["a", SEQUENCE])
FORGERIES = {
    "a function's name as a value": [A_NAME, ("defined", [-1])],
    "a table of functions' names": [ONE, A_NAME, ("table", [-2, -1])],
    "a tuple of functions' names": [A_NAME, ("tuple", [-1])],
    "a tuple as a value": [ONE, ("tuple", [-1]), ("defined", [-1])],
    "a tuple of tuples": [ONE, ("tuple", [-1]), ("tuple", [-1])],
    "a function as a value": [ONE, ("function", [-1], "real", "x"), ("table", [-2, -1])],
    "a function that gives a name": [A_NAME, ("function", [-1], "real", "x")],
    "a quantifier over functions": [TRUE, ("function", [-1], SEQUENCE, "a"), ("some", [-1])],
    "a quantifier over curves": [TRUE, ("function", [-1], "curve", "a"), ("forall", [-1])],
    "a function of functions": [("name", [], ["F", ["fn", [SEQUENCE], "real"]])],
    "a function that gives functions": [("name", [], ["F", ["fn", ["real"], SEQUENCE]])],
    "a function of nothing": [("name", [], ["F", ["fn", [], "real"]])],
    "a function of a point": [("name", [], ["F", ["fn", ["point"], "real"]])],
    "a name of a truth": [("name", [], ["p", "truth"])],
    "a variable at another dimension": [
        ("bound", [], [0, ["array", "n", None]]),
        ("function", [-1], ["array", "d", None], "x"),
    ],
    "a dimension of 0": [("zeros", [], ["array", 0, None])],
    "a dimension that is true": [("zeros", [], ["array", True, None])],
    "a dimension with no name": [("zeros", [], ["array", "", None])],
    "zeros of a number": [("zeros", [], "real")],
    "an identity that is not square": [("eye", [], ["array", 2, 3])],
    "too few entries": [ONE, ("array", [-1], ["array", 2, None])],
    "a value on another operator": [ONE, ("exp", [-1], ["array", 1, None])],
    "a name with arguments": [ONE, ("name", [-1], ["x", "real"])],
    "a function with no body": [("function", [], "real", "x")],
}


@pytest.mark.parametrize("kind", FORGERIES)
def test_a_term_with_no_meaning_is_refused(kind, tmp_path):
    stored(tmp_path, Claim("c", "c > 0"), rows=[ONE, A_NAME, ("application", [-1, -2])])
    with pytest.raises(InputError, match="not a file of certificates"):
        stored(tmp_path, Claim("c", "c > 0"), rows=FORGERIES[kind])


def test_a_fact_is_a_closed_statement(tmp_path):
    claim = example("forall(v, f(v) > 0)")
    for fact in (claim.show.args[0].args[0], name("c")):
        with pytest.raises(InputError, match=r"outside a function|a statement is needed"):
            stored(tmp_path, claim, Proof(reduction=Reduction((fact,), (), Proof())))


def test_typed_verdicts_replay_from_a_file(tmp_path):
    lines = (json.dumps({"id": text, "show": text, "sorts": SORTS}) for text in DECIDED)
    (claims := tmp_path / "claims.jsonl").write_text("\n".join(lines))
    run("check", claims, "--timeout", AMPLE, "--certificates", path := tmp_path / "proofs.json")
    replayed = json.loads(run("recheck", path, "--json").stdout)["claims"]
    assert {entry["id"]: entry["verdict"] for entry in replayed if entry["passes"]} == DECIDED


def test_a_stored_file_keeps_replaying():
    """It is never written again, since users keep theirs."""
    done = run("recheck", Path(__file__).parents[1] / "data/typed.certificates.json", "--json")
    verdicts = [entry["verdict"] for entry in json.loads(done.stdout)["claims"] if entry["passes"]]
    assert verdicts.count("proved") == verdicts.count("refuted") == 3
