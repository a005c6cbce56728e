"""What a letter is by custom, where nothing in a document says otherwise."""

from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import written


def _letters(names: str) -> frozenset[str]:
    return frozenset(x if len(x) == 1 else f"\\{x}" for x in names.split())


_COEFFICIENTS = _letters("a b c lambda")
_RATES = _letters("alpha beta gamma eta")
_PARAMETERS = _RATES | _letters("p q t delta kappa mu rho sigma C G K L")
_IN_CALCULUS = _COEFFICIENTS | _letters(
    "k m n p q alpha beta gamma delta epsilon varepsilon eta kappa mu nu sigma omega C K M R"
)
_POINTS = _letters("x y z r s t u w theta")
_VANISHING = _letters("h i j k m n N ell delta epsilon varepsilon")
_FIXED_MARKS = ("0", "*", r"\star")
VARIABLES = _letters("U V W X Y Z")  # under a mean, random numbers
BOUNDS = _letters("C D G K L M N R T")  # capitals that are numbers more often than matrices


def _is_bare(name: Node) -> bool:
    return not (name.below or name.above)


def is_a_coefficient(name: Node) -> bool:
    """Such a letter is a constant under a mean."""
    return name.mark in _COEFFICIENTS and _is_bare(name)


def is_a_parameter(name: Node) -> bool:
    """Such a letter is a constant under a mean if it stands outside the means too."""
    is_a_term = name.mark in _RATES | _COEFFICIENTS and not name.above
    return is_a_term or (name.mark in _PARAMETERS and _is_bare(name))


def stays_put(name: Node, variable: Node, shape: Shape) -> bool:
    """While the variable of an integral, a derivative or a limit moves."""
    scripts = {written(script) for script in (name.below, name.above) if script}
    if scripts and scripts <= {*_FIXED_MARKS}:
        return True
    if name.mark == variable.mark or name.above:
        return False
    is_a_point = name.mark in _POINTS and not name.below and variable.mark in _VANISHING
    return name.mark in _IN_CALCULUS or (is_a_point and shape is Shape.LIMIT)
