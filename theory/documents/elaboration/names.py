"""Elaborating names: variables, symbols, terms of sequences, entries, calls and defined names."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from numerics.terms import definitions as notions
from numerics.terms.sorts import NUMBERS, Array, Fn, Sort, Type
from numerics.terms.tree import ZERO, Op, Term, all_of, call, dimension, ge, le, name, subterms
from theory.documents.elaboration.arrays import fitted, is_array
from theory.documents.elaboration.context import Elaborator
from theory.documents.elaboration.declarations import is_function, values_of
from theory.documents.elaboration.errors import Declined, Foreign, Misfit
from theory.documents.elaboration.inference import Guise
from theory.documents.elaboration.labels import Grant, label_of
from theory.documents.elaboration.letters import stays_put
from theory.documents.elaboration.symbols import index_scripts, stem_of
from theory.documents.elaboration.unfolding import unfolded
from theory.documents.elaboration.unknowns import as_spelt, unknown
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.labels import symbol_label
from theory.documents.syntax.natures import Topic
from theory.documents.syntax.syntax import (
    ANY_LETTER,
    Node,
    Shape,
    is_capital,
    letters_in,
    root_letter,
)
from theory.documents.syntax.tokens import written

_ZEROS = (r"\mathbf{0}", r"\boldsymbol{0}", r"\vec{0}")
_A_MULTIPLE = re.compile(r"\d[a-z]$")  # δ_{2n} has one index
_CONTINUOUS = (Shape.DERIVATIVE, Shape.GRADIENT, Shape.INTEGRAL, Shape.LIMIT, Shape.EVALUATION)
_NO_INDICES = frozenset({*"fgxyzwXYZ", *words.GREEK} - {r"\tau"})


def may_count(letter: Node) -> bool:
    return root_letter(letter.mark) not in _NO_INDICES


def declared(context: Elaborator, node: Node) -> Type | None:
    is_a_sequence = stem_of(node) in context.symbols.sequences
    return context.declarations.of(node, is_a_sequence=is_a_sequence)


def named(context: Elaborator, node: Node) -> Term:
    if node.spelling in context.bound:
        return context.bound[node.spelling]
    if (value := unfolded(context, node, ())) is not None:
        return value
    own = declared(context, node)
    if own is None and node.spelling in _ZEROS:
        return ZERO
    if own is None and (delta := _kronecker(context, node)) is not None:
        return delta
    if own is None and context.custom.is_identity(node):
        return _identity(context, node)
    if (whole := _whole(context, node, own)) is not None:
        return entry_of(context, whole, node)
    if own is not None and is_function(own):
        raise Declined(node, f"the function {node.latex} has no argument")
    value = _symbol(context, node, own, ())
    if context.outcome in value.names and _is_held_still(context, node):
        return _known_value(context, node, value)
    if value.sort is Sort.TRUTH:
        raise Misfit(node, f"{node.latex} is an event, where a quantity is needed")
    return value


def _is_held_still(context: Elaborator, node: Node) -> bool:
    measures, is_free = context.custom.measures, node.letters.isdisjoint(context.bound)
    return measures is not None and is_free and label_of(node) in measures.known


def _known_value(context: Elaborator, node: Node, term: Term) -> Term:
    """The one value that a random term has, under the condition of the step's means."""
    label = context.record.label(label_of(node), ("known", term.sort))
    value = name(label, term.sort)
    context.record.notation.setdefault(label, node.latex)
    context.record.symbols.setdefault(value, node)
    if term.args[0] in context.record.untyped:
        context.record.untyped.setdefault(value, node)
    context.record.untied[label] = None
    context.record.assumed.append(Grant(label_of(node), "known quantity"))
    return value


def _kronecker(context: Elaborator, node: Node) -> Term | None:
    has_spoken_of = context.custom.has_spoken_of
    if node.mark != r"\delta" or not has_spoken_of(Topic.KRONECKER):
        return None
    is_a_delta = not (has_spoken_of(Topic.OTHER_DELTAS) or _A_MULTIPLE.match(written(node.below)))
    parts = context.symbols.indices(node, are_two=True) if is_a_delta and not node.above else None
    if parts is None or len(parts) != 2:
        return None
    context.record.untied[label_of(node)] = None
    context.record.assumed.append(Grant("delta", "the Kronecker delta"))
    return notions.indicator(call(Op.EQ, *map(context.number, parts)))


