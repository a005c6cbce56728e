"""What a letter is by custom, where nothing in a document says otherwise."""

import re

from theory.documents.syntax.syntax import Node, Shape, root_letter
from theory.documents.syntax.tokens import Kind, written


def _letters(names: str) -> frozenset[str]:
    return frozenset(x if len(x) == 1 else f"\\{x}" for x in names.split())


_COEFFICIENTS = _letters("a b c lambda")
_RATES = _letters("alpha beta gamma eta")
_PARAMETERS = _RATES | _letters(
    "m p q r s t delta epsilon varepsilon kappa mu nu rho sigma tau theta A B C G K L Sigma"
)
_CLASSES = frozenset(rf"\mathcal{{{letter}}}" for letter in "ACFGHKWXY") | _letters("Theta")
_IN_CALCULUS = _COEFFICIENTS | _letters(
    "k m n p q alpha beta gamma delta epsilon varepsilon eta kappa mu nu sigma omega C K M R"
)
_BESIDE_INTEGRALS = _letters("s t L T")
_STATES = _letters("p q R")  # which change in time
_POINTS = _letters("x y z r s t u w theta")
_VANISHING = _letters("h i j k m n N ell delta epsilon varepsilon")
_FITTED = _letters("w b theta alpha beta gamma lambda mu sigma")  # to data, by their derivatives
_DATA = _letters("x y X Y")
COORDINATES = _letters("x y z")
_OF_VALUES = _letters("C D F G L N Q S V W")  # capitals whose values are numbers
_MEASURES = _letters("d J L P R ell kappa lambda mu nu rho") | {r"\mathcal{L}", r"\mathcal{R}"}
_FIXED_MARKS = ("0", "*", r"\star")
USED_ALIKE = (_letters("a b c"), _letters("A B C"))  # if one is random, all may be
VARIABLES = _letters("U V W X Y Z")  # under a mean, random numbers
BOUNDS = _letters("C D G K L M N R T")  # capitals that are numbers more often than matrices


def unaccented(name: Node) -> str:
    """An estimate of a thing is of its kind."""
    return re.sub(r"^\\(hat|tilde|bar)\{(.*)\}$", r"\2", name.mark)


def _is_bare(name: Node) -> bool:
    return not (name.below or name.above)


def is_a_coefficient(name: Node) -> bool:
    """Such a letter is a constant under a mean."""
    return name.mark in _COEFFICIENTS and _is_bare(name)


def is_a_parameter(name: Node) -> bool:
    """Such a letter is a constant under a mean if it stands outside the means too."""
    is_a_term = name.mark in _RATES | _COEFFICIENTS and not name.above
    is_numbered = name.mark in (r"\mu", r"\sigma") and written(name.below) in "012"
    is_plain = name.mark in _PARAMETERS and _is_bare(name)
    return is_a_term or is_plain or (is_numbered and not name.above) or _is_starred(name)


def is_never_noise(name: Node) -> bool:
    """Such a parameter is a constant beside what is random, even if it stands under means alone."""
    return name.mark in _letters("alpha beta gamma kappa lambda mu rho sigma theta")


def is_a_value(name: Node, *, is_applied: bool) -> bool:
    """Such a capital is a number unless something speaks of a matrix: F(x), or a sample's X_i."""
    if is_applied:
        return unaccented(name) in _OF_VALUES
    return name.mark in "XYZ" and bool(name.below)


def measures_a_matrix(function: Node) -> bool:
    """Its value is a number, as that of a loss, a spectral radius or a word such as "rank" is."""
    return unaccented(function) in _MEASURES or function.tokens[0].kind is Kind.WORD


def is_a_class(name: Node) -> bool:
    """A set that is fixed before anything is drawn, as a batch is not."""
    return name.mark in _CLASSES and _is_bare(name)


def _is_starred(name: Node) -> bool:
    scripts = {written(script) for script in (name.below, name.above) if script}
    return bool(scripts) and scripts <= {"*", r"\star"} and name.mark in _POINTS


def stays_put(name: Node, variable: Node, shape: Shape) -> bool:
    """While the variable of an integral, a derivative or a limit moves."""
    scripts = {written(script) for script in (name.below, name.above) if script}
    if scripts and scripts <= {*_FIXED_MARKS}:
        return True
    if name.mark == variable.mark or name.above:
        return False
    if shape in (Shape.DERIVATIVE, Shape.GRADIENT) and root_letter(variable.mark) in _FITTED:
        if re.sub(r"\\(mathbf|boldsymbol|bar)\{|\}", "", name.mark) in _DATA:
            return True
    if variable.mark == "t" and name.mark in _STATES and shape is not Shape.LIMIT:
        return False
    is_a_point = name.mark in _POINTS and not name.below and variable.mark in _VANISHING
    is_beside = shape is Shape.INTEGRAL and name.mark in _BESIDE_INTEGRALS and _is_bare(name)
    is_beside &= variable.mark in _letters("x y z u")
    return name.mark in _IN_CALCULUS or is_beside or (is_a_point and shape is Shape.LIMIT)
