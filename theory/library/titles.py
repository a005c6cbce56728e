"""What a proof calls a theorem of the library, by the start of its id."""

_TITLES = {
    "binomial-theorem": "the binomial theorem",
    "bounded-gradient": "the bound on a Lipschitz function's gradient",
    "cancellation": "cancelling an invertible factor",
    "cauchy-schwarz": "the Cauchy–Schwarz inequality",
    "cocoercivity": "co-coercivity",
    "concave-tangent": "concavity",
    "definite": "definiteness",
    "descent": "the descent lemma",
    "determinant": "the matrix determinant lemma",
    "dual-norm": "the duality of norms",
    "fermat": "Fermat's rule",
    "gamma.duplication": "the duplication formula",
    "gamma.reflection": "the reflection formula",
    "hoelder": "Hölder's inequality",
    "independent": "independence",
    "integral": "a standard integral",
    "jensen": "Jensen's inequality",
    "loewner": "the Loewner order",
    "operator-norm": "the properties of the operator norm",
    "rayleigh": "Rayleigh's bound",
    "right-inverse": "the uniqueness of the inverse",
    "semidefinite": "semidefiniteness",
    "series": "a standard series",
    "stirling": "Stirling's bounds",
    "strong-cocoercivity": "co-coercivity and strong convexity",
    "strong-tangent": "strong convexity",
    "strongly-convex": "strong convexity",
    "sum.exchange": "exchanging the sums",
    "tangent": "convexity",
    "term-of-a-sum": "dropping the other terms",
    "triangle": "the triangle inequality",
    "union-bound": "the union bound",
    "unrolling": "unrolling the recursion",
    "weighted-sum": "the signs of the terms",
}


def title_of(id: str) -> str:
    return next(title for start, title in _TITLES.items() if f"{id}.".startswith(f"{start}."))
