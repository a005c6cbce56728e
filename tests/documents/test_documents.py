"""A document's steps: how they are cut, what context reaches them, and their verdicts."""

import pytest

import lemmata
from lemmata import InputError
from support import AMPLE

PREAMBLE = r"\newcommand{\E}{\mathbb{E}}\newcommand{\norm}[1]{\|#1\|}"


def checked(folder, body, suffix=".tex", **options):
    path = folder / f"paper{suffix}"
    whole = f"{PREAMBLE}\\begin{{document}}\n{body}\n\\end{{document}}"
    path.write_text(whole if suffix == ".tex" else body, "utf-8")
    return lemmata.check(lemmata.load(path), **{"timeout": AMPLE, "jobs": 1, **options})


def verdicts(results):
    return [
        result.verdict + ("+" if result.holds_if and result.witness is None else "")
        for result in results
    ]


# The verdicts of a display's relations, its formula, and then its comments. + marks a `holds_if`.
TRUE = r"""
proved § \norm{u - w} \le \norm{u - v} + \norm{v - w}
proved § \norm{x - \eta g}_2 \le \norm{x}_2 + \eta\norm{g}_2 § given \eta > 0
proved § \norm{u + w}_p \le \norm{u}_p + \norm{w}_p § given p \ge 1
proved § \sup_x (f(x) + g(x)) \le \sup_x f(x) + \sup_x g(x)
proved § \sum_{t=1}^T (b_t - b_{t+1}) = b_1 - b_{T+1}
proved § \norm{-3u} = 3\norm{u}
proved § \langle u, w \rangle \le \norm{u}\norm{w}
proved § |u^\top w| \le \norm{u}_1 \norm{w}_\infty
proved § \norm{u - w}^2 = \norm{u}^2 - 2\langle u, w\rangle + \norm{w}^2
proved § \norm{Ax}_2 \le \norm{A}_{\mathrm{op}} \norm{x}_2
proved § (A + B)(A - B) = A^2 - AB + BA - B^2
proved § Pf + (I - P)f = f
proved § (AB)^\top x = B^\top A^\top x
proved § \operatorname{tr}(AB) = \operatorname{tr}(BA)
proved § A(A+\lambda I)^{-1}x = x-\lambda(A+\lambda I)^{-1}x § given A\in\mathbb{R}^{d\times d}
proved § \sum_{i=1}^n (2x_i + c y_i) = 2\sum_{j=1}^n x_j + c\sum_{i=1}^n y_i
proved § \sum_{i=1}^n x_i \le nM § given x_i \le M, n \ge 1
proved § \sum_{i=1}^n 2 x_i y_i \le \sum_{i=1}^n (x_i^2 + y_i^2)
proved § (\sum_{i=1}^n x_i y_i)^2 \le \sum_{i=1}^n x_i^2 \sum_{i=1}^n y_i^2
proved § (\sum_{i=1}^n x_i)^2 \le n \sum_{i=1}^n x_i^2 § given n \ge 1
proved § |\sum_{i=1}^n x_i| \le \sum_{i=1}^n |x_i|
proved § \norm{\sum_{i=1}^n x_i} \le \sum_{i=1}^n \norm{x_i}
proved § \sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_{T+1} § given T \ge 1
proved § \sum_{i=1}^{n+1} x_i = x_{n+1} + \sum_{i=1}^n x_i § given n \ge 0
proved § \sum_{k=1}^n k^2 = \frac{n(n+1)(2n+1)}{6} § given n \ge 0
proved § \E[aX + Y] = a\E[X] + \E[Y] § given a > 0
proved § \E[\frac1n \sum_{i=1}^n X_i] = \frac1n \sum_{i=1}^n \E[X_i] § given n \ge 1
proved § (\E[X])^2 \le \E[X^2]
proved § \E[XY]^2 \le \E[X^2]\E[Y^2]
proved § e^{\E[X]} \le \E[e^X]
proved § \E[\log X] \le \log \E[X] § given X > 0
proved § \E[X] \le \E[Y] § given X \le Y
proved § \E[\E[X \mid Y]] = \E[X]
proved § \mathrm{Var}(X) \le \E[X^2]
proved § \mathbb{P}(X > t) \le 1
proved § \eta_{t+1} \le \eta_t § given t \ge 1 § let \eta_t = 1/\sqrt{t}
proved § f'(y) = 2y § let f(x) = x^2 + 1 § number y
proved § \frac{d}{dx}(a x^2) = 2ax § given a > 0 § number x
proved § \log 8 = 3 § let \log = \log_2
proved § 1/2m = \frac{1}{2m} § given m > 0 § convention slash = wide
proved skipped § \log x \le x - 1 \quad \text{for all } x > 0
skipped proved § x > 2 \implies x^2 > 4
skipped proved § c = (a + b)^2 \ge 0
"""