def _identity(context: Elaborator, node: Node) -> Term:
    sizes = {symbol_label(token.text) for token in node.below if token.text != r"\times"}
    size = next(iter(sizes), None)
    is_counted = not context.custom.is_complete and written(node.below) in context.custom.integers
    is_known = is_counted or size in context.declarations.dimensions
    if size is None or not (is_known or size.isdigit()):
        if size is not None and context.custom.is_complete:
            raise Declined(node, f"{size} is not a dimension")
        open_ = context.typing.dimension(node)
        return notions.identity(Array(open_, open_))
    known = int(size) if size.isdigit() else size
    return notions.identity(Array(known, known))


def _whole(context: Elaborator, node: Node, own: Type | None) -> Term | None:
    """The array of which the name is an entry."""
    if not (node.below and index_scripts(node)[0]) or (own is not None and own not in NUMBERS):
        return None
    plain = _without_its_index(context, node)
    if plain.spelling in context.bound:
        if not is_array(whole := context.bound[plain.spelling]):
            return None
    else:
        kind = declared(context, plain)
        if kind is None or is_function(kind) or not isinstance(values_of(kind), Array):
            return None
        whole = named(context, plain)
    if not context.custom.has_entries(plain) or _is_an_iterate(context, node):
        return None
    if texts(node.below) == ["0"]:
        raise Declined(node, f"{node.latex} may be an entry, or another name")
    return whole


def _without_its_index(context: Elaborator, node: Node) -> Node:
    """In a document, the entries of a bold vector are not bold."""
    plain = node.unsubscripted
    if context.custom.is_complete or declared(context, plain) is not None:
        return plain
    bold = (clue.name for clue in context.declarations.clues if not clue.name.below)
    marks = {rf"\{font}{{{node.mark}}}" for font in ("mathbf", "boldsymbol", "vec")}
    return next((x for x in bold if x.mark in marks and not (x.above or node.above)), plain)


def _is_an_iterate(context: Elaborator, node: Node) -> bool:
    """Beside a declared θ, a step's θ_t is another array, and θ_j is one if no entry fits."""
    if context.custom.is_complete:
        return False
    is_timed = not letters_in(node.below).isdisjoint("tT")
    forms = [Guise.COLUMN, Guise.NUMBER] if is_timed else [Guise.NUMBER, Guise.COLUMN]
    return context.typing.pick(("iterate", stem_of(node), is_timed), forms) is Guise.COLUMN


def entry(context: Elaborator, node: Node) -> Term:
    return entry_of(context, context.term(node.args[0]), node)


def entry_of(context: Elaborator, whole: Term, node: Node) -> Term:
    if not isinstance(whole.sort, Array):
        raise Declined(node, f"the subscript of {node.latex} is not read")
    sizes = whole.sort.dimensions
    parts = context.symbols.indices(replace(node, above=()), are_two=len(sizes) == 2) or []
    if len(parts) != len(sizes):
        raise Declined(node, f"{node.latex} is not read as an entry")
    indices = list(map(context.index, parts))
    for index, size in zip(indices, sizes, strict=True):
        if index.op is Op.NAME and context.is_closed(index) and index != dimension(size):
            context.record.granted[all_of(ge(index, 1), le(index, dimension(size)))] = None
    return call(Op.ENTRY, whole, *indices)


def _indices(context: Elaborator, node: Node) -> list[Term]:
    if not (count := context.symbols.sequences.get(stem_of(node), 0)):
        return []
    parts = context.symbols.indices(node, are_two=count == 2) or []
    is_perhaps_a_pair = count == 1 and _A_MULTIPLE.match(written(node.below))
    if len(parts) != count or (is_perhaps_a_pair and not context.custom.is_complete):
        raise Declined(node, f"the subscript of {node.latex} is not read as an index")
    indices = list(map(context.index, parts))
    for index in (index for index in indices if index.names and context.is_closed(index)):
        free = [x for x in subterms(index) if x.op is Op.NAME and x.sort is Sort.INTEGER]
        is_lowered = index.has(Op.NEG) and not context.is_assumed
        for term in [*free, index] if is_lowered else free:
            context.record.granted[ge(term, 0)] = None
    return indices


