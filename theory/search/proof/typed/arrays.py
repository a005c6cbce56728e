"""Proposals about vectors and matrices: squares, inverses, definiteness and norms."""

from collections.abc import Iterator
from itertools import combinations

from flint import fmpq, fmpq_mat

from numerics.terms.definitions import inner
from numerics.terms.operators import DEFINITENESS
from numerics.terms.sorts import Array
from numerics.terms.tree import Op, Term, call, flatten, ne, number, subterms, total
from theory.kernel.normal.polynomials import Monomial, Polynomial, joined, letters_of, shape
from theory.kernel.rules import arrays as rules
from theory.search.proof.forms import small_and_big
from theory.search.proof.typed.state import Found, State
from theory.search.proof.typed.survey import Survey, normal_parts, splittings


def kind_of(array: Term) -> str:
    return "vector" if shape(array).is_column else "matrix"


def unfold_definiteness(state: State) -> None:
    for fact in state.facts:
        if fact.op in DEFINITENESS:
            state.apply(rules.quadratic_form, fact)


def invert(state: State, survey: Survey) -> None:
    """Show each matrix that is inverted, or whose determinant is taken, to be regular."""
    for term in survey.atoms(Op.INVERSE, Op.DET):
        matrix = term.args[0]
        regular = ne(call(Op.DET, matrix), 0)
        if state.first_time("regular", matrix):
            is_known = state.glance(regular)
            if term.op is Op.DET or not is_known:
                state.cite("definite.determinant", 0, A=matrix)
        if term.op is Op.INVERSE and state.glance(regular):
            state.apply(rules.inverse_law, matrix)


def solve_for_words(state: State, _: Survey) -> None:
    """An equation can rewrite its longest word only once that word's factor is divided out."""
    for equation in (fact for fact in state.facts if fact.op is Op.EQUAL):
        gap = equation.args[0] - equation.args[1]
        if state.first_time("solve", equation) and (form := state.form(gap)):
            longest = max(form.terms, key=lambda m: (len(m.word), m.place))
            if longest.powers and longest.word:
                factor = total(
                    c * Monomial(m.powers).term for m, c in form if m.word == longest.word
                )
                rest = Polynomial((m, -c) for m, c in form if m.word != longest.word)
                solved = call(Op.EQUAL, joined(longest.word), rest.term(gap.sort) / factor)
                state.derive(solved, equation)


def state_squares(state: State, survey: Survey) -> None:
    present = set(survey.normal)
    for array in survey.arrays():
        if present.issuperset(_atoms(state, inner(array, array))):
            state.apply(rules.square, array)


def state_entries(state: State, survey: Survey) -> None:
    """Where a goal speaks of entries, inner products are sums of them."""
    if any(t.op is Op.ENTRY for t in subterms(*survey.normal, inside_functions=True)):
        for norm in survey.atoms(Op.NORM):
            state.apply(rules.coordinates, norm.args[0], norm.args[0])
        for atom in survey.atoms(Op.MATMUL, Op.TRACE):
            for pair in list(splittings(atom))[:1]:
                state.apply(rules.coordinates, *pair)
        for trace in survey.atoms(Op.TRACE):
            state.apply(rules.diagonal, trace.args[0])
        for entry in survey.atoms(Op.ENTRY):
            state.apply(rules.entry_of_product, entry)


def further_vectors(state: State, survey: Survey) -> tuple[Term, ...]:
    """Sums and differences of those in hand, and their images under definite matrices."""
    vectors = survey.arrays()[:4]
    pairs = combinations(vectors, 2)
    mixed = (z for x, y in pairs if x.sort is y.sort for z in (x - y, x + y))
    images = (
        m @ x for m in _definite(state) for x in vectors[:1] if shape(m).rows == shape(x).rows
    )
    return (*mixed, *images)


def _definite(state: State) -> list[Term]:
    return [fact.args[0] for fact in state.facts if fact.op in DEFINITENESS]


