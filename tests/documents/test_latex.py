"""A formula is read as a mathematician reads it, or in each way that one might, or not at all."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import NAMES, points, terms

from lemmata import Claim, InputError
from numerics.exact.balls import Point
from numerics.exact.reals import NoValue, Unknown
from numerics.terms.tree import ONE, Op, Sort, call, eq, function, name, substitute, unfold
from reports.mathematics import Typesetter
from theory.documents.elaboration.claims import elaborated
from theory.documents.model import Step
from theory.documents.single import latex_claim

NUMBERS = [r"n \in \mathbb{Z}", *(rf"{x} \in \mathbb{{R}}" for x in "abcxy")]


def readings(latex, given=NUMBERS, **options):
    """The left side of each."""
    entry = latex_claim("claim", f"{latex} = 0", given, **options)
    shows = [r.show for r in elaborated(entry.draft)] if isinstance(entry, Step) else [entry.show]
    return [str(show.args[0]).replace("`", "") for show in shows]


def table(text):
    return [[cell.strip() for cell in line.split(" § ")] for line in text.strip().splitlines()]


READ = r"""
2ab^2c § 2*a*b**2*c
n(n-1) § n*(n - 1)
\frac12x § (1/2)*x
\frac ab c § (a/b)*c
x^23 § x**2*3
\sqrt2x § sqrt(2)*x
-x^2 § -x**2
2n! § 2*factorial(n)
\log n^2 § log(n**2)
\log^2 n § log(n)**2
\log_2 n + 1 § log(n)/log(2) + 1
\log\log n § log(log(n))
\log a\log b § log(a)*log(b)
\log(a)b § log(a)*b
nlog(n) § n*log(n)
\sin 2x § sin(2*x)
\mathrm{e}^{-x}\operatorname{exp}(y) § exp(-x)*exp(y)
2^{(n+1)} § 2**(n + 1)
x^{(n)} - x § x^{(n)} - x
x_{n+1} - x_{1+n} § x_{n+1} - x_{n+1}
z_{ab} - z_{ba} § z_ab - z_ba
z_1^* z^*_1 z'_1 § z_1∗*z_1∗*z_1'
\hat z_1 \hat{z_1} § hat(z)_1*hat(z)_1
\hat z_1 - \bar{\mathbf z} § hat(z)_1 - bar(bf(z))
|a| - |b| § abs(a) - abs(b)
||a| - |b|| § abs(abs(a) - abs(b))
\left|a\right|b\left|c\right| § abs(a)*b*abs(c)
||z||_2^2 § norm2(z)**2
(x)_+^2 § max(x, 0)**2
a \wedge 2b § min(a, 2*b)
{n \choose 2} {a \over b} § binomial(n, 2)*(a/b)
10\,000 + 1{,}000 § 10000 + 1000
x - \underbrace{a + b}_{c} § x - a + b
x - {\color{red} a + b} - \textcolor{blue}{c + 1} § x - a + b - c + 1
γ − α·β § gamma - alpha*beta
\sum_{k=1}^n k^2 § sum(k**2, k, 1, n)
\sum_{i=1}^n x_i^2 a § sum(x_(i)**2*a, i, 1, n)
\sum_{k=1}^n k + \sum_{k=1}^n 1 § sum(k, k, 1, n) + sum(1, k, 1, n)
\int_0^a x^2 \,\mathrm{d}x + b § integral(x**2, x, 0, a) + b
\frac{d^2}{dx^2} x^3 § diff(diff(x**3, x), x)
\lim_{x \to 0^+} x\log x § limit(x*log(x), x, 0, '+')
\mathbb{E}[X]^2 - \mathbb{E} X^2 + 1 § E(X)**2 - E(X**2) + 1
"""

TWO_WAYS = r"""
1/2x § 1/(2*x) § (1/2)*x
a/b(x+y) § a/(b*(x + y)) § (a/b)*(x + y)
\log 2x § log(2*x) § log(2)*x
\log x/y § log(x/y) § log(x)/y
\log(x)^2 § log(x)**2 § log(x**2)
1 \vee a + b § max(1, a + b) § max(1, a) + b
|a|b|c| § abs(a)*b*abs(c) § abs(a*abs(b)*c)
{a + b}c § a + b*c § (a + b)*c
f(a + b) § f(a + b) § f*(a + b)
\Delta x § Delta x § Delta*x
w_i^t § w_i^{t} § w_i**t
2\frac12 § 2 + 1/2 § 2*(1/2)
\sum_{k=1}^n k + 1 § sum(k, k, 1, n) + 1 § sum(k + 1, k, 1, n)
"""

REFUSED = r"""
a \ll b § no exact relation
a \approx b § no exact relation
a = O_P(n) § asymptotic
a \overset{d}{=} b § does not compare numbers
a \not\le b § does not compare numbers
a = b \pm c § two values
a = \foo b § neither defined nor known
a = (b + c § no partner
a = b + § is missing
a = x^2^3 § second script
a = 1,00,0 § comma
a = 2\;3 § side by side
a = 1e-3 § power of ten
a = log n § backslash
a = n!! § double factorial
a = b \text{ almost surely} § unclear how this bears
a = b \\ c = d § second statement
0 < a \wedge b < 1 § between relations
\sum_{k=1}^\infty x_k < \infty § finite
a + b § a relation such as
"""


@pytest.mark.parametrize(("latex", "plain"), table(READ))
def test_one_reading(latex, plain):
    assert readings(latex) == [plain]


@pytest.mark.parametrize(("latex", "first", "second"), table(TWO_WAYS))
def test_two_readings(latex, first, second):
    assert readings(latex) == [first, second]


@pytest.mark.parametrize(("latex", "cause"), table(REFUSED))
def test_what_is_not_read_says_why_and_where(latex, cause):
    with pytest.raises(InputError, match=f"{cause}.*column"):
        latex_claim("claim", latex)


@pytest.mark.parametrize(
    ("latex", "plain"),
    table(r"""
a, b > 0 § given a > 0; b > 0
a \in (0, 1], b \in \mathbb{N} § given b integer; a > 0; a <= 1; b >= 0
a = 1, \dots, 9 \text{ and } b \ne 0 § given a integer; a >= 1; a <= 9; b != 0
a >= 1, b != 0 § given a >= 1; b != 0
"""),
)
def test_hypotheses(latex, plain):
    assert latex_claim("claim", "ab = 0", [latex]).statement == f"{plain}: a*b == 0"


def test_a_list_of_ranges_with_two_meanings_is_read_both_ways():
    shared, apart = elaborated(latex_claim("claim", "ab < 1", ["0 < a, b < 1"]).draft)
    assert set(map(str, shared.given)) == {"0 < a", "0 < b", "a < 1", "b < 1"}
    assert set(map(str, apart.given)) == {"0 < a", "b < 1"}


def test_e_is_eulers_number_unless_it_is_given_a_range():
    assert latex_claim("claim", "e < x", ["x > e"]).logic.names == [name("x")]
    assert latex_claim("claim", "e < 1", ["e > 0"]).logic.names == [name("e")]


def value(term, point):
    try:
        return Point(point).value(term)
    except NoValue:
        return None


def summed(term):
    k = name("k", Sort.INTEGER)
    return call(Op.SUM, function(k, substitute(term, {NAMES[1]: k})), ONE, 3)


@settings(max_examples=300)
@given(st.one_of(terms(leaves=8), terms().map(summed)), points, st.booleans())
def test_what_the_report_prints_is_read_back(term, point, compact):
    latex = Typesetter({}, compact=compact).latex(eq(term, 0))
    entry = latex_claim("claim", latex, NUMBERS)
    shows = [entry.show] if isinstance(entry, Claim) else [r.show for r in elaborated(entry.draft)]
    try:
        wanted, found = value(term, point), [value(unfold(show.args[0]), point) for show in shows]
    except Unknown:
        assume(False)
    assume(wanted is not None)
    assert any(x is not None and not abs(x - wanted) > 0 for x in found), latex
