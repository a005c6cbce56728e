"""The words and formulas that show a document to speak of a topic."""

import re
from collections.abc import Iterator

from theory.documents.prose.sentences import Sentence
from theory.documents.syntax.natures import Topic
from theory.documents.syntax.tokens import written

_NORM = r"\\(\||lVert) ?(\\cdot|\w) ?\\(\||rVert)"
_A_SQUARE = r"\\langle ?\w,\w ?\\rangle|\w\^\{?(\\top|T)\}? ?\w\}|\\sum"
_A_NORM_DEFINED = (  # of a vector or a function, by one formula in it
    r"\\(\||lVert) ?(?P<x>\\cdot|[a-z]) ?\\(\||rVert)"
    r"(:=|=(?=\(?\\(sqrt|max|sup|sum|int)|\\?\||\\lVert))"
    r"(?=.*(?<![a-zA-Z\\])(?P=x))"
)
_A_PROJECTOR = r"(\\Pi|\\(mathrm|text)\{[pP]ro[jx]\}|\\mathcal\{P\})_"
_A_DELTA = r"\\delta_\{\w,?\w\}"
_VARIABLES = r"[A-Z][^()=]*"
_AN_ENTROPY = rf"(\\math(bb|bf|rm|sf)\{{)?[HI]\}}?[(\[]{_VARIABLES}[)\]]"
_NO_SHANNON = (  # Rényi's, an extremum, or that of one conditional law
    r":=(-?\\log|\\frac\{?1\}?\{(1-|\\alpha)|\\(max|min|sup|inf)|H[(\[][^()]*=[^()]*[)\]]$)|"
    r"=-\\l(og|n) ?\\(sum|max)|=\\(max|min|sup|inf)_(\w|\{[^{}]*\}) ?(\\math\w+\{)?H|"
    r":?=-\\(sum|int)(_\w|_\{[^{}]*\})? ?\w(_\{[^{}]*\})?\([^()]*(\||\\mid)[^()]*\)\\l(og|n)"
)
_SHANNON = (
    r"((shannon|conditional|joint|differential|discrete|marginal|mutual|usual|standard|average|"
    r"expected|remaining|amount of)(['’]s)?,? |\(\w+\) )*(entrop|information|uncertainty)"
    r"(?![^;.]{0,80}\b(observed|reali[sz]ed|particular|specific|worst|largest|smallest|divided))"
)
_NAMES = "be|is|denotes?|stands for|for|to be|to denote|as"
_ANOTHER_NORM = (
    r"(\b(an?|any|some)( (arbitrary|general|generic|given|fixed),?)?|"
    r"\b(non-?|not (necessarily )?(the )?)euclidean,?|\b(the|an?) "
    r"(\$(\\ell|L|l)[_^]\{?(1|p|\\infty)\}?\$|sup(remum)?|max(imum)?|infinity|uniform))"
    r"[ -]norm\b(?! (induced|associated|that comes))"
)
_A_WEIGHTED_PRODUCT = (
    r"^\\langle ?\w,\w ?\\rangle:?=\w\^\{?(\\top|T)\}? ?"
    r"([A-Z]|\\Sigma|\\mathbf\{[A-Z]\})(\^\{-1\})? ?\w$"
)
_WORDS = {
    Topic.CHANCES: r"probab|random|\bevents?\b|distribution|chance|likelihood|bayes|stochastic|"
    r"independen|expect(ed|ation)|\bmeasure\b|sampl[ei]|\b(prior|posterior|coins?|dice)\b",
    Topic.INNER_PRODUCTS: r"euclidean (norm|space)|hilbert space",
    Topic.OTHER_NORMS: r"dual norm|\b(any|arbitrary|general|generic|some|an?|given|other) norms?\b|"
    r"normed|banach|non-?euclidean|\b(sup|supremum|uniform|max|maximum|infinity)[ -]norm|"
    r"total variation norm|mirror (descent|map)",
    Topic.CONSTRAINTS: r"constrain|feasible|project(ed|ion)|subject to|\bs\.t\.|\bdomain|simplex|"
    r"(convex|closed|compact|bounded) (sub)?set|(imi[sz]\w+|rang\w+) over|unit (ball|sphere)",
    Topic.OTHER_PROJECTIONS: r"(bregman|generali[sz]ed|weighted|oblique|entropic|information|"
    r"approximate|inexact|kl|§)[ -]projection|"
    r"projection.{0,40}(with respect to|w\.r\.t|(?<!euclidean )\b(norm|metric|distance)\b)",
    Topic.OTHER_PRODUCTS: r"(weighted |energy |§-)(inner|scalar) product|§-ortho|"
    r"((inner|scalar) product|metric) (\w+ ){0,2}?(given|induced|defined|weighted|associated) "
    r"(by|with|to) (the \w+ )?§",
    Topic.OTHER_EIGENVALUES: r"(smallest|least|minim\w+) (non-?zero|(strictly )?positive) eigen|"
    r"(restricted|sparse) eigen|eigenvalues? .{0,30}(modulus|magnitude|absolute value)",
    Topic.OTHER_ROOTS: r"\b(non-?|a|un|not (necessarily |be )?)symmetric,?( \S+){0,3} matri|"
    r"matri\w+( \S+){0,3} not (necessarily |be )?symmetric",
    Topic.ENTROPY: r"(?<!cross.)(?<!metric )(?<!relative )\bentrop(y|ies)|mutual information",
    Topic.OTHER_DIVERGENCES: r"^(?=.*(\bkl\b|kullback|relative entropy|divergence))"
    r".*(\b(un|non)-?normali[sz]ed|not (\w+ ){0,2}(normali[sz]ed|(sum|integrate) to)|"
    r"(positive|non-?negative|finite) (measures|vectors))|"
    r"measures [^;]{0,30}(arbitrary|unequal) (total )?mass",
    Topic.KRONECKER: r"kronecker('s|’s)? (delta|symbol)",
    Topic.SILENT_SUMS: r"^(?!.*\b(no|not|without)\b).*(summation convention|"
    r"einstein\S* (summation|notation|convention)|repeated ind\w+ (\w+ ){1,2}summed|"
    r"sum\w* over repeated ind)",
    Topic.CONGRUENCES: r"\bmod(ulo)?\b|congruen|residue",
}
_FORMULAS = {
    Topic.INNER_PRODUCTS: r"\\langle|\\top\b",
    Topic.OTHER_NORMS: r"\\(\||rVert)_\{?(\*|\\star)",
    Topic.OWN_NORM: rf"^{_A_NORM_DEFINED}(?!\\sqrt\{{({_A_SQUARE})|\\\|.*_\{{?2)|"
    + _A_WEIGHTED_PRODUCT,
    Topic.OWN_PRODUCT: _A_WEIGHTED_PRODUCT,
    Topic.OTHER_PRODUCTS: _A_WEIGHTED_PRODUCT.replace("rangle", "rangle(_[^=]+)?"),
    Topic.CONSTRAINTS: r"\\(arg)?(min|max|inf|sup)_\{[^{}]*\\(in(?!\\mathbb\{R\}\^)|le|ge)\b",
    Topic.OTHER_PROJECTIONS: rf"^{_A_PROJECTOR}[^=]*=\\argmin.*([DBV]_|\\(\||rVert)(\^2)?_[^2])",
    Topic.OTHER_ENTROPIES: rf"^{_AN_ENTROPY}({_NO_SHANNON})",
    Topic.CHANCES: r"P[(\[][^()]*(\\(big)?c[au]p|\\mid|\\Omega|\^\{?c|[|<=>])",
    Topic.OTHER_CHANCES: r"^P\((?P<x>[A-Za-z])\):?=(?!.*(\\frac|\\binom|/))"
    r".*(?<![a-z])(?P=x)\^\{?\d",
    Topic.OTHER_DELTAS: rf"^{_A_DELTA}(:?=(?![01]$|.*(cases|\{{1\}}))|>|\\in ?\()",
    Topic.OTHER_SIMPLICES: r"^\\Delta[_^][^=]*=\\\{(?!.*=1(\\\}|,))",
    Topic.CONGRUENCES: r"\\[pb]?mod\b",
}


