"""The words and formulas that show a document to speak of a topic."""

import re
from collections.abc import Iterator

from theory.documents.syntax.natures import Topic

_NORM = r"\\(\||lVert) ?(\\cdot|\w) ?\\(\||rVert)"
_WORDS = {
    Topic.INNER_PRODUCTS: r"euclidean (norm|space)|hilbert space",
    Topic.OTHER_NORMS: r"dual norm|\b(any|arbitrary|general|generic|some|an?|given|other) norms?\b|"
    r"normed|banach|non-?euclidean|\b(sup|supremum|uniform|max|maximum|infinity)[ -]norm|"
    r"total variation norm|mirror (descent|map)",
    Topic.CONSTRAINTS: r"constrain|feasible|project(ed|ion)|subject to|\bs\.t\.|\bdomain|simplex|"
    r"(convex|closed|compact|bounded) (sub)?set",
    Topic.OTHER_PROJECTIONS: r"(bregman|generali[sz]ed|weighted|oblique|entropic|information|"
    r"approximate|inexact|kl|§)[ -]projection|projection.{0,40}(with respect to|w\.r\.t|norm §)",
    Topic.ENTROPY: r"(?<!cross.)(?<!metric )(?<!relative )\bentrop(y|ies)|mutual information",
    Topic.KRONECKER: r"kronecker('s|’s)? (delta|symbol)",
}
_FORMULAS = {
    Topic.INNER_PRODUCTS: r"\\langle|\\top\b",
    Topic.OTHER_NORMS: rf"\\(\||rVert)_\{{?(\*|\\star)|^{_NORM}:?=(?!\\sqrt|\\\|.*_\{{?2)",
    Topic.CONSTRAINTS: r"\\(arg)?(min|max|inf|sup)_\{[^{}]*\\(in(?!\\mathbb\{R\}\^)|le|ge)\b",
}
_OF_WORDS = {topic: re.compile(pattern) for topic, pattern in _WORDS.items()}
_OF_FORMULAS = {topic: re.compile(pattern) for topic, pattern in _FORMULAS.items()}


def topics_of_words(text: str) -> Iterator[Topic]:
    return (topic for topic, pattern in _OF_WORDS.items() if pattern.search(text))


def topics_of_formula(latex: str) -> Iterator[Topic]:
    return (topic for topic, pattern in _OF_FORMULAS.items() if pattern.search(latex))