def _hidden_in(context: Elaborator, node: Node, shown: Sequence[Term]) -> list[str]:
    """The spellings of the bound variables that it may depend on, and does not show."""
    if not context.bound:
        return []
    is_indexed = stem_of(node) in context.symbols.sequences
    below, above = index_scripts(node) if is_indexed else ((), ())
    unread = [*(() if below else node.below), *(() if above else node.above)]
    if re.search(r"\\(Delta |text)", node.mark):
        unread += node.tokens[: 1 + node.mark.startswith(r"\Delta ")]
    letters = letters_in(unread)
    hidden = {x for x in context.bound if not letters.isdisjoint({root_letter(x), ANY_LETTER})}
    hidden |= {
        variable.spelling
        for variable, shape in context.varying
        if _may_follow(context, node, shown, variable, shape)
    }
    if hidden and context.custom.is_complete:
        raise Declined(node, f"{node.latex} may depend on {min(hidden)}")
    return sorted(hidden)


def _may_follow(
    context: Elaborator, node: Node, shown: Sequence[Term], variable: Node, shape: Shape
) -> bool:
    if node.spelling in context.symbols.limits.get(variable, ()):
        return False
    is_kin = variable.mark in letters_in(node.tokens[:1]) and node.mark != variable.mark
    is_namesake = shape in _CONTINUOUS and (node.mark == variable.mark or is_kin)
    is_shown = any(not context.bound[variable.spelling].names.isdisjoint(x.names) for x in shown)
    if shape not in _CONTINUOUS and _may_be_a_coordinate(context, node, variable):
        return True
    if is_namesake and (is_kin or context.custom.is_complete):
        return True
    if not is_namesake and (is_shown or _takes_as_an_argument(context, node, variable)):
        return False
    parts = (use.name for use in context.symbols.uses_in(node) if use.is_free)
    if is_kin or any(
        context.ties(stem_of(x), stem_of(variable), variable.spelling)
        for x in parts
        if x.spelling not in context.bound
    ):
        return True
    if shape not in _CONTINUOUS or (node in context.symbols.applied and not is_namesake):
        return False
    if is_namesake and not stays_put(node, variable, shape):
        return True
    is_steady = context.custom.is_steady(node, [(variable, shape)])
    if is_steady:
        context.grant(node, "constant")
    return not is_steady


def _takes_as_an_argument(context: Elaborator, head: Node, variable: Node) -> bool:
    """Beside f(x), that is how f depends on x, so f(c) does not."""
    own = [x.args for x in context.symbols.calls if x.args[0].spelling == head.spelling]
    count = next((len(args) for args in own if args[0] is head), 0)
    return any(len(args) == count == 2 and args[1].spelling == variable.spelling for args in own)


def _may_be_a_coordinate(context: Elaborator, node: Node, variable: Node) -> bool:
    """As x_1 is under a supremum over an x that is a vector, or that stands nowhere else."""
    is_indexed = node.mark == variable.mark and re.fullmatch("[1-9ij]", written(node.below))
    value = context.bound[variable.spelling]
    if not is_indexed or value.sort is Sort.INTEGER or context.custom.is_complete:
        return False
    bodies = (x.args[0] for x in context.symbols.nodes() if x.variable is variable)
    is_shown = any(x.spelling == variable.spelling for body in bodies for x in body.walk())
    return is_array(value) or not is_shown