# None may be proved; nor is any a finding, since its quantities are free or opaque.
FALSE = r"""
\int_0^1 \frac{df}{dx} = 1/(dx)
(\mathbf{u} \cdot \mathbf{v})\mathbf{w} = \mathbf{u}(\mathbf{v} \cdot \mathbf{w})
(f \circ g)(x) + (f \circ g)(y) = (f \circ g)(x + y)
2T(f)(x) = T(f)(2x)
\overline{\int_0^1} 2f(x) dx = 2\overline{\int_0^1} f(x) dx
\det AB = B \det A
\Pr 2A = 2\Pr A
\operatorname{rank} 2A = 2\operatorname{rank} A
\sum_{i=1}^n x_{1i} = \sum_{i=1}^n x_i
2x_{0i} = x_{0j} + x_0
\sum_{i=1}^2 x_{2i} = x_2 + x_4
2a_{ij} = 2ij § let a_i = i
2a_{1i} = 2i § let a_i = i
\nabla \E[2X] = 2\nabla \E[Y] X / Y
AB = BA
(A + B)^2 = A^2 + 2AB + B^2
(AB)^{-1} = A^{-1}B^{-1}
e^{A + B} = e^A e^B
(AB)^\top = A^\top B^\top
u^\top w = u w^\top
x^\top A y = y^\top A x
x^\top y\, z = x^\top z\, y
\mathbf{a}\mathbf{b} - \mathbf{b}\mathbf{a} \le 0
\operatorname{tr}(ABC) = \operatorname{tr}(ACB)
\norm{u + w}^2 \le \norm{u}^2 + \norm{w}^2
\norm{u + w}_p \le \norm{u}_p + \norm{w}_p § given p > 0
\norm{u + w}_{1/2} \le \norm{u}_{1/2} + \norm{w}_{1/2}
\norm{2u}_0 = 2\norm{u}_0
\norm{u + w}_1 \le \norm{u}_2 + \norm{w}_2
\norm{u + w}^2 + \norm{u - w}^2 = 2\norm{u}^2 + 2\norm{w}^2
\norm{A + B}_2^2 + \norm{A - B}_2^2 = 2\norm{A}_2^2 + 2\norm{B}_2^2
\langle A, B \rangle \le \norm{A}_2 \norm{B}_2
\langle u, w \rangle \le \norm{u}_\infty \norm{w}_\infty
\norm{cu} = c\norm{u} § given c \in \mathbb{R}
\sum_{i=1}^n x_i = n x_i § given n \ge 1, x_i > 0
\sum_{i=1}^n x_i^2 = n x_i^2 § given n \ge 1
\sum_{i=1}^n x^{(i)} = n x^{(i)} § given n \ge 1
\sum_{i=1}^n f(i) = n f(i) § given n \ge 1
\sum_{i=1}^n \norm{x}_i = n \norm{x}_i § given n \ge 1
\sum_{i=1}^n \mathbb{P}(\text{$A_i$ holds}) = n \mathbb{P}(\text{$A_i$ holds}) § given n \ge 1
\sum_{i=1}^n x_i y_i = \sum_{i=1}^n x_i \sum_{i=1}^n y_i
\sum_{i=1}^n \sum_{j=1}^n a_{ij} = \sum_{i=1}^n \sum_{j=1}^n a_{ii}
\sum_{i=1}^n \sum_{j=1}^i a_j = \sum_{j=1}^n \sum_{i=1}^j a_j
\sum_{i=1}^n i x_i^2 \ge 5 \sum_{i=1}^n x_i^2 § given i \in \mathbb{N}, i \ge 5
\sum_{i \in S} x_i \le \sum_{i \in T} x_i
\sum x y = x \sum y
\int_a^b f(x)^2 dx \ge 0
\int_0^1 y \,dx = y
\frac{d}{dx} y^2 = 0
\frac{dy}{dx} = 0 § given y > 0
\frac{d}{dx}(xy) = y § given y = x^2
\E[X] = X § given X > 0
\E[x] = x § given x > 0
\E[XY] = X\E[Y] § given X > 0
\E[XY] = \E[X]\E[Y]
\E[X^2] \le (\E[X])^2
\E[X \mid Y] = \E[X]
\E_x[f(x, y)] = \E_y[f(x, y)]
\E[X \E[Y \mid X]] = \E[Y \mid X] \E[X]
\E[\sqrt{X}] \ge \sqrt{\E[X]} § given X > 0
\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)
\sup_x f(x) + \sup_x g(x) \le \sup_x (f(x) + g(x))
\sup_x (c f(x)) = c \sup_x f(x)
\sup_x x f(x)^2 \ge 0 § given x > 0
\max_{i \in [n]} \min_{j \in [n]} a_{ij} = \min_{j \in [n]} \max_{i \in [n]} a_{ij}
\min_x f(x) + \min_x g(x) \ge \min_x (f(x) + g(x))
f(x + y) - f(x) = f(y) § function f
2\eta_{t+1} \le 2\eta_t § given \eta_t > 0
2 C_1 = 4 § let C_K = K + 1
x_i - x_j = 0 § given x_i > 0, x_j > 0 § let j = i
"""

