"""Rates: the constant that proves one, the path that faults one, and what stays open."""

import pytest

import lemmata
from support import AMPLE
from theory.documents.deciding import StepJob
from theory.documents.single import latex_claim
from theory.running.step_results import verdict_of

BALANCE = r"Let $r \in (0,1]$ and $\alpha > 1$. Then for $\lambda = n^{-\alpha/(2r\alpha + 1)}$, "
BALANCE += r"\[ \lambda^{2r} + \frac{\lambda^{-1/\alpha}}{n} \lesssim n^{-2r\alpha/(%s + 1)} \]"

# The verdict on a document's first step, and the document. ¶ ends a line.
CASES = r"""
proved § \[ \frac{1}{n} + \frac{3}{n^2} \lesssim \frac1n \]
proved § \[ (a+b)^2 \lesssim a^2 + b^2 \]
proved § \[ \sqrt{n+1} = \sqrt{n} + O(1/\sqrt{n}) \]
proved § \[ \log n = o(n) \]
proved § \[ O(1/n) + O(1/n^2) = O(1/n) \]
proved § \[ n^2 - 3n = \Theta(n^2) \]
proved § \[ n^2 - 3n = \Omega(n) \]
proved § \[ \frac{\log^2 n}{n} = \tilde{O}(1/n) \]
proved § \[ e^x = 1 + x + O(x^2) \quad \text{as } x \to 0 \]
proved § \[ 1 + O(\epsilon) + 1 - 2(1 - O(\epsilon)) \le O(\epsilon) \]
proved § \[ \frac{D^2}{T} + \frac{\log T}{T} = O(\frac{\log T}{T}) \]
proved § % lemmata: vary n \to \infty ¶ \[ \frac{d}{n} \lesssim \frac{1}{n} \]
proved § % lemmata: convention lesssim = logarithms ¶ \[ \frac{\log n}{n} \lesssim \frac1n \]
proved § \[ \|u + v\|^2 \lesssim \|u\|^2 + \|v\|^2 \]
ambiguous § \[ x^2 = O(x) \]
ambiguous § \[ \frac{d}{n} \lesssim \frac{1}{n} \]
ambiguous § \[ \frac{d}{n} = o(1) \]
suspect § \[ \frac{1}{\sqrt{n}} + \frac1n \lesssim n^{-2/3} \]
suspect § \[ \frac{\log n}{n} \lesssim \frac1n \]
suspect § \[ n^2 + n = \Theta(n^3) \]
suspect § \[ 2n + 1 = o(n) \]
suspect § \[ O(1/n) = O(1/n^2) \]
suspect § \[ \frac{1}{\sqrt{n}} = \tilde{O}(1/n) \]
suspect § \[ e^x = 1 + x + O(x^3) \quad \text{as } x \to 0 \]
suspect § % lemmata: vary n \to \infty ¶ \[ \frac{\sigma}{\sqrt{n}} \lesssim \frac{1}{n} \]
needs-context § \[ \frac{\sigma}{\sqrt{n}} \lesssim \frac{1}{n} \]
needs-context § We ignore logarithmic factors. \[ \frac{\log n}{n} \lesssim \frac1n \]
needs-context § \[ \frac{c}{n} + b = O(1) \]
needs-context § \[ a_n \lesssim 1 \]
proved § Suppose that $B \lesssim 1/n$ and $V \lesssim 1/n^2$. Then \[ B + V \lesssim \frac1n \]
proved § Take $h \asymp n^{-1/3}$. Then \[ h^2 + \frac{1}{nh} \asymp n^{-2/3} \]
needs-context § Take $h \asymp n^{-1/2}$. Then \[ h^2 + \frac{1}{nh} \lesssim n^{-2/3} \]
needs-context § Suppose that $B \gtrsim 1/n$. Then \[ 2B \lesssim \frac1n \]
needs-context § Suppose that $B \lesssim 1/n$. Then \[ \frac1B \lesssim n \]
needs-context § We show that $B \lesssim 1/n$. Now \[ 2B \lesssim \frac1n \]
needs-context § \[ n \lesssim 1 \]
needs-context § \[ k^2 + k^3 = O(k^2) \]
skipped § Suppose that \[ n^2 \lesssim n \]
skipped § \[ \frac1n = O_P(1/n) \]
skipped § \[ n = e^{O(\log n)} \]
skipped § \[ \sum_{i=1}^n O(1/n) = O(1) \]
skipped § \[ 0 \ge O(n) \]
skipped § \[ \tilde{O}(n) = O(n) \]
skipped § \[ n \approx n + 1 \]
"""


def loaded(folder, body):
    path = folder / "paper.tex"
    path.write_text("\\begin{document}\n" + body.replace(" ¶ ", "\n") + "\n\\end{document}")
    return lemmata.load(path)


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_verdict(tmp_path, case):
    expected, body = case.split(" § ")
    step, decisions = loaded(tmp_path, body).entries[0], ()
    if step.draft is not None:
        may_find = not (step.caveat or step.reason)
        *_, decisions = StepJob(step.draft.narrowed(), may_find, False, AMPLE)()
    assert verdict_of(step, decisions) == expected


def test_a_balance_is_proved_and_its_wrong_exponent_mended(tmp_path):
    body = "\n\n\\section{Next}\n".join([BALANCE % r"2r\alpha", BALANCE % "2r"])
    right, wrong = lemmata.check(loaded(tmp_path, body), timeout=AMPLE, jobs=1)
    assert right.verdict == "proved"
    assert "<= 2*" in right.statement
    assert any("universal constant" in str(own) for own in right.assumes)
    assert wrong.verdict == "suspect"
    assert (wrong.correction.old, wrong.correction.new.strip()) == ("r", r"r\alpha")
    assert wrong.correction.proved


def test_a_claim_says_what_varies():
    claims = [
        latex_claim("small", r"x^2 = O(x)", [r"x \to 0"]),
        latex_claim("large", r"x^2 = O(x)", [r"x \to \infty"]),
        latex_claim("open", r"x^2 = O(x)", ["x > 0"]),
    ]
    small, large, either = lemmata.check(claims, timeout=AMPLE, jobs=1)
    assert (small.verdict, large.verdict, either.verdict) == ("proved", "suspect", "ambiguous")
    assert "x → 0" in small.message
    assert either.notes.comments == (r"vary x \to 0^+",)


def test_a_comment_that_names_no_limit_is_refused(tmp_path):
    with pytest.raises(lemmata.InputError, match="write vary"):
        loaded(tmp_path, "% lemmata: vary n > 3 ¶ \\[ n \\lesssim n \\]")
