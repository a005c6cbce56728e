"""A reading that starts from an earlier one is exactly a fresh one."""

import pickle
import random
from dataclasses import fields

import pytest

from numerics.terms.errors import InputError
from theory.documents import segments
from theory.documents.context import register
from theory.documents.reading import read_document
from theory.documents.source import machine, transcribing

# Each @ is a letter, & a digit, ? a label, ! a formula and ~ a sentence.
FORMULAS = (
    r"@ + & \le @^2 + @",
    r"@^\top @ @ = \|@\|^2",
    r"@ = @ + & @",
    r"@ := & + @",
    r"@(@ + &) = @ @",
    r"\log @ \le \sqrt{@} \le \twice{@}",
    r"\mathbb{E}[@ @] \ge @",
    r"@ = O(@^&)",
)
SENTENCES = (
    r"Let $@ \in \mathbb{R}^d$.",
    r"Let $@$ be a random variable.",
    r"Let $@$ be a matrix, and let $@ := & @$.",
    r"Suppose that $@ > &$.",
    r"Hence $@ + @ \ge & @$.",
    r"By \ref{?}, we have",
    r"By \ref{?} and \ref{?},",
    r"If $@ < &$, then",
    r"This is a contradiction.",
    r"Let $e$ be an edge.",
    "",
)
RARE = (
    r"Logarithms are to base two.",
    r"\[ X'X \succeq 0 \]",
    r"\renewcommand{\twice}[1]{& #1}",
    r"\subsection{More}",
    r"\section{Another}",
    r"\setcounter{equation}{&}",
    r"\appendix",
    r"\footnote{Here $@$ is a vector.}",
    "% lemmata: given @ > &",
    "% lemmata: let @ = & + @",
    "% lemmata: skip\n\\[ & < & \\]",
)
BLOCKS = (
    *(r"\[ ! \]", r"\begin{equation}\label{?} ! \end{equation}") * 2,
    r"\begin{theorem}\label{?} ~ Then \[ ! \] \end{theorem}",
    r"\begin{assumption}\label{?} Suppose that $@ > &$. \end{assumption}",
    r"\begin{proof} ~ \[ ! \] \end{proof}",
    r"\begin{proof}[Proof of Theorem \ref{?}] ~ Let $@ := & @$. Then \[ ! \] \end{proof}",
    r"\begin{lemma}\uses{?} \[ ! \] \end{lemma}",
    r"\begin{algorithm}\label{?} \For{$t = 1, \dots, T$} \State $@_{t+1} \gets @_t - &$ \EndFor"
    r"\end{algorithm} Then \[ @_{t+1} + @ \le @_t \]",
    *["~"] * 6,
)
HEADINGS = (
    *[r"\section{Results}"] * 9,
    r"\section{Notation}",
    r"\chapter{Later}",
    r"\section{Proof of Theorem \ref{?}}",
)
PREAMBLE = r"""\documentclass{report}
\newtheorem{theorem}{Theorem}
\newcommand{\twice}[1]{2 #1}
\begin{document}
"""


def filled(template, rng):
    for choices in ({"!": FORMULAS, "~": SENTENCES}, {"@": "abxyzAf", "&": "123", "?": "klmnopqr"}):
        template = "".join(rng.choice(choices.get(c, c)) for c in template)
    return template


def block(rng):
    if rng.random() < 0.03:
        return filled("% lemmata: using used\n\\[ ! \\]", rng)
    return filled(rng.choice(RARE if rng.random() < 0.1 else BLOCKS), rng)


def write(folder, sections, suffix):
    texts = ["\n".join(section) + "\n" for section in sections]
    texts[2] += "\\begin{equation}\\label{used} x + y \\le 3 z \\end{equation}\n"
    if suffix == ".md":
        text = "\n".join(texts).replace(r"\section{Results}", "\n## Results\n")
        (folder / "main.md").write_text(text.replace(r"\[", "\n> $$").replace(r"\]", "$$\n"))
        return
    for i in (1, 2, 4, 5):
        (folder / f"{i}.tex").write_text(texts[i])
        texts[i] = f"\\input{{{i}}}\n"
    (folder / "main.tex").write_text(PREAMBLE + "".join(texts) + "\\end{document}\n")


