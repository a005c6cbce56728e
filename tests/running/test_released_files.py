"""Files that the first release read or wrote open whole. They are never regenerated."""

import json
from pathlib import Path

import pytest

from numerics.terms.sorts import DECLARABLE, SYMBOLS
from numerics.terms.tree import Op, Sort
from support import AMPLE, run
from theory.kernel.evidence import ProofStep
from theory.kernel.rules import RULES
from theory.kernel.verdicts import Verdict
from theory.kernel.z3_engines import ENGINES
from theory.running import certificate_names as names
from theory.running.certificates import Certificate, _Writer, read_certificates

RELEASED = Path(__file__).parents[1] / "data/released"
TABLES = [
    names.OPERATORS,
    names.SORTS,
    names.SYMBOLS,
    names.RULES,
    names.VERDICTS,
    names.STEPS,
    names.SOLVERS,
]


def stored(name):
    return json.loads((RELEASED / name).read_text(encoding="utf-8"))


def test_no_stored_name_is_lost():
    found = {table.kind: set(table.meanings) for table in TABLES}
    lost = {kind: set(words.split()) - found[kind] for kind, words in stored("names.json").items()}
    assert lost == {table.kind: set() for table in TABLES}


def test_all_that_a_certificate_may_hold_has_one_stored_name():
    sorts = [*DECLARABLE, Sort.TRUTH]
    meanings = [set(Op) - {Op.NAMED}, sorts, SYMBOLS, RULES, Verdict, ProofStep.__args__, ENGINES]
    for table, wanted in zip(TABLES, meanings, strict=True):
        assert set(table.meanings.values()) == set(wanted)
        assert all(table.stored(table.meant(name)) == name for name in table.meanings)


@pytest.mark.parametrize("stem", ["claims", "paper"])
def test_each_certificate_replays_to_the_stored_result(stem):
    done = run("recheck", RELEASED / f"{stem}.certificates.json", "--json")
    now, then = json.loads(done.stdout)["claims"], stored(f"{stem}.results.json")["claims"]
    assert done.returncode == 0
    keys = ("id", "verdict", "standing")
    assert [[c[key] for key in keys] for c in now] == [[c[key] for key in keys] for c in then]


@pytest.mark.parametrize("stem", ["claims", "paper"])
def test_what_was_read_is_written_as_it_was_stored(stem):
    document, writer = stored(f"{stem}.certificates.json"), _Writer()
    (entries,) = read_certificates(RELEASED / f"{stem}.certificates.json")
    for entry, then in zip(entries, document["targets"][0], strict=True):
        if isinstance(entry, Certificate):
            assert entry.claim.statement == then["statement"]
            assert list(map(writer.term, entry.claim.given)) == then["given"]
            assert writer.term(entry.claim.show) == then["show"]
            assert writer.evidence(entry.evidence) == then["evidence"]
    assert json.loads(json.dumps(writer.rows)) == document["terms"]


def test_a_claim_file_keeps_its_results():
    done = run("check", "claims.jsonl", "--json", "--timeout", AMPLE, cwd=RELEASED)
    now, then = json.loads(done.stdout)["claims"], stored("claims.results.json")["claims"]
    for new, old in zip(now, then, strict=True):
        assert new.keys() >= old.keys()
        assert all(
            new[key] == old[key] for key in ("id", "verdict", "standing", "statement", "uses")
        )


def test_a_document_keeps_its_decisive_verdicts_and_they_replay(tmp_path):
    path = tmp_path / "certificates.json"
    done = run(
        "check", "paper.tex", "--json", "--timeout", AMPLE, "--certificates", path, cwd=RELEASED
    )
    now, then = json.loads(done.stdout)["claims"], stored("paper.results.json")["claims"]
    for new, old in zip(now, then, strict=True):
        assert new["id"] == old["id"]
        assert new["verdict"] == old["verdict"] or not Verdict(old["verdict"]).is_decisive
    assert run("recheck", path).returncode == 0
