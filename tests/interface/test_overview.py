"""What `check` prints of a paper by default."""

from support import AMPLE, run

PAPER = r"""\section{Start}
\begin{lemma}\label{lem:a} Let $x > 0$. Then \[ 2x > x. \] \end{lemma}
\begin{proof} \[ g(x) + 1 \le 7x \] \end{proof}
\section{End}
\[ 1 + 1 = 3 \]
"""


def printed(folder, text, *options):
    (folder / "main.tex").write_text(text, "utf-8")
    return run("check", "main.tex", "--timeout", AMPLE, *options, cwd=folder).stdout


def test_only_findings_are_spelt_out_and_the_rest_is_counted_by_theorem(tmp_path):
    text = printed(tmp_path, PAPER)
    assert text.count("= read as") == 1 and "error[refuted]" in text
    rows = [line.split() for line in text.splitlines()]
    assert [*"1.1.", "Lemma", "lem:a", "(main.tex:2)"] in rows and [*"...1", "End"] in rows
    assert "not proved" in text.splitlines()[-1]


def test_an_open_step_is_spelt_out_on_request_or_if_it_fails_the_run(tmp_path):
    for option in ("--all", "--strict"):
        assert "main.tex:3:" in printed(tmp_path, PAPER, option)


def test_many_theorems_are_counted_by_section(tmp_path):
    text = printed(
        tmp_path, "\\section{All}\n" + "\\begin{lemma} \\[ 2 > 1 \\] \\end{lemma}\n" * 30
    )
    assert text.splitlines()[1].split() == ["30", ".", ".", "All"] and "Lemma" not in text
