"""Every name that certificate format 1 stores, with what it means.

The names on the left never change, whatever the code on the right comes to be called.
A new operator, sort, symbol, rule or verdict gets a new row.
"""

from collections.abc import Mapping
from typing import Generic, TypeVar

from numerics.terms import Op, Sort
from theory.kernel.evidence import Apply, Have, Obtain, Use
from theory.kernel.rules import (
    calculus,
    existence,
    functions,
    learning,
    limits,
    logarithms,
    multipliers,
    subdivision,
    sums,
)
from theory.kernel.verdicts import Verdict

Meaning = TypeVar("Meaning")


class Names(Generic[Meaning]):
    def __init__(self, kind: str, meanings: Mapping[str, Meaning]) -> None:
        self.kind = kind
        self.meanings = meanings
        self._names = {meaning: name for name, meaning in meanings.items()}

    def stored(self, meaning: Meaning) -> str:
        return self._names[meaning]

    def meant(self, name: object) -> Meaning:
        if not isinstance(name, str) or name not in self.meanings:
            raise ValueError(f"this version knows no {self.kind} {name!r:.80}")
        return self.meanings[name]


OPERATORS = Names(
    "operator",
    {
        "number": Op.NUMBER,
        "name": Op.NAME,
        "bound": Op.BOUND,
        "pi": Op.PI,
        "infinity": Op.INFINITY,
        "function": Op.FUNCTION,
        "add": Op.ADD,
        "neg": Op.NEG,
        "mul": Op.MUL,
        "div": Op.DIV,
        "pow": Op.POW,
        "integer_pow": Op.INTEGER_POW,
        "exp": Op.EXP,
        "log": Op.LOG,
        "sqrt": Op.SQRT,
        "abs": Op.ABS,
        "max": Op.MAX,
        "min": Op.MIN,
        "floor": Op.FLOOR,
        "ceil": Op.CEIL,
        "factorial": Op.FACTORIAL,
        "binomial": Op.BINOMIAL,
        "sin": Op.SIN,
        "cos": Op.COS,
        "tan": Op.TAN,
        "atan": Op.ATAN,
        "sinh": Op.SINH,
        "cosh": Op.COSH,
        "tanh": Op.TANH,
        "diff": Op.DIFF,
        "limit": Op.LIMIT,
        "integral": Op.INTEGRAL,
        "sum": Op.SUM,
        "root": Op.ROOT,
        "symbol": Op.SYMBOL,
        "lt": Op.LT,
        "le": Op.LE,
        "gt": Op.GT,
        "ge": Op.GE,
        "eq": Op.EQ,
        "ne": Op.NE,
        "and": Op.AND,
        "or": Op.OR,
        "not": Op.NOT,
        "exists": Op.EXISTS,
        "forall": Op.FORALL,
        "defined": Op.DEFINED,
        "some": Op.SOME,
        "diverges": Op.DIVERGES,
    },
)
SORTS = Names(
    "sort",
    {
        "real": Sort.REAL,
        "integer": Sort.INTEGER,
        "point": Sort.POINT,
        "measure": Sort.MEASURE,
        "sample": Sort.SAMPLE,
        "variable": Sort.VARIABLE,
        "vector": Sort.VECTOR,
        "operator": Sort.OPERATOR,
        "tensor": Sort.TENSOR,
        "curve": Sort.CURVE,
        "event": Sort.EVENT,
        "random_vector": Sort.RANDOM_VECTOR,
        "random_tensor": Sort.RANDOM_TENSOR,
    },
)
SYMBOLS = Names(
    "symbol",
    {
        "rho": "rho",
        "Y": "Y",
        "f_rho": "f_rho",
        "Id": "Id",
        "size": "size",
        "at": "at",
        "kernel": "kernel",
        "section": "section",
        "ridge": "ridge",
        "L": "L",
        "inverse": "inverse",
        "outer": "outer",
        "apply": "apply",
        "norm": "norm",
        "inner": "inner",
        "norm_K": "norm_K",
        "inner_K": "inner_K",
        "norm_HS": "norm_HS",
        "operator_norm": "operator_norm",
        "covering": "covering",
        "deviation": "deviation",
        "same": "same",
        "mean": "mean",
        "sup": "sup",
        "spectral_sum": "spectral_sum",
        "probability": "probability",
        "expectation": "expectation",
        "call": "call",
    },
)
RULES = Names(
    "rule",
    {
        "basics": functions.basics.__name__,
        "against_extremum": functions.against_extremum.__name__,
        "congruence": functions.congruence.__name__,
        "angle_sum": functions.angle_sum.__name__,
        "arctangent_sum": functions.arctangent_sum.__name__,
        "negative_base": functions.negative_base.__name__,
        "factorial_step": functions.factorial_step.__name__,
        "binomial_step": functions.binomial_step.__name__,
        "integer_gap": functions.integer_gap.__name__,
        "compute": functions.compute.__name__,
        "split_log": logarithms.split_log.__name__,
        "equal_logs": logarithms.equal_logs.__name__,
        "compare_logs": logarithms.compare_logs.__name__,
        "tangent": logarithms.tangent.__name__,
        "example": existence.example.__name__,
        "root_is_zero": existence.root_is_zero.__name__,
        "root_is_only_zero": existence.root_is_only_zero.__name__,
        "root_has_value": existence.root_has_value.__name__,
        "chain_rule": calculus.chain_rule.__name__,
        "derivative_is_limit": calculus.derivative_is_limit.__name__,
        "increasing": calculus.increasing.__name__,
        "nondecreasing": calculus.nondecreasing.__name__,
        "from_limit": calculus.from_limit.__name__,
        "concave": calculus.concave.__name__,
        "crossing": calculus.crossing.__name__,
        "antiderivative": calculus.antiderivative.__name__,
        "integral_ends": calculus.integral_ends.__name__,
        "integral_parts": calculus.integral_parts.__name__,
        "sum_has_value": sums.sum_has_value.__name__,
        "peel": sums.peel.__name__,
        "telescope": sums.telescope.__name__,
        "induction": sums.induction.__name__,
        "limit_of_leaf": limits.limit_of_leaf.__name__,
        "limit_law": limits.limit_law.__name__,
        "squeeze": limits.squeeze.__name__,
        "hospital": limits.hospital.__name__,
        "limit_along_integers": limits.limit_along_integers.__name__,
        "limit_by_sides": limits.limit_by_sides.__name__,
        "limit_is_unique": limits.limit_is_unique.__name__,
        "limit_needs_values": limits.limit_needs_values.__name__,
        "subdivision": subdivision.subdivision.__name__,
        "combination": multipliers.combination.__name__,
        "linearity": learning.linearity.__name__,
        "natural_range": learning.natural_range.__name__,
        "pointwise": learning.pointwise.__name__,
        "below_supremum": learning.below_supremum.__name__,
        "inclusion": learning.inclusion.__name__,
        "extensionality": learning.extensionality.__name__,
        "replacement": learning.replacement.__name__,
        "inversion": learning.inversion.__name__,
        "below_deviation": learning.below_deviation.__name__,
    },
)
VERDICTS = Names(
    "verdict",
    {
        "proved": Verdict.PROVED,
        "refuted": Verdict.REFUTED,
        "undefined": Verdict.UNDEFINED,
        "vacuous": Verdict.VACUOUS,
        "undecided": Verdict.UNDECIDED,
        "cited": Verdict.CITED,
        "needs-context": Verdict.NEEDS_CONTEXT,
        "ambiguous": Verdict.AMBIGUOUS,
        "unread": Verdict.UNREAD,
        "skipped": Verdict.SKIPPED,
    },
)
STEPS = Names[type]("step", {"apply": Apply, "use": Use, "obtain": Obtain, "have": Have})
SOLVERS = Names(
    "solver",
    {
        "linear": "linear",
        "nonlinear": "nonlinear",
        "cylindrical": "cylindrical",
        "integer": "integer",
    },
)