def _explained(notation: str) -> str:
    return rf"\${notation}\$( ({_NAMES}))? (an?|the|its|any|some)\b"


def _not_as(usual: str) -> str:
    return rf"(?![^;]{{0,120}}({usual}))"


# In these a formula is spelt out, between dollar signs.
_MEANINGS = {
    Topic.OTHER_NORMS: _explained(_NORM)
    + _not_as(r"euclid|spectral|operator|frobenius|inner product|\b(l_?|ell.)?2\b")
    + rf"[^;]{{0,60}}(norm|distance)|\\\|_(?!2)\S+ (by|as) \${_NORM}\$",
    Topic.OWN_NORM: rf"\${_NORM}\$( ({_NAMES}))? {_ANOTHER_NORM}|{_ANOTHER_NORM},? \${_NORM}\$",
    Topic.OTHER_DUALS: _explained(rf"{_NORM}_\{{?(\*|\\star)\}}?")
    + rf"({_not_as('dual')}|[^;]{{0,40}}\${_NORM}_)",
    Topic.OTHER_PROJECTIONS: _explained(rf"{_A_PROJECTOR}\w(\(\S+\))?") + _not_as("project|prox"),
    Topic.OTHER_ENTROPIES: _explained(r"(\\math(bb|bf|rm|sf)\{)?[HI]\}?([(\[][^$]*)?")
    + r"[^;$]{0,30}(nyi|tsallis|min-entropy|collision|hellinger|fisher|hamiltonian|cross.entropy)|"
    rf"(nyi|tsallis|collision|min)[ -]entropy(?!.*shannon)[^;$]{{0,40}}\${_AN_ENTROPY}\$|"
    rf"(\${_AN_ENTROPY}\$ (to )?(denotes?|stands? for|be|means?)|"
    rf"(write|use) \${_AN_ENTROPY}\$ for|denote by \${_AN_ENTROPY}\$) (an?|the|its) (?!{_SHANNON})",
    Topic.OTHER_CHANCES: _explained(r"P(\([^$]*\))?")
    + _not_as("probab|distribution|measure|law|chance|prior|posterior|likelihood|evidence|marginal")
    + r"|(polynomial|price|profit|perimeter|power set|projection) \$P(\([^$]*\))?\$",
    Topic.OTHER_DELTAS: _explained(_A_DELTA) + _not_as("kronecker"),
    Topic.OTHER_SIMPLICES: _explained(r"\\Delta[_^][^$=]{1,6}")
    + rf"({_not_as('simplex|distributions|probabilit')}|[^;]{{0,60}}\w\+1)",
    Topic.OTHER_MEANS: _explained(r"\\math\w+\{E\}_[tk]([(\[]\\cdot[)\]])?")
    + _not_as("condition|given|past|history|up to|respect|w.r.t|over"),
    Topic.OTHER_ROOTS: _explained(r"[^$]{1,12}\^\{1/2\}")
    + r"[^;$]{0,30}(cholesky|(entry|element).?wise|triangular)",
    Topic.OTHER_ORDERS: r"\\(succ|prec)(eq)?\b[^$]{0,12}\$[^$]{0,60}"
    r"((entry|element|component|coordinate).?wise|majori[sz]|up to)",
}
_BARRED = re.compile(r"(\||\\lvert) ?(\\?\w+|\\\w+\{\w\})(\||\\rvert)")
_A_COUNT = re.compile(r":=(?!.*(cases|\\max|\\sqrt|\\det))|=(\\#|\\deg|\\sum|.*\\\|_0$)")
_IS_NAMED = re.compile(
    r"@ (to )?(denotes?|stands? for|counts?|be the)\b|(denoted?( by| as)?|written( as)?) @|"
    r"\b(write|use) @ for|@ is (the|its) (total )?(number|length|degree|order|depth|weight|size)|"
    r"\b(the|its) (length|degree|depth)( is| of [^,;]* by)? @"
)
_USUAL_BARS = re.compile(  # or those of a set or a matrix, which its nature tells
    r"absolute|modulus|magnitude|norm\b|euclid|distance|length of (\w+ )?vector|"
    r"determinant|cardinality|number of elements|\bsets?\b"
)
_OF_WORDS, _OF_FORMULAS, _OF_MEANINGS = (
    {topic: re.compile(pattern) for topic, pattern in table.items()}
    for table in (_WORDS, _FORMULAS, _MEANINGS)
)


def topics_of_sentence(sentence: Sentence) -> Iterator[Topic]:
    text = sentence.lowered
    yield from (topic for topic, pattern in _OF_WORDS.items() if pattern.search(text))
    formulas = (f"${written(formula)}$" for formula in sentence.formulas)
    spelt = "".join(map(str.__add__, map(str.lower, sentence.gaps), [*formulas, ""]))
    yield from (topic for topic, pattern in _OF_MEANINGS.items() if pattern.search(spelt))


def defines_bars(latex: str) -> bool:
    """As |f| := deg f does."""
    found = _BARRED.match(latex)
    return bool(found and _A_COUNT.match(latex, found.end()))


def explains_bars(sentence: Sentence, place: int) -> bool:
    """Whether the formula is an |f| that stands for a count, a length or a degree."""
    if not _BARRED.fullmatch(written(sentence.formulas[place])):
        return False
    around = f"{sentence.before(place)[-40:]}@{sentence.after(place)}".lower()
    return bool(_IS_NAMED.search(around)) and not sentence.says(_USUAL_BARS)


def topics_of_formula(latex: str) -> Iterator[Topic]:
    return (topic for topic, pattern in _OF_FORMULAS.items() if pattern.search(latex))
