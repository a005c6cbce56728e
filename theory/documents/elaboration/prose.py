"""What is assumed of the names that no comment types, in a step of a document."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations

from numerics.terms.operators import ORDERS
from numerics.terms.sorts import Array
from numerics.terms.tree import Op
from theory.documents.elaboration import letters
from theory.documents.elaboration.commuting import Commuting
from theory.documents.elaboration.customs import BOLD, FUNCTIONS, Customs, looks_like_identity
from theory.documents.elaboration.declarations import Declarations, asserted
from theory.documents.elaboration.dependence import StemGraph
from theory.documents.elaboration.errors import Boundless, Foreign, Unreal
from theory.documents.elaboration.inference import Forms, Guise
from theory.documents.elaboration.measures import Measures
from theory.documents.elaboration.randomness import Randomness
from theory.documents.elaboration.symbols import Symbols, stem_of
from theory.documents.elaboration.withholding import names_what_may_be_infinite
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.conventions import Usage
from theory.documents.syntax.natures import (
    BARS_HERE,
    MATRIX_NATURES,
    NOTHING_SAID,
    Nature,
    Said,
    Topic,
)
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.survey import NameUses, last_factor
from theory.documents.syntax.syntax import Node, Shape, is_capital, letters_in, root_letter
from theory.documents.syntax.tokens import Kind
from theory.documents.syntax.vocabulary import GREEK, TRANSPOSES

_OF_NATURES = {
    Nature.VECTOR: [Guise.COLUMN],
    Nature.COMPLEX: [Guise.COLUMN],
    Nature.MATRIX: [Guise.MATRIX],
    Nature.OBLONG: [Guise.OBLONG],
}
_OF_ARRAYS = (Shape.NORM, Shape.INNER, Shape.TRANSPOSE, Shape.TRACE, Shape.DETERMINANT, Shape.CALL)
_OF_PATHS = (Shape.DERIVATIVE, Shape.GRADIENT, Shape.LIMIT, Shape.INTEGRAL)
_OBJECTIVES = (*"fghL", r"\ell", r"\phi", r"\psi", r"\mathcal{L}")

_SIGNS_OF_ARRAYS = frozenset(
    {*TRANSPOSES, *r"\nabla \partial \dagger \otimes \odot \circ \times \wedge *".split()}
)
_MATRIX_WORDS = re.compile(r"\\\w+\{([dD]iag|[cC]ov|Hess|Jac|adj|Adj|Proj|proj|Corr|Id|vec)\}")
_LAWS = re.compile(
    r"\\\w+\{(Unif|Ber|Bin|Poi|Geo|Exp|Gamma|Beta|Lap|Normal|Cauchy|Rad|N\}|U\})|[NU]$|\\chi"
)


class OfADocument(Customs):
    """A comment outranks the prose, and the prose outranks use."""

    is_complete = False

    def __init__(
        self,
        scope: Scope,
        symbols: Symbols,
        declarations: Declarations,
        facts: Sequence[Node],
        said: Mapping[str, Said],
        dependence: StemGraph,
    ) -> None:
        super().__init__(scope, symbols, declarations, facts)
        self.said, self.dependence, self.usage = said, dependence, scope.usage or Usage()
        self.measures = None if declarations.has_chance else Measures(symbols)
        self._randomness = Randomness(self, said, dependence, self.measures)
        self._forms: dict[tuple[Node, bool], Forms] = {}

    def forms(self, name: Node, *, is_applied: bool) -> Forms:
        if (name, is_applied) not in self._forms:  # each typing that is tried asks again
            self._forms[name, is_applied] = self._forms_of(name, is_applied)
        return self._forms[name, is_applied]

    def _forms_of(self, name: Node, is_applied: bool) -> Forms:
        family = name.family + ("()" if is_applied else "")
        if name.mark == r"\mathrm{i}":
            raise Unreal(name, "i may be the imaginary unit")
        if name.mark == r"\mathrm{d}" and not (is_applied or name.below):
            raise Unreal(name, "an upright d may be a differential")
        if self.may_be_infinite(name):
            raise Boundless(name, f"{name.latex} may be infinite")
        if is_applied and _LAWS.match(name.mark):
            raise Foreign(name, f"{name.latex} may be a law")
        if forms := self._by_comment(name, family):
            return forms
        if not is_applied and self.said.get(family, NOTHING_SAID).is_nonlinear:
            raise Unreal(name, f"the text says that {name.latex} may not be linear")
        if forms := self._by_prose(name, family):
            return forms
        forms = self._by_use(name, family)
        if is_applied and forms[0] is not Guise.MATRIX and self._commuting.matters_for(name):
            raise Unreal(name, f"the value of {name.latex} may be a matrix; if not, declare it")
        return forms

    @cached_property
    def _commuting(self) -> Commuting:
        def is_a_matrix(name: Node) -> bool:
            own, nature = (
                self.declarations.of(name),
                self.said.get(name.family, NOTHING_SAID).nature,
            )
            if own is not None:
                return isinstance(own, Array) and not own.is_column
            return nature in MATRIX_NATURES or bool(
                BOLD.search(name.mark) and is_capital(name.mark)
            )

        def gives_numbers(function: Node) -> bool:
            return self.said.get(function.mark, NOTHING_SAID).gives_numbers

        def keeps_a_shape(function: Node) -> bool:
            return self.said.get(function.family, NOTHING_SAID).keeps_a_shape

        return Commuting(self.symbols.roots, is_a_matrix, gives_numbers, keeps_a_shape)

    def _by_comment(self, name: Node, family: str) -> Forms:
        declared = self.scope.declared
        if family in declared.arrays:
            return _OF_NATURES.get(declared.arrays[family], ())
        return [Guise.NUMBER] if name.spelling in declared.reals and "(" not in family else ()

    def _by_prose(self, name: Node, family: str) -> Forms:
        said = self.said.get(family, NOTHING_SAID)
        is_no_set = not is_capital(name.mark) or family.endswith("()")
        if said.nature is Nature.SET and is_no_set and not said.is_recent:
            return ()
        if said.nature is Nature.SET and name in self._compared:
            return [Guise.NUMBER]
        if said.nature is Nature.SET:
            raise Foreign(name, f"the text says that {name.latex} is a set")
        if said.nature is Nature.NUMBER:
            return [Guise.NUMBER] if said.is_recent else ()
        if said.nature is None:
            return ()
        forms = _OF_NATURES[said.nature]
        if said.is_recent or said.nature is Nature.COMPLEX:
            return forms
        # A long text reuses its letters, so what an earlier section said yields where it misfits.
        if said.nature is not Nature.VECTOR and not is_capital(name.mark):
            is_measured = family in self.usage.arrays
            forms = [Guise.COLUMN, *forms] if is_measured else [*forms, Guise.COLUMN]
        return forms if family in self._described_together else [*forms, Guise.NUMBER]

    @cached_property
    def _described_together(self) -> set[str]:
        """Two matrices in one step, or two vectors round a dot, are hardly letters reused."""
        show = self.symbols.roots[0]
        families = {use.name.family for use in self.symbols.uses_in(show)}
        natures = {x: self.said.get(x, NOTHING_SAID).nature for x in families}
        matrices = {x for x, own in natures.items() if own in MATRIX_NATURES}
        vectors = {x for x, own in natures.items() if own is Nature.VECTOR}
        own = texts(show.tokens)
        dotted = (
            {a, b} for a, dot, b in zip(own, own[1:], own[2:], strict=False) if dot == r"\cdot"
        )
        return (matrices if len(matrices) > 1 else set()).union(
            *(x for x in dotted if x <= vectors)
        )

    def _by_use(self, name: Node, family: str) -> Forms:
        usage, is_large = self.usage, is_capital(name.mark)
        arrays = [Guise.MATRIX, Guise.COLUMN] if is_large else [Guise.COLUMN]
        if _MATRIX_WORDS.fullmatch(name.mark):
            return [Guise.MATRIX]
        if BOLD.search(name.mark):  # a bold C with a label may be a constant
            if root_letter(name.mark) not in letters.BOUNDS:
                return arrays
            if name.spelling in self.scope.declared.bounded:
                return [Guise.NUMBER, *arrays]
            return [*arrays, Guise.NUMBER] if family in usage.scalars else arrays
        if family in self._doubtful:
            is_small = not is_large and name.mark not in GREEK
            return [Guise.COLUMN, Guise.MATRIX] if is_small else [Guise.MATRIX, Guise.COLUMN]
        if family in usage.scalars and name.spelling in self._ranged_numbers:
            return [Guise.NUMBER, *arrays]
        if family in usage.arrays:
            may_be_a_number = (
                family in usage.scalars or name.spelling in self.scope.declared.bounded
            )
            return [*arrays, Guise.NUMBER] if may_be_a_number else arrays
        is_a_letter = name.tokens[0].kind is Kind.LETTER
        is_a_bound = name.mark in letters.BOUNDS and family in usage.scalars
        is_drawn = name.mark in letters.VARIABLES and stem_of(name) in self._randomness.averaged
        is_a_value = letters.is_a_value(name, is_applied=family.endswith("()"))
        is_a_value = is_a_value and not self._minds_the_order
        if is_a_bound or ((is_drawn or is_a_value) and stem_of(name) not in self._in_matrix_work):
            return [Guise.NUMBER, *arrays]
        if is_large and is_a_letter and (not self._is_ordered or stem_of(name) in self._measured):
            return [*arrays, Guise.NUMBER]
        return [Guise.NUMBER, *arrays]

    @cached_property
    def _evidence(self) -> NameUses:
        evidence = NameUses()
        evidence.note(self.symbols.roots[0])
        return evidence

    @cached_property
    def _ranged_numbers(self) -> set[str]:
        """Those that an order in force bounds, and that nothing in hand uses as arrays."""
        evidence = NameUses()
        for root in self.symbols.roots:
            evidence.note(root)
        facts = (fact for root in self.symbols.roots[1:] for fact, _ in asserted(root))
        sides = (side for fact in facts if fact.op in ORDERS for side in fact.args)
        arrays = evidence.arrays | evidence.doubtful
        return {x.spelling for x in sides if x.shape is Shape.NAME and x.family not in arrays}

    @cached_property
    def _doubtful(self) -> set[str]:
        """The families that stand where matrices often do, as in x'y and |A - B|."""
        traces = (part for part in self.symbols.roots[0].walk() if part.shape is Shape.TRACE)
        inside = ({x.family for x in part.walk() if x.shape is Shape.NAME} for part in traces)
        small = {x for own in inside if not any(map(is_capital, own)) for x in own}
        scalars = {*self.usage.scalars} - small
        return self._evidence.doubtful - scalars - self.scope.numbers

    @cached_property
    def _compared(self) -> set[Node]:
        """The names whose sums and products an inequality compares, and which are no sets."""
        found = set[Node]()
        waiting = [fact for fact, _ in asserted(self.symbols.roots[0]) if fact.op in ORDERS]
        while waiting:
            node = waiting.pop()
            found.add(node.args[0] if node.shape is Shape.CALL else node)
            if node.shape is Shape.GROUP or node.op in (*ORDERS, Op.ADD, Op.NEG, Op.MUL, Op.DIV):
                waiting += node.args
        return found

    @cached_property
    def _is_ordered(self) -> bool:
        return any(fact.op in ORDERS for fact, _ in asserted(self.symbols.roots[0]))

    @cached_property
    def _minds_the_order(self) -> bool:
        """Whoever writes both FG and GF may have things that do not commute."""
        products = (part for part in self.symbols.roots[0].walk() if part.op is Op.MUL)
        factors = ([x.latex for x in own.args if is_capital(x.tokens[0].text)] for own in products)
        pairs = {pair for own in factors for pair in combinations(own, 2)}
        return any(a != b and (b, a) in pairs for a, b in pairs)

    @cached_property
    def _in_matrix_work(self) -> set[str]:
        """The stems under a norm, a trace or their like, and the arguments of functions."""
        heads = {stem_of(name) for name in self.symbols.applied}
        parts = self.symbols.nodes()
        outer = (part for part in parts if part.shape in _OF_ARRAYS[:-1])
        inside = {stem_of(x) for part in outer for x in part.walk() if x.shape is Shape.NAME}
        return (self._measured - heads) | inside

    @cached_property
    def _measured(self) -> set[str]:
        """The stems under a norm, a trace, a function or their like."""
        parts = self.symbols.nodes()
        outer = (part for part in parts if part.shape in _OF_ARRAYS or part.mark == "Cov of one")
        inside = (x for part in outer for x in part.walk())
        return {stem_of(x) for x in inside if x.shape is Shape.NAME}

    def is_random(self, name: Node) -> bool:
        return self._randomness.is_random(name)

    def has_spoken_of(self, topic: Topic) -> bool:
        return topic in self.said

    def is_identity(self, name: Node) -> bool:
        """Only where the step has arrays, and I is added to something or compared with it."""
        if not looks_like_identity(name) or name.spelling in self.scope.declared.reals:
            return False
        said = (self.said.get(use.name.family, NOTHING_SAID).nature for use in self.symbols.uses)
        has_matrices = self.declarations.has_arrays or any(own in MATRIX_NATURES for own in said)
        parts = self.symbols.nodes()
        has_matrices |= any(part.shape is Shape.TRANSPOSE for part in parts)
        kin = {use.name.spelling for use in self.symbols.uses if use.name.mark == name.mark}
        is_indexed = any(use.owner is name and not use.is_free for use in self.symbols.uses)
        is_alone = len(kin) == 1 or self.declarations.has_arrays
        return (
            (has_matrices or name.family in {*self.usage.arrays, *self._evidence.acting})
            and is_alone
            and not is_indexed
            and self._is_added(name)
        )

    def _is_added(self, name: Node) -> bool:
        joins = (Op.ADD, Op.EQ, Op.DEFINITE, Op.SEMIDEFINITE)
        parts = self.symbols.nodes()
        is_declared = self.declarations.has_arrays and self.said.get(name.family) is None
        return is_declared or any(
            last_factor(arg).spelling == name.spelling
            and any(
                is_capital(root_letter(x.mark)) or x.shape is Shape.TRANSPOSE
                for other in part.args
                if other is not arg
                for x in other.walk()
            )
            for part in parts
            if part.op in joins
            for arg in part.args
        )

    def is_plainly(self, name: Node, *, an_array: bool) -> bool:
        families, usage = {name.family, f"{name.family}()"}, self.usage
        if self._by_comment(name, name.family) or self._by_prose(name, name.family):
            return True
        if an_array:
            return root_letter(name.mark) not in GREEK or not families.isdisjoint(usage.arrays)
        is_a_scalar = not families.isdisjoint(usage.scalars) or name.spelling in self.scope.numbers
        return is_a_scalar or (name.mark in GREEK and not is_capital(name.mark))

    def forms_of_gradient(self, function: Node) -> Forms:
        families = (function.family, f"{function.family}()")
        said = [self.said.get(family, NOTHING_SAID) for family in families]
        of_arrays = [own for own in said if own.nature in _OF_NATURES]
        if said[1] in of_arrays and said[1].is_recent:
            return [Guise.MATRIX]
        is_to_numbers = not of_arrays and families[1] not in self.usage.arrays
        is_plain = is_to_numbers and letters.unaccented(function) in _OBJECTIVES
        return [Guise.COLUMN] if is_plain else [Guise.MATRIX, Guise.COLUMN]

    def may_be_a_function(self, name: Node) -> bool:
        if self.declarations.of(name) is not None or name.spelling in self.scope.declared.reals:
            return False
        return name.mark in FUNCTIONS or self.said.get(name.family, NOTHING_SAID).is_function

    def is_a_process(self, name: Node) -> bool:
        said = self.said.get(name.family, NOTHING_SAID)
        return said.is_function and name.spelling not in self.scope.declared.reals

    def is_repurposed(self, bracket: str) -> bool:
        """The meaning of |f| outlasts its section, which may be one of notation."""
        said = self.said.get(bracket, NOTHING_SAID)
        is_lasting = bracket.startswith("|") and bracket != BARS_HERE
        return said.is_repurposed if is_lasting else said.is_repurposed_here

    def is_steady(self, name: Node, under: Sequence[tuple[Node, Shape]]) -> bool:
        scope, spelling = self.scope, name.spelling
        if spelling in scope.constants:
            return True
        tending = (
            self.said.get(x.family, NOTHING_SAID) for x, shape in under if shape is Shape.LIMIT
        )
        if any(name.family in own.depends_on for own in tending):  # as a does in n = a + b
            return False
        if self.declarations.of(name) is not None:
            return spelling not in scope.scalars
        if self.may_move(name) or any(self.may_follow(name, x.spelling) for x, _ in under):
            return False
        if any(name.mark == variable.mark for variable, _ in under):
            return all(letters.stays_put(name, *own) for own in under)
        is_usual = bool(under) and all(letters.stays_put(name, *own) for own in under)
        return spelling in scope.numbers - scope.scalars or is_usual

    def may_move(self, name: Node) -> bool:
        if name in self.symbols.applied or name.spelling in self.scope.constants:
            return False
        marks = {token.text for root in self.symbols.roots for token in root.tokens}
        is_a_path = f"{name.family}()" in self.usage.functions or rf"\dot{{{name.mark}}}" in marks
        return is_a_path or self.may_be_a_function(name) or name.spelling in self._differentiated

    def may_follow(self, name: Node, variable: str) -> bool:
        if name.spelling in self.scope.constants:
            return False
        if variable in self.said.get(name.family, NOTHING_SAID).described_by:
            return True
        if name.mark == r"\hat{y}":  # a prediction
            return True
        if name.spelling not in letters.COORDINATES:
            return False
        is_turned = not {r"\sin", r"\cos"}.isdisjoint(texts(self.symbols.roots[0].tokens))
        is_polar = is_turned and variable == r"\theta"
        return is_polar or any({name.spelling, variable} <= own for own in self._curves)

    @cached_property
    def _curves(self) -> list[set[str]]:
        """The names of each equation, such as x² + y² = 1, that is not solved for one."""
        facts = (fact for root in self.symbols.roots[1:] for fact, _ in asserted(root))
        return [
            {x.spelling for x in fact.walk() if x.shape is Shape.NAME}
            for fact in facts
            if fact.op is Op.EQ and fact.args[0].shape is not Shape.NAME
            if not any(x.shape in (*_OF_ARRAYS, *_OF_PATHS) for x in fact.walk())
        ]

    @cached_property
    def _differentiated(self) -> set[str]:
        """The names that have a prime, or are all that an operator of calculus can act on."""
        parts = list(self.symbols.nodes())
        found = {x.mark for x in parts if x.shape is Shape.NAME and "'" in texts(x.above)}
        for part in (part for part in parts if part.shape in _OF_PATHS and part.variable):
            if letters_in(part.args[0].tokens).isdisjoint(
                letters_in((part.variable or part).tokens)
            ):
                names = {x.spelling for x in part.args[0].walk() if x.shape is Shape.NAME}
                found |= names - self.scope.numbers - {"c", "C", "M"}
        return found

    def may_be_an_array(self, part: Node) -> bool:
        return any(
            token.text in _SIGNS_OF_ARRAYS
            or token.text.endswith("matrix")
            or _MATRIX_WORDS.fullmatch(token.text)
            or (token.kind is Kind.LETTER and self._may_name_an_array(token.text))
            for token in part.tokens
        )

    def may_be_complex(self, part: Node) -> bool:
        names = (x for x in part.walk() if x.shape is Shape.NAME and not self.declarations.of(x))
        said = (self.said.get(x.family, NOTHING_SAID) for x in names)
        return any(own.nature is Nature.COMPLEX or own.has_complex_entries for own in said)

    def may_be_infinite(self, part: Node) -> bool:
        if part.shape is Shape.NAME:
            is_starred = not {"*", r"\star", "("}.isdisjoint(texts(part.above))
            key = f"{part.mark}^" if is_starred else part.family
            is_given = any(own[0].text == part.mark for own in self.scope.given if own)
            return not is_given and names_what_may_be_infinite(key, self.said)
        if part.shape is Shape.MOMENT and part.mark != "P":
            names = (x for x in part.args[0].walk() if x.shape is Shape.NAME)
            return any(self.said.get(x.family, NOTHING_SAID).may_lack_moments for x in names)
        if part.shape is not Shape.BINDER or part.mark not in ("sup", "inf") or not part.variable:
            return False
        names = (x for x in part.args[0].walk() if x.shape is Shape.NAME)
        said = (self.said.get(x.family, NOTHING_SAID) for x in names)
        return part.letters <= part.variable.letters or any(own.is_unbounded for own in said)

    def _may_name_an_array(self, mark: str) -> bool:
        families = {mark + ending for ending in ("", "_", "()", "_()")}
        natures = {self.said.get(family, NOTHING_SAID).nature for family in families}
        if natures & _OF_NATURES.keys() or families & self.scope.declared.arrays.keys():
            return True
        if mark in self.scope.declared.reals or mark in self.integers:
            return False
        is_a_scalar = not families.isdisjoint(self.usage.scalars)
        is_marked = BOLD.search(mark) or not families.isdisjoint(self.usage.arrays)
        return bool(is_marked) or (is_capital(mark) and not is_a_scalar)

    def could_be_declared(self, name: Node, word: str) -> bool:
        said = self.said.get(name.family, NOTHING_SAID)
        is_described = said.nature not in (None, Nature.NUMBER) or said.is_function
        if is_described or BOLD.search(name.mark) or name.family in self.usage.arrays:
            return False
        if word == "number":
            return self.declarations.of(name) is None and stem_of(name) not in self._measured
        is_a_variable = root_letter(
            name.mark
        ) in letters.VARIABLES or self._randomness.is_said_to_be_random(name)
        stands_alone = any(
            use.name.spelling == name.spelling and not (use.bound or use.is_averaged)
            for use in self.symbols.uses_in(self.symbols.roots[0])
        )
        return stands_alone and not (is_a_variable or self.dependence.sources(stem_of(name)))

    def is_coordinates(self, name: Node) -> bool:
        if self.declarations.of(name) is None:
            said = self.said.get(name.family, NOTHING_SAID)
            return said.nature is Nature.VECTOR and said.is_recent and not said.is_function
        return True

    def has_entries(self, name: Node) -> bool:
        family = f"{root_letter(name.mark) if BOLD.search(name.mark) else name.mark}_"
        return self.declarations.of(name) is not None and family not in self.usage.arrays

    def is_a_weight(self, name: Node) -> bool:
        is_said = self.said.get(name.family, NOTHING_SAID).nature is Nature.MATRIX
        is_used = name.family in self.usage.arrays and root_letter(name.mark) in "ABMQV"
        return is_said or is_used or root_letter(name.mark) == r"\Sigma"
