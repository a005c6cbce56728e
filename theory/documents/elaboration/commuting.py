"""Where it matters whether f(A) is a number or a matrix, if nothing says which."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations

from numerics.terms.operators import ORDERS
from numerics.terms.tree import Op
from theory.documents.elaboration import letters
from theory.documents.syntax.syntax import Node, Shape, is_capital, root_letter

_KEEP_A_SHAPE = (Op.ADD, Op.NEG, Op.MUL)
_OFTEN_NUMBERS = letters.BOUNDS | letters.VARIABLES
_OF_MATRICES = (Op.POW, Op.EXP, Op.SQRT, Op.LOG)


class Commuting:
    """The roots are those of a step and of its facts."""

    def __init__(
        self,
        roots: Sequence[Node],
        is_a_matrix: Callable[[Node], bool],
        gives_numbers: Callable[[Node], bool],
        keeps_a_shape: Callable[[Node], bool],
    ) -> None:
        self._nodes = [node for root in roots for node in root.walk()]
        self._is_a_matrix, self._gives_numbers = is_a_matrix, gives_numbers
        self._keeps_a_shape = keeps_a_shape
        self._values: dict[str, list[Node]] = {}  # the calls that each name is made of
        for left, right in (x.args[:2] for x in roots[1:] if x.op is Op.EQ):
            if left.shape is Shape.NAME:
                self._values[left.latex] = [x for x in self._atoms(right) if x.shape is Shape.CALL]

    def matters_for(self, function: Node) -> bool:
        """Whether a value of it stands on both sides of a matrix, or under a transpose."""
        family = f"{function.family}()"
        calls = [x for x in self._nodes if x.shape is Shape.CALL and x.family == family]
        if self._keeps_a_shape(function) and any(map(self._has_a_matrix, calls)):
            return True
        if not any(map(self._may_be_a_matrix, calls)) or self._is_shown_a_number(calls):
            return False
        values = {x.latex for x in calls if self._has_a_matrix(x)}
        pairs = {pair for node in self._nodes for pair in self._orders(node)}
        transposed = (x for x in self._nodes if x.shape is Shape.TRANSPOSE)
        is_transposed = any(x.latex in values for own in transposed for x in self._atoms(own))
        if values and is_transposed:
            return True
        bare = {x.latex for x in self._nodes if x.shape is Shape.NAME}
        mine = {x.latex for x in calls}
        swapped = ((a, b) for a, b in pairs if a != b and (b, a) in pairs)
        return any(a in values or (a in mine and b in bare) for a, b in swapped)

    def _has_a_matrix(self, call: Node) -> bool:
        names = (x for arg in call.args[1:] for own in self._atoms(arg) for x in own.walk())
        return any(self._is_a_matrix(x) for x in names if x.shape is Shape.NAME)

    def _may_be_a_matrix(self, node: Node) -> bool:
        if node.shape is Shape.CALL:
            head, *arguments = node.args
            is_a_number = letters.measures_a_matrix(head) or self._gives_numbers(head)
            return not is_a_number and any(any(self._atoms(arg)) for arg in arguments)
        is_large = is_capital(node.mark) and root_letter(node.mark) not in _OFTEN_NUMBERS
        return is_large or self._is_a_matrix(node)

    def _atoms(self, node: Node) -> Iterator[Node]:
        """The names and calls that may make a matrix of it."""
        if node.shape in (Shape.NAME, Shape.CALL):
            yield from self._values.get(node.latex, ())
            yield from [node] if self._may_be_a_matrix(node) else ()
        elif node.shape in (Shape.GROUP, Shape.TRANSPOSE) or node.op in (
            *_KEEP_A_SHAPE,
            *_OF_MATRICES,
        ):
            yield from (x for arg in node.args for x in self._atoms(arg))
        elif node.op is Op.DIV:
            yield from self._atoms(node.args[0])

    def _orders(self, node: Node) -> Iterator[tuple[str, str]]:
        """Its factors, the left first. A power of a sum or a product has them in every order."""
        if node.op is Op.MUL:
            for left, right in combinations(node.args, 2):
                yield from (
                    (x.latex, y.latex) for x in self._atoms(left) for y in self._atoms(right)
                )
        elif node.op in _OF_MATRICES:
            yield from permutations({x.latex for x in self._atoms(node)}, 2)

    def _is_shown_a_number(self, calls: Sequence[Node]) -> bool:
        """As a divisor is, and a side of an inequality."""
        places = (
            arg
            for node in self._nodes
            for arg in (node.args if node.op in ORDERS else node.args[1:] * (node.op is Op.DIV))
        )
        return any(x in calls for place in places for x in self._summands(place))

    def _summands(self, node: Node) -> Iterator[Node]:
        """With their factors, unless a vector among them may make a number of a matrix."""
        yield node
        is_open = node.shape is Shape.GROUP or node.op in (*_KEEP_A_SHAPE, Op.POW, Op.DIV)
        if is_open and all(arg.shape is not Shape.TRANSPOSE for arg in node.args):
            yield from (x for arg in node.args for x in self._summands(arg))