def _symbol(context: Elaborator, node: Node, own: Type | None, arguments: Sequence[Term]) -> Term:
    indices, record = _indices(context, node), context.record
    hidden = _hidden_in(context, node, [*indices, *arguments])
    is_stated = own is not None
    if own is None:
        own = _inferred(context, node, arguments)
    elif own in NUMBERS and node.spelling in context.custom.integers and not indices:
        own = Sort.INTEGER
    takes = list(own.takes) if isinstance(own, Fn) else []
    is_drawn = Sort.OUTCOME not in takes and context.custom.is_random(node)
    if is_drawn:
        takes.append(Sort.OUTCOME)
    values = [*arguments, context.outcome] if Sort.OUTCOME in takes else arguments
    if len(values) != len(takes):
        raise Declined(node, f"{node.latex} has another number of arguments elsewhere")
    unshown = [context.bound[x] for x in hidden]
    points = [*indices, *unshown, *map(fitted, values, takes)]
    taken = (*(Sort.INTEGER for _ in indices), *(x.sort for x in unshown), *takes)
    sort = Fn(taken, values_of(own)) if taken else own
    label = context.symbols.label(node)
    symbol = name(record.label(label, (sort, *hidden)), sort)
    record.symbols.setdefault(symbol, node)
    if not is_stated and values_of(own) is not Sort.INTEGER:
        record.untyped.setdefault(symbol, node)
    if hidden or symbol.label != label:
        record.untied[symbol.label] = None
    if symbol.label not in record.notation:
        record.notation[symbol.label] = _without_indices(node) if indices else node.latex
    if hidden and not node.letters.isdisjoint(hidden):
        record.coined.append(symbol.label)
    if not arguments and (hidden or is_drawn or isinstance(values_of(own), Array)):
        record.doubted[node] = "constant" if hidden or is_drawn else "number"
    if context.is_averaged and Sort.OUTCOME not in takes and not is_stated:
        context.grant(node, "constant")
    elif context.is_averaged and Sort.OUTCOME not in takes and arguments:
        context.grant(node, "non-random function")
    may_give_a_matrix = is_capital(node.mark) or any(map(_is_a_matrix, arguments))
    if arguments and not is_stated and values_of(own) is Sort.REAL and may_give_a_matrix:
        context.grant(node, "real-valued function")
    if (
        own is Sort.REAL
        and not is_stated
        and node.spelling not in context.symbols.conventions.numbers
    ):
        context.grant(node, "number")
    return symbol(*points) if points else symbol


def _is_a_matrix(term: Term) -> bool:
    return isinstance(term.sort, Array) and term.sort.kind == "matrix"


def _without_indices(node: Node) -> str:
    below, above = index_scripts(node)
    return replace(
        node, below=() if below else node.below, above=() if above else node.above
    ).spelling


def _inferred(context: Elaborator, node: Node, arguments: Sequence[Term]) -> Type:
    key = context.symbols.key(node)
    if node.spelling in context.custom.integers and not arguments:
        return Sort.INTEGER
    is_square = stem_of(node) in context.declarations.matrices and not arguments
    forms = [Guise.SQUARE] if is_square else context.custom.forms(node, is_applied=bool(arguments))
    whole = context.declarations.of(node.unsubscripted) if node.below else None
    if isinstance(whole, Array) and not arguments:
        if _is_an_iterate(context, node):
            forms = [Guise.COLUMN if whole.is_column else Guise.MATRIX]
    kin = stem_of(node), node.script_letters, bool(arguments), *forms
    gives = context.typing.type_of((key, bool(arguments)), forms, kin)
    if not arguments:
        return gives
    sorts = tuple(Sort.REAL if x.sort in NUMBERS else x.sort for x in arguments)
    return Fn(context.record.domains.setdefault((key, len(sorts)), sorts), gives)


def of_a_name(
    context: Elaborator, head: Node, template: str, arguments: Sequence[Term], gives: Type
) -> Term:
    """Something that goes with a name, such as its gradient, and of which no more is known."""
    if head.shape is not Shape.NAME or head.spelling in context.bound:
        raise Declined(head, f"{head.latex} is not read here")
    indices = _indices(context, head)
    hidden = _hidden_in(context, head, indices)
    values = [*indices, *(context.bound[x] for x in hidden), *arguments]
    if context.custom.is_random(head):
        values.append(context.outcome)
    text = template.format(context.symbols.label(head))
    return unknown(context, head, text, values, gives, tuple(hidden))


def event_named(context: Elaborator, node: Node, own: Type) -> Term:
    return _symbol(context, node, own, ())


def called(context: Elaborator, node: Node) -> Term:
    head, *arguments = node.args
    if node.mark != "(" and declared(context, head) is None:
        if context.custom.is_complete:
            raise Declined(node, f"{node.latex} is not read")
        calls = (x for x in context.symbols.nodes() if x.shape is Shape.CALL)
        is_mixed = any(x.family == node.family and x.mark != node.mark for x in calls)
        if is_mixed or _is_defined(context, head):
            raise Declined(node, f"{node.latex} may be an entry, or a transform")
    consulted, start = context.typing.consulted, len(context.typing.consulted)
    values = [_argument(context, head, arg) for arg in arguments]
    first_call = context.symbols.key(head), len(values)
    consulted += context.record.arguments.setdefault(first_call, consulted[start:])
    end, value = len(consulted), applied(context, head, values)
    if value.op is Op.APPLY and "'" not in texts(head.above) and not _is_defined(context, head):
        del consulted[start:end]  # what it gives does not depend on what it takes
    return value