OTHERS = r"""
refuted § (a + b)^2 \le a^2 + b^2 § given a, b > 0
needs-context § (a + b)^2 \le a^2 + b^2 - 1 § given a > 0
undefined § \frac{x}{x} = 1 § given x \ge 0
vacuous § x^2 \ge 2x § given x > 1, x < 0
proved § \frac{x}{x} = 1
needs-context+ § \sqrt{x^2} = x
needs-context+ § \lambda\norm{x} \le \lambda \epsilon
proved skipped § 1 - \eta L \ge 0 && \text{(since $\eta \le 1/L$)} § given \eta > 0, L > 0
refuted skipped § 1 - 2\eta L \ge 0 && \text{(since $\eta \le 1/L$)} § given \eta > 0, L > 0
needs-context § x^2 \le x - 1 \quad \text{for some } x § given x > 0
needs-context § n \ge 8/\epsilon^2 § given n \ge 1, \epsilon > 0
ambiguous § 1/2m = \frac{1}{2m} § given m > 0
skipped § \eta = 1/L § given \eta > 0, L > 0
skipped § \sqrt{2} = 1.414
refuted § \sqrt{2} = 1.514
skipped § \E[X] < \infty
skipped skipped § a \ll b = O_P(n)
skipped § 1 = 2 § skip
proved § x + x = 2x \displaybreak[0] \footnotemark[2] \mkern 5mu § given x > 0
proved § x + x = 2x \quad (3.1) § given x > 0
proved § x + x = 2x \ \ (ii) § given x > 0
proved § x + x = 2x \eqno{(3)} § given x > 0
proved § (3) \qquad x + x = 2x § given x > 0
proved § x + x = 2x \quad a.s. § given x > 0, a > 0
proved skipped § x + x = 2x \;\;\;\; x > 0 § given x > 0
unread § (2) \quad (x + 1) = 2x + 2
unread § 1/3 = 0.\overline{3}
proved § \int_0^1 \frac{dx}{1 + x} = \log 2
refuted § \int_0^1 \frac{2x \, dx}{3} + 1 = 2
ambiguous § -\int f + g = -(\int f + g)
proved § \int f + \int g = \int g + \int f
unread § |e^{it}| = e^{it}
proved § |e^{it}| = e^{it} § given i \in \mathbb{N}
proved § x + x = 2x \postdisplaypenalty=100 .\label{71}
proved § k_{i-1} + 1 > k_{i-1} § given k_{i-1} \in \mathbb{N}
proved § \lim_{n\to\infty} r^n = 0 § given 0 < r < 1
refuted § \lim_{n\to\infty} (1 + 1/n)^n = 3
skipped skipped skipped § x + 1 > 2 \Leftarrow x - 1 > 0 § given x > 0
unread § x + 1 = \undefined
"""


def rows(text):
    return [[cell.strip() for cell in line.split(" § ")] for line in text.strip().splitlines()]


