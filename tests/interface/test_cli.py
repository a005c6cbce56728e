"""The commands, as a user runs them."""

import json

import pytest

from support import run

CONSTANTS = "--m 1e6 --C-t 1 --C-K 1 --M 1 --source-norm 1".split()


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["log(x) <= x - 1", "--given", "x > 0"], 0, "proved"),
        (["-x**2 <= 0"], 0, "proved"),
        (["n**2 >= n", "--integer", "n"], 0, "proved"),
        (["n**2 >= n"], 1, "fails at n = 1/2"),
        (["x/x == 1"], 1, "has no value at x = 0"),
        (["x > 0", "--given", "x > 1", "--given", "x < 1"], 1, "vacuous"),
        (["exp(x) > x", "--timeout", "1e-9"], 0, "undecided"),
        (["exp(x) > x", "--timeout", "1e-9", "--strict"], 1, "undecided"),
    ],
)
def test_prove(arguments, status, text):
    done = run("prove", *arguments)
    assert done.returncode == status and text in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["prove", "2x > 0"], "missing before x"),
        (["prove", "x > 0", "--timeout", "0"], "timeout must be"),
        (["check", "absent.jsonl"], "no file absent.jsonl"),
        (["check", "cuker-smale"], "built-in paper"),
        (["gamma", *CONSTANTS, "--delta", "0"], "0 < delta <= 1"),
        (["gamma", "--m", "10"], "C_t, C_K, M, source_norm must be given"),
        (["gamma", "--m", "10", "--problem", "sphere"], "no problem sphere"),
        (["experiment", "--m", "0.5"], "whole number"),
    ],
)
def test_bad_input_is_status_2(arguments, cause):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_check_prints_format_1_and_goes_on_past_a_bad_line(tmp_path):
    lines = [{"id": "a", "show": "x > 1"}, {"id": "b", "show": "x ="}]
    lines += [{"id": "c", "show": "1 < 2", "uses": ["a"]}]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, lines)))
    done = run("check", "c.jsonl", "--json", cwd=tmp_path)
    document = json.loads(done.stdout)
    a, b, c = document["claims"]
    assert document["format"] == 1 and done.returncode == 2 and "c.jsonl:2" in done.stderr
    assert (a["verdict"], a["witness"], a["statement"]) == ("refuted", {"x": "1"}, "x > 1")
    assert (b["verdict"], b["file"], b["line"]) == ("unread", "c.jsonl", 2)
    assert (c["verdict"], c["standing"], c["rests_on"]) == ("proved", "unsupported", ["a"])


def test_a_python_target_may_share_a_name_with_a_package(tmp_path):
    source = "import lemmata\nprint('loaded')\nCLAIMS = [lemmata.Claim('a', 'x**2 >= 0')]"
    (tmp_path / "theory.py").write_text(source)
    done = run("check", "theory.py", "--json", cwd=tmp_path)
    assert done.returncode == 0 and json.loads(done.stdout)["claims"][0]["verdict"] == "proved"


def test_control_characters_do_not_reach_the_terminal(tmp_path):
    (tmp_path / "c.jsonl").write_text(json.dumps({"id": "\x1b[2J[red]a", "show": "1 < 2"}))
    assert r"\x1b[2J[red]a" in run("check", tmp_path / "c.jsonl").stdout


def test_gamma_prints_the_same_digits_as_text_and_json():
    text = run("gamma", *CONSTANTS).stdout
    document = json.loads(run("gamma", *CONSTANTS, "--json").stdout)
    assert all(document[name] in text for name in ("gamma", "v", "A", "S", "E"))
    assert all(end in text for end in document["bracket"]) and "predicting zero" in text
    assert "predicting zero" not in run("gamma", *CONSTANTS, "--m", "1e30").stdout


def test_a_problem_fills_in_the_constants():
    document = json.loads(run("gamma", "--problem", "circle", "--m", 1000, "--json").stdout)
    assert document["gamma"].startswith("24.4275") and document["constants"]["C_t"] == "9"
    sharp = json.loads(
        run("gamma", "--problem", "circle", "--m", 1000, "--bound", "sharp", "--json").stdout
    )
    assert sharp["gamma"].startswith("1.63") and "v" not in sharp


def test_an_experiment_on_a_users_problem(tmp_path):
    (tmp_path / "mine.json").write_text(
        '{"spectrum": [0.5, "1/8"], "coefficients": [0, 1], "noise": 0.1}'
    )
    arguments = ["experiment", "--problem", tmp_path / "mine.json", "--m", "20", "--m", "1e9"]
    document = json.loads(run(*arguments, "--json").stdout)
    small, large = document["rows"]
    assert document["trivial_error"] == 0.5 and document["constants"]["M"] == "11/10"
    assert small["oracle"]["error"] < small["sharp"]["error"] < small["sharp"]["bound"]
    assert large["samples"] == 0 and "over-regularises" in run(*arguments).stdout