def cite_weighted_schwarz(state: State, survey: Survey) -> None:
    """Where it brings in no new quantity."""
    sizes = set(survey.normal)
    for matrix in _definite(state):
        for x, y in combinations(survey.vectors(Array(shape(matrix).rows)), 2):
            products = (u.T @ matrix @ v for u, v in ((x, x), (x, y), (y, y)))
            if all(_atoms(state, product) <= sizes for product in products):
                state.cite("cauchy-schwarz.weighted", 0, A=matrix, x=x, y=y)


def _atoms(state: State, term: Term) -> set[Term]:
    return {atom for monomial, _ in state.form(term) for atom, _ in monomial.powers}


def schwarz_pairs(state: State, survey: Survey) -> list[tuple[Term, Term]]:
    """Those that bring in the fewest new quantities, and most of the goal's, come first."""
    sizes = (inner(norm.args[0], norm.args[0]) for norm in survey.atoms(Op.NORM))
    present = set(survey.normal).union(*(_atoms(state, size) for size in sizes))
    scored = []
    for x, y in combinations(survey.arrays(), 2):
        if x.sort is y.sort and (mixed := _atoms(state, inner(x, y))) <= present:
            squares = _atoms(state, inner(x, x)) | _atoms(state, inner(y, y))
            scored.append((len(squares - present), -len(mixed.intersection(survey.own)), x, y))
    return [(x, y) for *_, x, y in sorted(scored, key=lambda row: row[:2])]


def cite_schwarz(state: State, x: Term, y: Term) -> None:
    state.cite(f"cauchy-schwarz.{kind_of(x)}", x=x, y=y)


def cite_triangles(state: State, survey: Survey) -> None:
    for op in (Op.NORM, Op.OPERATOR_NORM):
        arrays = [atom.args[0] for atom in survey.atoms(op)]
        for whole in arrays:
            others = [x for x in arrays if x != whole and x.sort is whole.sort]
            for parts in decompositions(state, whole, others):
                for i in range(1, len(parts)):
                    head, part = total(parts[:i]), parts[i]
                    if op is Op.NORM:
                        state.cite(f"triangle.{kind_of(whole)}", x=head, y=part)
                    elif shape(whole).dimensions[1:]:
                        state.cite("triangle.operator", A=head, B=part)


def decompositions(state: State, whole: Term, others: list[Term]) -> Iterator[list[Term]]:
    """Ways to write it as a sum of multiples of the others."""
    target, columns = state.form(whole), list[Term]()
    for other in others:
        own = state.form(other)
        scales = (m.powers - n.powers for m, _ in target for n, _ in own if m.word == n.word)
        columns += [Monomial(s).term * other for s in dict.fromkeys([frozenset(), *scales])]
    found = set()
    for turn in range(len(columns)):
        order = columns[turn:] + columns[:turn]
        if (weights := _solved(list(map(state.form, order)), target)) is not None:
            if frozenset(used := {order[i]: c for i, c in weights.items()}) not in found:
                found.add(frozenset(used))
                yield [number(c) * term for term, c in used.items()]


def _solved(columns: list[Polynomial], target: Polynomial) -> dict[int, fmpq] | None:
    forms = [*columns, target]
    rows = list(dict.fromkeys(m for form in forms for m, _ in form))
    table, rank = fmpq_mat([[form.terms.get(m, fmpq(0)) for form in forms] for m in rows]).rref()
    solved = {next(i for i, e in enumerate(row) if e): row[-1] for row in table.tolist()[:rank]}
    return None if len(columns) in solved else {i: c for i, c in solved.items() if c}


def cite_operator_norms(state: State, survey: Survey) -> None:
    matrices = [atom.args[0] for atom in survey.atoms(Op.OPERATOR_NORM)]
    for matrix in (m for m in matrices if shape(m).dimensions[1:]):
        for own in survey.distinct([matrix, matrix.T]):
            for vector in survey.vectors(Array(shape(own).columns))[:4]:
                state.cite("operator-norm.vector", A=own, v=vector)
    normed = survey.either(Op.NORM, Op.OPERATOR_NORM)
    for term in (t for t in normed if shape(t.args[0]).dimensions[1:]):
        state.cite("operator-norm.frobenius", A=term.args[0])
    waiting = [(term.op, term.args[0]) for term in normed]
    while waiting:
        op, product = waiting.pop()
        word = letters_of(product)
        if word[1:] and shape(word[0]).dimensions[1:]:
            first, rest = word[0], joined(word[1:])
            if shape(product).is_column:
                state.cite("operator-norm.vector", A=first, v=rest)
            else:
                kind = "frobenius-product" if op is Op.NORM else "product"
                state.cite(f"operator-norm.{kind}", A=first, B=rest)
                waiting.append((Op.OPERATOR_NORM, rest))
            state.cite("operator-norm.frobenius", A=first)
            waiting.append((op, rest))