@pytest.fixture(scope="module")
def verdicts_of(tmp_path_factory):
    """Of every row above, from one document with a section for each."""
    cases = [row[1:] for row in rows(TRUE) + rows(OTHERS)] + rows(FALSE)
    body = "".join(
        f"\\section{{{i}}}\n"
        + "".join(f"% lemmata: {c}\n" for c in comments)
        + f"\\[ {formula} \\]\n"
        for i, (formula, *comments) in enumerate(cases)
    )
    opening = "We use general norms.\n"  # or one row's inner product makes all norms Euclidean
    results = checked(tmp_path_factory.mktemp("rows"), opening + body)
    return lambda row: verdicts(r for r in results if r.notes.step.place == str(cases.index(row)))


@pytest.mark.xdist_group("rows")
@pytest.mark.parametrize("row", rows(TRUE) + rows(OTHERS), ids=lambda row: row[1])
def test_verdicts(row, verdicts_of):
    assert verdicts_of(row[1:]) == row[0].split()


@pytest.mark.xdist_group("rows")
@pytest.mark.parametrize("row", rows(FALSE), ids=lambda row: row[0])
def test_a_false_rule_is_neither_proved_nor_a_finding(row, verdicts_of):
    assert verdicts_of(row) in (["needs-context"], ["needs-context+"], ["suspect"])


@pytest.mark.parametrize(
    ("display", "steps"),
    [
        (r"\begin{align} a+0 &= b \\ &\quad + c \\ &\le d \end{align}", ["a+0=b+c", r"b+c\le d"]),
        (r"\begin{align*} 2a &= b \\ -c &= d \end{align*}", ["2a=b", "-c=d"]),
        (r"\begin{align} 2a &= b & 2c &= d \end{align}", ["2a=b", "2c=d"]),
        (r"\begin{align} 2a &= b \\[2pt] & - c \tag{1} \end{align}", ["2a=b-c"]),
        (r"\begin{gather} 2a = b \\ 2c = d \end{gather}", ["2a=b", "2c=d"]),
        (r"\begin{multline} 2a = b \\ - c = d \end{multline}", ["2a=b-c", "b-c=d"]),
        (r"\begin{eqnarray} 2a &=& b + \\ && + c \end{eqnarray}", ["2a=b+c"]),
        (r"$$\begin{aligned} 2a &\overset{(i)}{<} b \\ &= c. \end{aligned}$$", ["2a<b", "b=c"]),
        (r"\[ 2a = b \quad\text{and}\quad 2c = d, \qquad 2x = y \]", ["2a=b", "2c=d", "2x=y"]),
        (r"\begin{align} 2a &= b \intertext{so that} &= c \end{align}", ["2a=b", "b=c"]),
        (
            r"\begin{align} 2a &= \Big( b \\ &+ c \Big) && \text{by Jensen} \end{align}",
            ["2a=(b+c)"],
        ),
        (r"\begin{align} 2a &= b && (x > 0) \\ &= c \end{align}", ["2a=b", "b=c", "x>0"]),
        (r"\begin{align} 2a &= b && x+y > 0 \\ &- c \end{align}", ["2a=b-c", "x+y>0"]),
        (r"\begin{align} 2a &= b, \quad x > 0 \\ &< c \end{align}", ["2a=b", "b<c", "x>0"]),
        (r"\begin{align} 2a &= b & (\text{by } \ref{x}) \\ &= c \end{align}", ["2a=b", "b=c"]),
        (r"\begin{align} 2a &= b \quad [x > 0] \\ &+ c \end{align}", ["2a=b+c", "x>0"]),
        (r"\begin{align} 2a &= b & 2c &= d \\ &+ e & &- f \end{align}", ["2a=b+e", "2c=d-f"]),
        (r"\begin{align} 2a &= b & 2c &= d \\ &&&= e \end{align}", ["2a=b", "2c=d", "d=e"]),
        (r"\begin{align} 2a &= b \\ 2c = d \\ &= e \end{align}", ["2a=b", "2c=d", "d=e"]),
        (r"\begin{align} 2a = b, \quad 2c &= d \\ &= e \end{align}", ["2a=b", "2c=d", "d=e"]),
        (r"\[ 2a = b \quad \text{($z \overset{\text{$\Delta$}}{=} 1$)} \]", ["2a=b", "z:=1"]),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be 2a = b \ee", ["2a=b"]),
        (r"\iffalse \[ 1 = 2 \] \fi \begin{verbatim} \[ 1 = 2 \] \end{verbatim} % \[ 1 = 2 \]", []),
    ],
)
def test_rows_are_cut_into_steps(display, steps, tmp_path):
    (path := tmp_path / "paper.tex").write_text(display)
    assert [step.text for step in lemmata.load(path).entries] == steps


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        (r"2ab &= (2a) \\ &\quad (b)", "unread"),
        (r"2ab &= (2a) && \text{by definition} \\ &\quad (b)", "unread"),
        (r"a + a &= 2a \qquad b + b = 2b \\ &= 2a", "unread unread unread"),
        (r"a + a &= 2a && a + b > 1 \\ &> a", "proved proved skipped"),
        (r"a + b &= a + 2b \\ &- b > 0", "proved proved"),
        (r"&a + b = a + 2b \\ &\quad - b > 0", "unread unread"),
        (r"&a + b > a \\ &-b < 0", "proved proved"),
        (r"a + 1 > 2 \to 2a > 2", "needs-context skipped needs-context"),
        (r"a + b &> 1 && 2a - 1 > 1", "needs-context skipped"),
    ],
)
def test_what_stands_beside_or_below_a_row_makes_no_finding(display, expected, tmp_path):
    body = f"% lemmata: given a, b > 0\n\\begin{{align}} {display} \\end{{align}}"
    assert [result.verdict for result in checked(tmp_path, body)] == expected.split()


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        (r"\sigma(a + b) = \sigma a + \sigma b", "proved"),
        (r"\sigma(ab) + c = c + \sigma(a \cdot 1) b", "ambiguous"),
        (r"\sigma'(a + b) - \sigma'(a - b) = \sigma'(b + b)", "ambiguous"),
    ],
)
def test_a_habitual_factor_may_still_be_a_function(step, verdict, tmp_path):
    (result,) = checked(tmp_path, rf"The variances are $2\sigma^2$ and $\sigma^2/n$. \[ {step} \]")
    assert result.verdict == verdict