def edit(sections, rng):
    section = rng.choice(sections)
    place = rng.randrange(1, len(section) + 1)
    if rng.random() < 0.05:
        section[0] = filled(rng.choice(HEADINGS), rng)
    elif rng.random() < 0.3:
        section[place - 1] += rng.choice([" ", "\n%\n"])
    else:
        section[place : place + rng.randrange(2)] = [block(rng) for _ in range(rng.randrange(2))]


def described(step):
    found = {own.name: getattr(step, own.name) for own in fields(step)}
    if (draft := step.draft) is not None:
        signs = (draft.sign, *(own.sign for own in draft.scope.definitions))
        tokens = [
            (t.text, t.place, t.source.text[t.start : t.end]) for t in (*signs, *draft.tokens)
        ]
        found["draft"] = draft.fingerprint(), draft.digests, tokens
    return found


def reread(path, earlier):
    fresh, again = read_document(path), read_document(path, earlier=earlier)
    assert list(map(described, again.steps)) == list(map(described, fresh.steps))
    return again.kept


def share_read(seed, suffix, folder, edits):
    rng, kept, shares = random.Random(seed), None, []
    sections = [
        [filled(rng.choice(HEADINGS), rng), *(block(rng) for _ in range(4))] for _ in range(7)
    ]
    for _ in range(edits):
        write(folder, sections, suffix)
        kept = reread(folder / f"main{suffix}", kept)
        shares.append(len(kept.segments.fresh) / len(kept.segments.fingerprints))
        edit(sections, rng)
        kept = pickle.loads(pickle.dumps(kept)) if rng.random() < 0.3 else kept
    return sum(shares) / edits


@pytest.mark.parametrize("suffix, seeds", [(".tex", range(6)), (".md", range(2))])
def test_after_any_edits_the_steps_are_those_of_a_fresh_reading(suffix, seeds, tmp_path):
    shares = [share_read(seed, suffix, tmp_path, 12) for seed in seeds]
    assert sum(shares) / len(shares) < 0.7


SECTIONS = (
    r"Let $A$ be a matrix. \begin{lemma}\label{one} \[ u + v \le 2 w \] \end{lemma}",
    r"\[ p + q = q + p \]",
    r"By \ref{one}, \[ u + v \le 3 w \]",
    r"\[ A + s = s + A \]",
)


@pytest.mark.parametrize(
    "old, new, read",
    [
        ("q + p", "0 + q + p", {2}),
        ("p + q", "\n\np + q", {2}),
        ("2 w", "5 w", {1, 3}),  # the third cites the first
        ("3 w", "5 w", {1, 3}),
        (r"\[ p", r"Let $s$ be a vector. \[ p", {2, 4}),
        ("q + p", r"q + \|s\|", {2, 4}),
        ("q + p", "q + g(p)", {1, 2, 3, 4}),
    ],
)
def test_only_the_sections_that_an_edit_bears_on_are_read(old, new, read, tmp_path):
    text = "".join(f"\\section{{Next}}\n{section}\n" for section in SECTIONS)
    (path := tmp_path / "a.tex").write_text(text)
    earlier = read_document(path).kept
    path.write_text(text.replace(old, new))
    assert reread(path, earlier).segments.fresh == {0, *read}


def test_a_comment_that_loses_its_label_is_refused_though_its_section_is_unchanged(tmp_path):
    first = "\\section{A}\\begin{equation}\\label{one} 1 < 2 \\end{equation}\\section{B}\n"
    text = first + "\\section{C}\n% lemmata: using one\n\\[ 1 < 3 \\]"
    (path := tmp_path / "a.tex").write_text(text)
    earlier = read_document(path).kept
    path.write_text(text.replace(r"\label{one}", ""))
    with pytest.raises(InputError, match="no other display"):
        read_document(path, earlier=earlier)


MAIN = r"""\documentclass{article} \usepackage{amsmath} \newtheorem{lemma}{Lemma}
\def\n{1} \newif\iflong \newcounter{own} \begin{document}
\input{a} \input{b} \input{c} \end{document}"""
PARTS = {
    "a": "\\section{A} Let $u > 0$. \\[ u < 2 u \\]\n\n",
    "b": r"""{x} = y \begin{lemma} \begin{equation} \n < 2 + \theown \end{equation} \end{lemma}
        \iflong \[ 3 < 4 \] \fi \For{$i$} \section{B} \[ u + 1 < 5 \] \input{d}
        """,
    "c": "\\section{C} \\begin{equation} \\n < 6 \\end{equation} \\ifdefined\\E \\[ 7<8 \\] \\fi\n",
    "d": "\\section{D} \\[ \\n < 9 \\]\n",
}