def cite_traces(state: State, survey: Survey) -> None:
    if not survey.atoms(Op.TRACE, Op.DET):
        return
    for whole in survey.distinct(t.args[0] for t in survey.either(Op.DET)):
        for monomial, coefficient in state.form(whole):
            if len(word := monomial.word) == 2 and shape(word[0]).is_column:
                x = number(coefficient) * monomial._replace(word=word[:1]).term
                rest = state.canonical(whole - x @ word[1])
                state.cite("determinant.rank-one", 0, A=rest, x=x, y=word[1].T)
    matrices = _definite(state)
    written = (t.args[0] for t in survey.either(Op.TRACE, Op.DET) if t.args[0] not in matrices)
    for matrix in survey.distinct([*matrices, *written])[:5]:
        if state.cite("semidefinite.determinant", 0, A=matrix) and matrix not in matrices:
            matrices.append(matrix)
    for a, b in ((a, b) for a, b in combinations(matrices, 2) if a.sort is b.sort):
        if survey.atoms(Op.TRACE):
            state.cite("semidefinite.trace-of-product", 0, A=a, B=b)
        if len(survey.atoms(Op.DET)) > 1:
            for small, big in ((a, b), (b, a)):
                state.cite("loewner.determinant", 0, A=small, B=big)


def cite_right_inverses(state: State, target: Term) -> None:
    """An equation for an inverse may be all that shows that there is one."""
    for equation in (part for part in flatten(Op.AND, target) if part.op is Op.EQUAL):
        for left, right in (equation.args, equation.args[::-1]):
            if left.op is Op.INVERSE and state.first_time("inverse", equation):
                others = [p for p in flatten(Op.AND, target) if p.op is Op.NE]
                for part in (p for p in others if p.args[0] != call(Op.DET, left.args[0])):
                    state.prove(part, 0)
                state.cite("right-inverse", 0, A=left.args[0], B=right)


def by_cancelling(state: State, target: Term, depth: int) -> Found | None:
    """An equation of arrays, from the same one times a matrix whose inverse is in it."""
    if target.op is not Op.EQUAL:
        return None
    inverses = [t for t in normal_parts(state, [target]) if t.op is Op.INVERSE]
    for inverse in sorted(inverses, key=lambda t: -t.size)[:2]:
        for x, y in (target.args, [side.T for side in target.args]):
            matrix = inverse.args[0] if x is target.args[0] else inverse.args[0].T
            if shape(x).rows == shape(matrix).rows:
                trial = state.fork()
                if trial.cite(f"cancellation.{kind_of(x)}", depth - 1, A=matrix, x=x, y=y):
                    return trial.close(target)
    return None


def by_rayleigh(state: State, target: Term, depth: int) -> Found | None:
    if target.op not in (Op.LE, Op.GE):
        return None
    small, big = small_and_big(target)
    if small.op is Op.OPERATOR_NORM and shape(matrix := small.args[0]).is_square:
        if state.cite("rayleigh", depth - 1, A=matrix, c=big):
            return state.close(target)
    return None


def by_entries(state: State, target: Term, depth: int) -> Found | None:
    """Where no array has a name."""
    has_arrays = any(t.op is Op.ARRAY for t in subterms(target))
    if has_arrays and state.establish(rules.written_out, target, depth=depth - 1):
        return state.close(target)
    return None


def by_vectors(state: State, target: Term, depth: int) -> Found | None:
    if target.op in DEFINITENESS and state.establish(rules.definiteness, target, depth=depth):
        return state.close(target)
    return None
