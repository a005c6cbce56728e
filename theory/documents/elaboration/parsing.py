"""The conventions under which a draft is parsed, given what its hypotheses declare."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from numerics.terms.sorts import Array
from theory.documents.elaboration.declarations import (
    Clue,
    Declarations,
    asserted,
    is_function,
    matrices_in,
    values_of,
)
from theory.documents.elaboration.parser import TypedParser
from theory.documents.elaboration.properties import PROPERTIES
from theory.documents.elaboration.statements import Statements
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.conventions import CONSTANTS, Conventions
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.survey import standing
from theory.documents.syntax.syntax import Node, Shape
from theory.documents.syntax.tokens import Token, Unreadable

_FUNCTIONS = (*"fghFGH", r"\phi", r"\varphi", r"\psi", r"\ell")


@dataclass(frozen=True)
class _Names(Collection[str]):
    """Some spellings, and those of some letters with any subscript."""

    spellings: frozenset[str]
    subscripted: frozenset[str]

    def __contains__(self, spelling: object) -> bool:
        mark, _, script = str(spelling).partition("_{")
        has_only_a_subscript = bool(script) and "}^{" not in script
        return spelling in self.spellings or (has_only_a_subscript and mark in self.subscripted)

    def __iter__(self) -> Iterator[str]:
        return iter(self.spellings)

    def __len__(self) -> int:
        return len(self.spellings)


@lru_cache(maxsize=1 << 8)
def surveyed(formula: tuple[Token, ...], anchor: Token) -> Node:
    """Read with every doubtful bracket as an argument, which is enough to find what it declares."""
    try:
        return Statements(anchor, Conventions(surveying=True, parser=TypedParser)).statement(
            formula
        )
    except Unreadable:
        return Node(Shape.OPAQUE, formula)


def conventions_of(draft: Draft) -> Conventions:
    usual, scope = draft.conventions(), draft.scope
    formulas = (*scope.given, *scope.supposed, *draft.conditions, draft.show)
    parsed = [surveyed(tuple(f), draft.sign) for f in formulas]
    facts = [pair for node in parsed[:-1] for pair in asserted(node)]
    clues = Declarations(parsed[:-1]).clues
    functions = {clue.name.spelling for clue in clues if is_function(clue.type)}
    functions |= {clue.name.mark for clue in clues if is_function(clue.type) and clue.name.below}
    functions |= {x.mark for fact, _ in facts for x in _described_functions(fact)}
    functions |= {
        x.args[0].spelling
        for fact, bound in facts
        for x in fact.walk()
        if x.shape is Shape.CALL and x.args[0].mark in _FUNCTIONS and x.args[1].latex in bound
    }
    values = [clue for clue in clues if not is_function(clue.type)]
    spellings = {clue.name.spelling for clue in values}
    marks = {c.name.mark for c in values if c.name.below or isinstance(values_of(c.type), Array)}
    general = [
        x
        for fact, bound in facts
        if bound
        for x in fact.walk()
        if x.shape is Shape.NAME and x.below and x.spelling in standing(fact)
    ]
    indexed = {x.mark for x in general} - functions
    has_arrays = any(isinstance(values_of(clue.type), Array) for clue in clues)
    has_arrays |= any(x.shape is Shape.DECLARATION and x.below for x in parsed[-1].walk())
    has_arrays |= any(matrices_in(fact) for fact, _ in facts)
    variables = {x.variable.spelling for node in parsed for x in node.walk() if x.variable}
    stands = {x for node in parsed for part in node.walk() for x in _standing_within(part)}
    settled = {**usual.settled, "transpose": "power"} if has_arrays else {**usual.settled}
    if scope.usage is None and _primes_only_arrays(parsed, values):
        settled.setdefault("prime", "transpose")
    return replace(
        usual,
        parser=TypedParser,
        functions={*usual.functions, *functions},
        numbers=_Names(
            frozenset({*usual.numbers, *spellings} - functions), frozenset(marks | indexed)
        ),
        reals=_Names(frozenset({*usual.reals, *spellings} - functions), frozenset(marks)),
        standing={*usual.standing, *stands} - functions,
        settled=settled,
        repurposed={
            **usual.repurposed,
            **dict.fromkeys({*CONSTANTS} & (spellings | variables), True),
        },
    )


def _primes_only_arrays(formulas: Sequence[Node], clues: Sequence[Clue]) -> bool:
    """Where hypotheses are complete, A' beside a declared A is no other name."""
    names = (x for formula in formulas for x in formula.walk() if x.shape is Shape.NAME)
    primed = {x.mark for x in names if texts(x.above) == ["'"]}
    arrays = {c.name.mark for c in clues if isinstance(values_of(c.type), Array)}
    has_a_group = any(")'" in formula.latex for formula in formulas) and bool(arrays)
    is_declared = any(clue.name.above for clue in clues)
    return (bool(primed) or has_a_group) and primed <= arrays and not is_declared


def _described_functions(fact: Node) -> list[Node]:
    own = PROPERTIES.get(fact.mark, []) if fact.shape is Shape.PROPERTY else []
    is_of_functions = bool(own) and all(one.subject == "function" for one in own)
    return list(fact.args[: len(fact.args) - fact.mark.count("#")]) if is_of_functions else []


def _standing_within(node: Node) -> Iterator[str]:
    if node.shape in (Shape.BINDER, Shape.MOMENT, Shape.DOTS, Shape.CASES):
        yield from standing(node)