def write_parts(folder, **changed):
    for name, text in {"main": MAIN, **PARTS, **changed}.items():
        (folder / f"{name}.tex").write_text(text)
    return folder / "main.tex"


def passed_over(folder, **changed):
    """The inputs that are not run again. What is kept goes through a pickle, as in the cache."""
    earlier = pickle.loads(pickle.dumps(read_document(write_parts(folder)).kept))
    kept = reread(write_parts(folder, **changed), earlier)
    return {own.source.path.stem for key, own in kept.runs.items() if own is earlier.runs.get(key)}


@pytest.mark.parametrize(
    "ending, spared",
    [
        (r"\[ 1 < 2 \]", "cd"),
        (r"{\def\n{2} \longtrue}", "cd"),
        (r"\begin{lemma} \end{lemma}", ""),
        (r"\begin{equation} 1 < 2 \end{equation}", ""),
        (r"\section{More}", ""),
        (r"\subsection{More}", "cd"),
        (r"\def\n{2}", ""),
        (r"{\gdef\n{2}}", ""),
        (r"\longtrue", ""),
        (r"\stepcounter{own}", ""),
        (r"\appendix", ""),
        (r"\usepackage{physics}", ""),
        (r"\DeclareMathSymbol{\E}{}{}{}", ""),
        (r"\AtEndDocument{\[ 2 < 1 \]}", ""),
        (r"\SetKwFor{For}{}{}{}", ""),
        (r"\begin{lemma}", ""),
        (r"\begin{algorithm}", ""),
        (r"\begin{tikzpicture}", ""),
        (r"\ifnum\pageref{x}>1", ""),
        (r"\footnote{", ""),
        (r"\end{document}", ""),
        (r"\input{missing}", ""),
        (r"\[", ""),
        (r"\label", ""),
        (r"\alpha", "cd"),
        ("% lemmata: skip", "cd"),
    ],
)
def test_an_input_is_passed_over_only_if_the_edit_leaves_no_trace(ending, spared, tmp_path):
    assert passed_over(tmp_path, a=PARTS["a"] + ending) == {*spared}


def test_the_inputs_before_an_edit_are_passed_over(tmp_path):
    assert passed_over(tmp_path, d=r"\def\n{3}") == {"a"}
    assert passed_over(tmp_path, c="") == {"a", "d"}
    assert passed_over(tmp_path, main=MAIN.replace("{1}", "{3}")) == set()


def test_a_section_that_is_not_read_again_counts_towards_the_limit_on_steps(tmp_path, monkeypatch):
    for module in (register, segments):
        monkeypatch.setattr(module, "MOST_STEPS", 3)
    text = "".join(f"\\section{{S}}\n\\[ 0 < {n} \\]\n" for n in (1, 2, 3))
    (path := tmp_path / "a.tex").write_text(text)
    earlier = read_document(path).kept
    path.write_text(text.replace("0 < 1", "0 < 1 < 2"))
    with pytest.raises(InputError, match=r"a\.tex:6:1: there are over 3 steps"):
        read_document(path, earlier=earlier)


@pytest.mark.parametrize(
    "module, limit, value, more",
    [
        (transcribing, "MOST_DISPLAYS", 5, r"\[ 1 < 2 \]"),
        (transcribing, "MOST_INLINE", 3, "$x$ $y$"),
        (machine, "MOST_TOKENS", 9000, "." * 4000),
    ],
    ids=["displays", "inline", "tokens"],
)
def test_an_input_that_is_passed_over_counts_towards_the_limits(
    module, limit, value, more, tmp_path, monkeypatch
):
    read_document(write_parts(tmp_path))  # LaTeX's own macros are read under no lower limit
    monkeypatch.setattr(module, limit, value)
    last = PARTS["c"] + "$z$ " + "." * (value // 2)
    earlier = read_document(write_parts(tmp_path, b=PARTS["b"].replace("$", ""), c=last)).kept
    path = write_parts(tmp_path, a=PARTS["a"] + more, b=PARTS["b"].replace("$", ""), c=last)
    with pytest.raises(InputError, match=r"c\.tex:.*the limit|main\.tex:3:21.*the limit"):
        read_document(path, earlier=earlier)