def test_a_comment_holds_to_the_end_of_its_environment_or_section(tmp_path):
    step, given = r"\[ \sqrt{x^2} = x \]", "\n% lemmata: given x > 0\n"
    body = rf"""\section{{A}} \begin{{lemma}}{given}{step}\end{{lemma}} {step}
        {given} \subsection{{B}} {step} \section{{C}} {step}"""
    assert verdicts(checked(tmp_path, body)) == [
        "proved",
        "needs-context+",
        "proved",
        "needs-context+",
    ]


def test_a_definition_in_the_text_is_used_but_ties_nothing_down(tmp_path):
    body = r"Let $c := 2$ and \[ s := a + b. \] Then \[ s^2 \ge 4ab \] but \[ 2c = 5. \]"
    assert verdicts(checked(tmp_path, body)) == ["skipped", "proved", "suspect"]


def test_a_definition_in_an_example_ends_with_it(tmp_path):
    step = r"\[ 2f(x) \ge 0 \]"
    body = rf"\begin{{example}} Let $f(x) := |x|$. {step} \end{{example}} {step}"
    assert [result.verdict for result in checked(tmp_path, body)] == ["proved", "needs-context"]


def test_a_definition_that_is_used_inside_an_unknown_function_is_shown(tmp_path):
    (result,) = checked(tmp_path, r"Let $y := 2z$. Then \[ 2f(y) = 2f(z + z) \]")
    assert result.verdict == "proved" and result.statement.partition(":")[0].endswith("; y == 2*z")


@pytest.mark.parametrize("letter", "nt")
def test_a_sequence_needs_no_value_between_the_integers(letter, tmp_path):
    body = rf"\[ \lim_{{{letter} \to \infty}} (-1/2)^{letter} = 0 \]"
    assert not checked(tmp_path, body, timeout=2)[0].verdict.is_finding


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("If $x > 2$, then STEP", "proved"),
        ("We have STEP for all $x > 2$.", "proved"),
        (r"Case $x \ge 3$. Here STEP", "proved"),
        ("For $x$ large enough, STEP", "needs-context"),
        ("We have STEP once $x$ is sufficiently large.", "needs-context"),
        ("If $x > 1$, then STEP", "refuted"),
        ("If $x > 2$, we are done.\n\nWe have STEP", "refuted"),
        ("We have STEP Now suppose that $x > 2$.", "refuted"),
    ],
)
def test_a_finding_must_meet_the_conditions_in_the_prose(text, verdict, tmp_path):
    body = "% lemmata: given x > 0\n" + text.replace("STEP", r"\[ x^2 > 2x \]")
    assert [result.verdict for result in checked(tmp_path, body)] == [verdict]


