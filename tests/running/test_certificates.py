"""Certificates pass exactly when their evidence follows."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from soundness import attack

from lemmata import InputError
from support import AMPLE, run
from theory.kernel.verdicts import Judgement
from theory.running.certificates import Certificate, certificates_json, read_certificates
from theory.running.rechecking import recheck

DATA = Path(__file__).parents[1] / "data"
RELEASED = DATA / "certificates-1.json"  # written by the first release: never regenerate it


def faults(path, **options):
    targets = read_certificates(path)
    replayed = (r for entries in targets for r in recheck(entries, timeout=AMPLE, **options))
    return {r.id: r.fault for r in replayed if r.fault}


def altered(tmp_path, change):
    document = json.loads(RELEASED.read_text())
    change({entry["id"]: entry for entry in document["targets"][0]}, document)
    (path := tmp_path / "altered.json").write_text(json.dumps(document))
    return path


def test_format_1_still_replays():
    done = run("recheck", RELEASED)
    assert done.returncode == 0
    assert done.stdout == "13 replayed by the kernel, 2 replayed with z3, 2 with no evidence\n"


@pytest.mark.parametrize("name", ["cucker-smale", "cucker-smale-repaired", "poggio"])
def test_a_papers_certificates_replay(name, results_of, tmp_path):
    (path := tmp_path / "paper.json").write_text(certificates_json([[*results_of(name).values()]]))
    assert faults(path) == {}


def test_the_command_writes_and_replays(tmp_path):
    path = tmp_path / "proof.json"
    claim = "x**3 - 2*x != 5 or x > 2"  # only a solver proves it
    for _ in range(2):  # its own file may be replaced
        assert run("prove", claim, "--certificates", path).returncode == 0
    for solver in ("z3", "cvc5"):
        (entry,) = json.loads(run("recheck", path, "--json", "--solver", solver).stdout)["claims"]
        assert entry["passes"] and entry["trusts"] == [solver]


def test_another_file_is_never_replaced(tmp_path):
    (path := tmp_path / "notes.json").write_text("{}")
    assert run("prove", "1 < 2", "--certificates", path).returncode == 2
    assert path.read_text() == "{}"


def test_replaying_imports_no_search():
    program = (
        "import sys; from lemmata.commands.app import app; "
        "app(sys.argv[1:], standalone_mode=False); "
        "assert not [m for m in sys.modules if m.startswith(('theory.search', 'sympy'))]"
    )
    assert subprocess.run([sys.executable, "-c", program, "recheck", RELEASED]).returncode == 0


@pytest.mark.parametrize(
    ("id", "changes"),
    [
        ("false", {"verdict": "proved"}),
        ("false", {"verdict": "undefined"}),
        ("no-value", {"verdict": "refuted"}),
        ("square", {"verdict": "vacuous"}),
        ("square", {"evidence": None}),
        ("quoted", {"verdict": "proved"}),
        ("square", {"verdict": "cited"}),
        ("slope", {"evidence": {"steps": [], "solver": "nonlinear", "about": []}}),
        ("step", {"uses": []}),
        ("nesbitt", {"trusts": []}),
        ("through-false", {"consistency": None}),
    ],
)
def test_evidence_that_does_not_follow_is_rejected(id, changes, tmp_path):
    path = altered(tmp_path, lambda entries, _: entries[id].update(changes))
    assert list(faults(path, jobs=1)) == [id]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda entries, _: entries["square"].update(statement="1 < 0"), "not what its terms say"),
        (lambda entries, _: entries["tangent"].update(uses=["step"]), "in a circle"),
        (lambda _, document: document.update(format=2), "has format 2"),
        (lambda _, document: document["terms"].pop(0), "not a file of certificates"),
        (lambda _, document: document.pop("terms"), "lacks 'terms'"),
    ],
)
def test_a_damaged_file_is_refused(change, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        faults(altered(tmp_path, change))


def test_a_forged_claim_passes_only_if_it_is_true(tmp_path):
    """Change one number or relation in the table, and write each statement to match."""
    random, forged = Random(0), {}
    original = {e.claim.statement for e in read_certificates(RELEASED)[0] if hasattr(e, "claim")}

    def forge(_, document):
        row = random.choice([r for r in document["terms"] if r[0] in ("number", "le", "ge", "gt")])
        if row[0] == "number":
            row[2:] = [random.choice(["0", "1", "2", "-1", "1/3", "5"]), ""]
        else:
            row[0] = random.choice(["lt", "le", "gt", "ge", "eq"])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("theory.running.certificates.reads_back", lambda *_: True)
        for _ in range(60):
            try:
                entries = read_certificates(altered(tmp_path, forge))[0]
            except InputError:
                continue
            for entry in entries:
                if isinstance(entry, Certificate) and entry.evidence and not entry.claim.uses:
                    if (
                        entry.claim.statement not in original
                        and not entry.claim.logic.is_structured
                    ):
                        forged[entry.claim.statement] = entry
    entries = [
        Certificate(e.claim.renamed({e.claim.id: text}), e.verdict, ("z3",), e.evidence, None)
        for text, e in forged.items()
    ]
    replayed = recheck(entries, timeout=2, jobs=1)
    assert sum(bool(r.fault) for r in replayed) > 10
    for entry in (e for e, r in zip(entries, replayed, strict=True) if not r.fault):
        assert not attack(entry.claim.logic, Judgement(entry.verdict, entry.evidence, ()), random)
