"""What is assumed of the names that no hypothesis types, in a claim that stands alone."""

import re
from collections.abc import Collection, Iterator, Sequence

from numerics.terms.sorts import NUMBERS, Array, Sort, dimensions_in
from numerics.terms.tree import Op
from theory.documents.elaboration.declarations import Declarations, asserted, values_of
from theory.documents.elaboration.errors import Declined
from theory.documents.elaboration.inference import Forms, Guise
from theory.documents.elaboration.measures import Measures
from theory.documents.elaboration.names import may_count
from theory.documents.elaboration.symbols import Occurrence, Symbols, stem_of
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.labels import symbol_label
from theory.documents.syntax.natures import Topic
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.syntax import Node, Shape, root_letter
from theory.documents.syntax.tokens import written

BOLD = re.compile(r"\\(mathbf|boldsymbol|vec)\b")
FUNCTIONS = ("f", r"\phi", r"\varphi", r"\psi")
_IDENTITY = re.compile(r"(\\(mathbf|boldsymbol|mathrm|mathbb)\{)?Id?\}?")
_SIZE = re.compile(r"([a-zN2-9])(\\times ?\1)?|")
_ADJOINTS = ("'", r"\dagger", "*", "+")
_COUNTERS = frozenset({*"ijklmnKMNT", r"\ell"})
_ARITHMETIC = (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POW)


def looks_like_identity(name: Node) -> bool:
    is_its_letter = _IDENTITY.fullmatch(name.mark) is not None and not name.above
    return is_its_letter and _SIZE.fullmatch(written(name.below)) is not None


def _is_a_sized_identity(name: Node) -> bool:
    return name.mark == "I" and re.fullmatch("I_[a-z]", name.latex) is not None


class Customs:
    """What claims and the steps of documents share."""

    def __init__(
        self, scope: Scope, symbols: Symbols, declarations: Declarations, facts: Sequence[Node]
    ) -> None:
        self.scope, self.symbols, self.declarations, self.facts = (
            scope,
            symbols,
            declarations,
            facts,
        )
        uses = [use for use in symbols.uses if use.is_free]
        names, dimensions = {use.name.spelling: use.name for use in uses}, declarations.dimensions
        sizes = {
            spelling
            for spelling, name in (names.items() if dimensions else ())
            if symbol_label(spelling) in dimensions or symbols.key(name) in dimensions
        }
        indices = {use.name.spelling for use in uses if self._is_an_index(use)}
        parts = list(symbols.nodes())
        limits = {x for part in parts for x in self._limits(part)} - self._at_most_one()
        stated = (c.name for c in declarations.clues if c.type is Sort.INTEGER and not c.is_general)
        self.integers = {
            *(name.spelling for name in stated),
            *scope.integers,
            *sizes,
            *(written(x.name.below) for x in uses if _is_a_sized_identity(x.name)),
            *indices,
            *limits,
        }

    @property
    def constants(self) -> Collection[str]:
        return self.scope.constants

    def _is_an_index(self, use: Occurrence) -> bool:
        owner, name = use.owner, use.name
        if owner is None or use.is_applied or not may_count(name):
            return False
        is_real = name.spelling in self.scope.declared.reals - self.scope.constants
        if is_real and self.declarations.of(name) is not None:
            return False
        if owner.shape is Shape.ENTRY or stem_of(owner) in self.symbols.sequences:
            return True
        whole = self.declarations.of(
            Node(Shape.NAME, owner.tokens, above=owner.above, mark=owner.mark)
        )
        is_own = self.declarations.of(owner) not in (None, *NUMBERS)
        return whole is not None and isinstance(values_of(whole), Array) and not is_own

    def _limits(self, node: Node) -> Iterator[str]:
        """The names that a range makes integers. In αn, only the product need be one."""
        is_counted = (
            node.shape is Shape.BINDER
            and node.variable is not None
            and (node.mark in ("sum", "prod") or self.symbols.counts(node.variable.spelling, node))
        )
        ends = list(node.args[1:]) if node.shape is Shape.SUM else []
        if is_counted:
            ends = [end for c in node.args[1:] if c.op is not None for end in c.args]
        if node.shape is Shape.DOTS:
            ends = [
                x for x in node.args[-1].walk() if x.latex in _COUNTERS and x.shape is Shape.NAME
            ]
        for end in ends:
            reals = self.scope.declared.reals - self.scope.constants - self.scope.scalars
            names = [x for x in end.walk() if x.shape is Shape.NAME]
            is_shifted = all(x.op in (None, Op.ADD, Op.NEG) for x in end.walk()) and not names[1:]
            is_lone = is_shifted and node.mark != "between"
            whole = set(_whole_parts(end)) - reals
            for x in (x for x in names if x.spelling in whole):
                is_continuous = x.mark in words.GREEK or x.mark in "xyz"
                is_a_time = x.mark == "T" and bool(names[1:]) and end.op in (Op.MUL, Op.DIV)
                if (x.mark in _COUNTERS and not is_a_time) or (
                    is_lone and not (is_continuous and x.spelling in self.scope.numbers)
                ):
                    yield x.spelling

    def _at_most_one(self) -> set[str]:
        facts = (fact for own in self.facts for fact, bound in asserted(own) if not bound)
        orders = {Op.LT: 1, Op.LE: 1, Op.GT: -1, Op.GE: -1}
        pairs = (fact.args[:: orders[fact.op]] for fact in facts if fact.op and fact.op in orders)
        return {
            x.spelling
            for x, end in pairs
            if x.shape is Shape.NAME and end.shape is Shape.NUMBER and float(end.mark) <= 1
        }