def test_an_equation_being_solved_is_no_finding(tmp_path):
    body = "% lemmata: given x > 0\nWe solve \\[ x^2 - 4 = 0. \\] Hence \\[ x^2 - 4 = 1. \\]"
    assert verdicts(checked(tmp_path, body)) == ["skipped", "refuted"]


def test_using_lends_a_hypothesis_and_its_standing(tmp_path):
    body = r"""
% lemmata: given x > 0
\begin{equation} 2x \le 1 \label{eq:small} \end{equation}
% lemmata: using eq:small
\[ x^2 \le x \] By \eqref{eq:small}, \[ x^2 \le 2x^2 \]"""
    _, used, shown = checked(tmp_path, body)
    assert (used.verdict, used.standing, used.rests_on) == ("proved", "unsupported", ("eq:small",))
    assert (shown.standing, shown.notes.step.refers_to) == ("established", ("eq:small",))


def test_a_used_display_keeps_its_own_hypotheses(tmp_path):
    body = r"""\begin{lemma}
% lemmata: given x \ge 1
\begin{equation} x^2 \ge x \label{eq:large} \end{equation} \end{lemma}
% lemmata: given x > 0
% lemmata: using eq:large
\[ 2x^2 \ge 2x \]"""
    assert verdicts(checked(tmp_path, body)) == ["proved", "needs-context+"]


def test_blueprint_edges_give_standing_and_may_form_a_cycle(tmp_path):
    body = r"""\begin{lemma}\label{a}\uses{b} \[ 1 + 1 = 2 \] \end{lemma}
        \begin{lemma}\label{b}\uses{a} \[ 1 + 1 = 3 \] \end{lemma}"""
    assert [result.standing for result in checked(tmp_path, body)] == ["unsupported"] * 2


def test_markdown(tmp_path):
    body = """# One
<!-- lemmata: given x > 0 -->
It costs $5, or 100% of $x$. `$$ 1 = 2 $$`

$$
\\sqrt{x^2} = x
$$
```
$$ 1 = 2 $$
```
# Two
```math
\\sqrt{x^2} = x
```"""
    results = checked(tmp_path, body, ".md")
    assert (verdicts(results), [r.line for r in results]) == (["proved", "needs-context+"], [6, 13])


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("givn x > 0", "write given"),
        ("given x >", "is missing"),
        ("given x > 0 or y > 0", "the word or"),
        ("given x", "a relation"),
        ("let x + 1 = 2", "only a name"),
        ("using eq:none", "no other display"),
        ("convention slash = long", "wide or narrow"),
        ("accept", "needs a reason"),
    ],
)
def test_a_faulty_comment_is_refused_with_its_place(comment, cause, tmp_path):
    with pytest.raises(InputError, match=f"paper.tex:2:.*{cause}"):
        checked(tmp_path, f"% lemmata: {comment}\n\\[ 2x = 1 \\]")


def test_each_suggested_comment_proves_its_step(tmp_path):
    from reports.advice import comments_for

    steps = [
        r"\[ \sqrt{\hat\sigma_n^2} = \hat\sigma_n \]",
        r"\[ \lambda\norm{x - y}_2 \le \lambda \epsilon \]",
        r"\[ AB = BA \]",
        r"\[ \E[wX] = w\E[X] \]",
        r"\[ \sum_{i=1}^n |x_i| \le \sum_{i=1}^n 2x_i \]",
        "% lemmata: given m > 0\n" + r"\[ 1/2m = \frac{m}{2} \]",
    ]
    sections = [f"\\section{{{i}}}\n" for i in range(len(steps))]
    results = checked(tmp_path, "".join(map(str.__add__, sections, steps)))
    advice = ["\n".join([*comments_for(result.notes), ""]) for result in results]
    assert all(advice)
    body = "".join(map("".join, zip(sections, advice, steps, strict=True)))
    assert verdicts(checked(tmp_path, body)) == ["proved"] * len(steps)


@pytest.mark.parametrize(
    "step",
    [
        r"2x > 0",
        r"a - \eta(1 - L\eta^2/2) g = a - \eta(1 - L\eta/2) g",
        r"\norm{x} + a \le a",
        r"\E[XY] = X\E[Y]",
    ],
)
def test_advice_neither_restates_a_step_nor_leaves_it_one_case(step, tmp_path):
    (result,) = checked(tmp_path, rf"\[ {step} \]")
    assert result.verdict in ("needs-context", "suspect") and not result.holds_if