def _is_defined(context: Elaborator, head: Node) -> bool:
    return any(definition.head.mark == head.mark for definition in context.definitions)


def _argument(context: Elaborator, head: Node, node: Node) -> Term:
    """All that an unknown function needs of an argument is to tell it from others."""
    if context.custom.is_complete or _is_defined(context, head) or declared(context, head):
        if node.shape is Shape.OPAQUE and not node.mark:
            raise Declined(node, f"{node.latex} may be several arguments")
        return context.term(node)
    with suppress(Foreign):
        is_a_set = node.shape is Shape.NAME and node.mark.startswith(r"\mathcal") and not node.below
        if not (is_a_set or node.shape is Shape.INFINITY):
            return context.term(node)
    return as_spelt(context, node, Sort.REAL)


def applied(context: Elaborator, head: Node, arguments: Sequence[Term]) -> Term:
    if head.shape is not Shape.NAME or head.spelling in context.bound:
        raise Declined(head, f"{head.latex} is not read as a function")
    if (value := unfolded(context, head, arguments)) is not None:
        return value
    own = declared(context, head)
    if own is None and set(written(head.above)) == {"'"} and len(arguments) == 1:
        plain = replace(head, above=head.above[1:])
        if _is_known_function(context, replace(head, above=())):
            if arguments[0].sort not in NUMBERS:
                raise Declined(head, "a prime is read only on a function of a number")
            moved = replace(context, is_moved=True)
            body = notions.bound(Sort.REAL, lambda u: applied(moved, plain, [u]), "u")
            return call(Op.DIFF, body, arguments[0])
    is_gamma = head.spelling == r"\Gamma" and [x.sort in NUMBERS for x in arguments] == [True]
    if own is None and is_gamma and not _is_defined(context, head):
        if not context.custom.is_complete:
            context.record.untied["Gamma"] = None
            context.record.assumed.append(Grant("Gamma", "the gamma function"))
        return call(Op.GAMMA, *arguments)
    if own is not None and not is_function(own):
        raise Misfit(head, f"{head.latex} is not a function")
    if stem_of(head) in context.declarations.partial:
        _check_domain(context, head, arguments)
    return _symbol(context, head, own, arguments)


def _check_domain(context: Elaborator, head: Node, arguments: Sequence[Term]) -> None:
    """Outside its domain it is given any values, so a hypothesis must say nothing of those."""
    context.record.untied[label_of(head)] = None
    names = {x for argument in arguments for x in argument.names}
    if not names.isdisjoint(context.record.unranged):
        raise Declined(head, f"this may speak of {head.latex} outside its domain")


def _is_known_function(context: Elaborator, head: Node) -> bool:
    own = declared(context, head)
    usable = (d for d, body in context.definitions.items() if d.declared or body is not None)
    is_defined = any(d.covers(head, 1, ()) for d in usable)
    is_described = context.custom.is_complete and label_of(head) in map(
        label_of, (use.name for use in context.symbols.uses if use.is_applied)
    )
    return is_defined or (is_described if own is None else is_function(own))


def as_function(context: Elaborator, head: Node, takes: Type | None = None) -> Term:
    """Of one argument: its name if it has one, or else its body."""
    own = declared(context, head)
    known = (
        own.takes
        if isinstance(own, Fn)
        else context.record.domains.get((context.symbols.key(head), 1))
    )
    if takes is None and (not known or not is_function(Fn(known, Sort.REAL))):
        raise Declined(head, f"the domain of {head.latex} is not known")
    if stem_of(head) in context.declarations.partial:
        raise Declined(head, f"a property of {head.latex} is read only on a whole space")
    domain = known[0] if known else takes or Sort.REAL
    body = notions.bound(domain, lambda u: applied(context, head, [u]), "u")
    inside = body.args[0]
    is_name = inside.op is Op.APPLY and [arg.op for arg in inside.args[1:]] == [Op.BOUND]
    return inside.args[0] if is_name else body