def _whole_parts(node: Node) -> Iterator[str]:
    if node.shape is Shape.NAME:
        yield node.spelling
    elif node.shape is Shape.GROUP or node.op in _ARITHMETIC:
        for arg in node.args:
            yield from _whole_parts(arg)


class OfAClaim(Customs):
    """Such a name is a real number, or a sequence of them, unless it plainly stands for more."""

    is_complete = True
    measures: Measures | None = None

    def forms(self, name: Node, *, is_applied: bool) -> Forms:
        stem = stem_of(name)
        said = [(fact, bound) for own in self.facts for fact, bound in asserted(own)]
        about = [pair for pair in said if any(stem_of(x) == stem for x in self._names_in(pair[0]))]
        if is_applied:
            if not any(bound or fact.shape is Shape.PROPERTY for fact, bound in about):
                raise Declined(name, f"the function {name.latex} is not declared")
            return [Guise.NUMBER]
        is_defined = any(
            (fact.op is Op.EQ or fact.mark == "optimal")
            and fact.args[0].shape is Shape.NAME
            and stem_of(fact.args[0]) == stem
            for fact, _ in about
        )
        if is_defined and self.declarations.has_arrays:
            return [Guise.NUMBER, Guise.COLUMN, Guise.MATRIX]
        if not is_defined and (cause := self._doubt(name, has_a_hypothesis=bool(about))):
            raise Declined(name, f"{name.latex} {cause}; declare it")
        return [Guise.NUMBER]

    def _names_in(self, fact: Node) -> list[Node]:
        return [use.name for use in self.symbols.uses_in(fact)]

    def _is_defined(self, spelling: str) -> bool:
        equations = (fact for own in self.facts for fact, _ in asserted(own) if fact.op is Op.EQ)
        return any(side.latex == spelling for fact in equations for side in fact.args)

    def _doubt(self, name: Node, *, has_a_hypothesis: bool) -> str:
        letter, clues = root_letter(name.mark), self.declarations.clues
        kin = [c for c in clues if c.type not in NUMBERS]
        kin = [c for c in kin if root_letter(c.name.mark).lower() == letter.lower()]
        is_same_letter = any(root_letter(c.name.mark) == letter for c in kin)
        is_averaged = any(use.is_averaged and use.name is name for use in self.symbols.uses)
        if name.mark == r"\omega" and self.declarations.has_chance:
            return "may be an outcome"
        if is_averaged and (letter in "UVWXYZ" or is_same_letter):
            return "may be random"
        if name.below and any(isinstance(values_of(c.type), Array) for c in kin):
            return "may be an entry"
        if name.below and self.declarations.has_arrays and self._is_defined(name.mark):
            return "may be an entry"
        if has_a_hypothesis and (
            name.spelling in self.scope.declared.bounded or name.below or not BOLD.search(name.mark)
        ):
            return ""
        if self._is_a_measure_of_others(name):
            return "may be said of the other names"
        if BOLD.search(name.mark) or name.mark.startswith(r"\mathit") or letter.isdigit():
            return "may be no number"
        if self._may_not_commute(name):
            return "may be a function or a matrix"
        is_decorated = letter != name.mark or bool(name.above)
        is_of_a_sequence = f"{symbol_label(letter)}_" in self.symbols.sequences
        if is_same_letter or (is_decorated and is_of_a_sequence and not name.below):
            return "may be made of the names with its letter"
        return "may be a basis vector" if name.mark == "e" and self.declarations.has_arrays else ""

    def _is_a_measure_of_others(self, name: Node) -> bool:
        """As are the E of E X, the σ_X of a random X and the λ_min of a matrix."""
        own = self.declarations
        others = {clue.name.mark for clue in own.clues if clue.type not in NUMBERS}
        is_a_moment = own.has_chance and name.latex in ("E", "D", "P", "V")
        has_a_matrix = bool(own.matrices) or any(dimensions_in(c.type)[1:] for c in own.clues)
        is_spectral = has_a_matrix and name.mark in (r"\lambda", r"\sigma") and bool(name.below)
        return is_a_moment or is_spectral or written(name.below) in others

    def _may_not_commute(self, name: Node) -> bool:
        """As in f * g, X'y and a a^†."""
        parts = self.symbols.nodes()
        for product in (part for part in parts if part.op is Op.MUL and name in part.args):
            others = [x for x in product.args if x is not name and x.shape is Shape.NAME]
            is_first = name is not product.args[-1] and bool(others)
            has_kin = any(x.family == name.family and not x.above for x in others)
            mark = written(name.above)
            if name.mark in FUNCTIONS and "*" in product.signs:
                return True
            if (is_first and mark in ("'", r"\dagger")) or (has_kin and mark in _ADJOINTS):
                return name.mark not in (*FUNCTIONS, "g", "h")
        return False

    def is_random(self, name: Node) -> bool:
        return False

    def is_identity(self, name: Node) -> bool:
        is_own = name.spelling in self.scope.declared.reals
        return self.declarations.has_arrays and looks_like_identity(name) and not is_own

    def has_spoken_of(self, topic: Topic) -> bool:
        return False

    def is_plainly(self, name: Node, *, an_array: bool) -> bool:
        return True

    def forms_of_gradient(self, function: Node) -> Forms:
        return [Guise.COLUMN]

    def may_be_a_function(self, name: Node) -> bool:
        return False

    def is_a_process(self, name: Node) -> bool:
        return False

    def is_repurposed(self, bracket: str) -> bool:
        return False

    def is_steady(self, name: Node, under: Sequence[tuple[Node, Shape]]) -> bool:
        return True

    def may_move(self, name: Node) -> bool:
        return False

    def may_follow(self, name: Node, variable: str) -> bool:
        return False

    def may_be_an_array(self, part: Node) -> bool:
        return True

    def may_be_complex(self, part: Node) -> bool:
        return False

    def may_be_infinite(self, part: Node) -> bool:
        return False

    def could_be_declared(self, name: Node, word: str) -> bool:
        return False

    def has_entries(self, name: Node) -> bool:
        return True

    def is_a_weight(self, name: Node) -> bool:
        return False

    def is_coordinates(self, name: Node) -> bool:
        return True
