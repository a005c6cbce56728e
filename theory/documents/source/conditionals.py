"""Conditionals. Where the branch cannot be known, all of them are run, in doubt."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from theory.documents.source.machine import Conditional, Machine, Primitive
from theory.documents.source.macros import NO_VALUE, Macro
from theory.documents.source.meanings import (
    RELAX,
    UNDEFINED,
    Meaning,
    Native,
    TexRegister,
    Uncertain,
)
from theory.documents.source.numbers import length, number, takes
from theory.documents.source.reader import text_of
from theory.documents.source.rewriting import BRANCH_ENDS, constructed_name
from theory.documents.source.styles import VOCABULARY
from theory.documents.syntax.tokens import BLANK, Kind, Token, Tokens

Test = Callable[[Machine, Token], bool | None]
_MOST_INTERRUPTIONS = 4
_DECLARERS = (r"\newif", r"\let", r"\def", r"\newcommand", r"\ifx", r"\ifdefined", "{")


def unknown_branch(token: Token) -> str:
    typed = token.source.text[token.start : token.end]
    return f"it cannot be told which branch TeX takes at {typed} ({token.place})"


def _conditional(test: Callable[[Machine, Token], int | None]) -> Primitive:
    """The test gives the number of \\or to pass, or a negative one for the \\else."""

    def obey(machine: Machine, token: Token) -> None:
        own, doubts = Conditional(token), machine.doubts_met
        machine.context.conditionals.append(own)
        branch = None
        try:
            branch = test(machine, token)
        finally:
            own.is_testing = False
            if branch is None or machine.doubts_met > doubts:
                _doubt(machine, own, unknown_branch(token))
            elif branch:
                _skip(machine, own, branch)

    return Primitive(obey, expands=True, is_conditional=True)


def _doubt(machine: Machine, conditional: Conditional, cause: str) -> None:
    conditional.doubt = cause
    machine.context.doubts.append(cause)
    machine.doubts_met += 1


def _skip(machine: Machine, own: Conditional, cases: int, *, to_the_end: bool = False) -> None:
    conditionals, pending = machine.context.conditionals, machine.reader.pending
    # A test may have left others open, whose ends come first.
    inner = next(i for i, other in enumerate(reversed(conditionals)) if other is own)
    depth, before = inner, ""
    for place in reversed(range(len(pending))):
        token = pending[place]
        if token.kind is Kind.COMMAND:
            meaning = machine.meanings[token.text]
            end = meaning.text if isinstance(meaning, Native) else ""
            if depth == 0 and end == r"\or" and cases > 0:
                cases -= 1
            stops = end == r"\else" or (end == r"\or" and cases == 0)
            if depth == 0 and (end == r"\fi" or (stops and not to_the_end)):
                del pending[place:]
                for _ in range(inner + (end == r"\fi")):
                    end_conditional(machine)
                return
            depth -= end == r"\fi"
            depth += machine.is_conditional(token) or _may_nest(machine, place, before)
        before = before if token.kind in BLANK else token.text
    machine.reader.searched += len(pending)
    _doubt(machine, own, rf"no \fi is found for the test at {own.opening.place}")


def _may_nest(machine: Machine, place: int, before: str) -> bool:
    """Whether it is a conditional of a package that is not read."""
    pending = machine.reader.pending
    name = pending[place].text
    if not name.startswith(r"\if") or name == r"\iff" or name in machine.meanings.table:
        return False
    following = next(
        (t.text for t in pending[max(place - 3, 0) : place][::-1] if t.text.strip()), ""
    )
    is_declared = before in _DECLARERS and (before != "{" or following == "}")
    return following != "{" and not is_declared and machine.is_defined(name) is not False


def end_conditional(machine: Machine) -> Conditional:
    conditional = machine.context.conditionals.pop()
    if conditional.doubt:
        machine.context.doubts.remove(conditional.doubt)
    return conditional


def _end_of_branch(machine: Machine, token: Token) -> None:
    conditionals = machine.context.conditionals
    if not conditionals:
        if token.text == r"\else":  # of a test that was not recognised
            conditionals.append(stray := Conditional(token, is_testing=False))
            _doubt(machine, stray, unknown_branch(token))
    elif (own := conditionals[-1]).is_testing:
        own.interruptions += 1
        if own.interruptions <= _MOST_INTERRUPTIONS:
            machine.push(token, r"\relax", [token])
        else:  # the test would go on asking for more
            machine.doubts_met += 1
    elif token.text == r"\fi":
        if end_conditional(machine).reaches_out:
            machine.push(own.opening, r"\lemmata@either")
    elif not own.doubt:
        _skip(machine, own, -1, to_the_end=True)


def _either(machine: Machine, token: Token) -> Iterator[Token]:
    return machine.run_arguments(token, unknown_branch(token))


def _two_way(test: Test) -> Primitive:
    def branch(machine: Machine, token: Token) -> int | None:
        if (truth := test(machine, token)) is None:
            return None
        return 0 if truth else -1

    return _conditional(branch)


def _unless(machine: Machine, token: Token) -> None:
    following = machine.reader.single(token)
    test = _test_of(machine.meanings[following.text])
    _two_way(lambda *_: _not(test(machine, following)) if test else None).obey(machine, token)


def _test_of(meaning: Meaning) -> Test | None:
    return _TESTS.get(meaning.text) if isinstance(meaning, Native) else None


def _not(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def _compared(
    read: Callable[[Machine, Token], int | Fraction | None], machine: Machine, token: Token
) -> bool | None:
    left = read(machine, token)
    if not (sign := takes(machine, token, "<", "=", ">")):
        return None
    if (right := read(machine, token)) is None or left is None:
        return None
    return {"<": left < right, "=": left == right, ">": left > right}[sign]


def _is_odd(machine: Machine, token: Token) -> bool | None:
    return None if (value := number(machine, token)) is None else value % 2 == 1


def _character(machine: Machine, caller: Token) -> str | None:
    """For \\if, to which all commands that do not expand are alike."""
    token = machine.next_unexpandable(caller, spaces=True)
    if token.kind is not Kind.COMMAND:
        return " " if token.kind in BLANK else token.text
    meaning = machine.meanings[token.text]
    if isinstance(meaning, Native) and meaning.kind is not Kind.COMMAND:
        return meaning.text
    is_plain = isinstance(meaning, Native) and meaning.text in VOCABULARY
    return "" if is_plain or isinstance(meaning, TexRegister) else None


def _same_character(machine: Machine, token: Token) -> bool | None:
    first, second = _character(machine, token), _character(machine, token)
    return None if first is None or second is None else first == second


def _same_category(machine: Machine, token: Token) -> bool | None:
    first, second = _character(machine, token), _character(machine, token)
    if first is None or second is None:
        return None
    first, second = ("a" if c.isalpha() else c if c in "{}$&#^_ " else "." for c in (first, second))
    return first == second


def _operand(machine: Machine, token: Token) -> tuple[Meaning, bool | None]:
    if token.kind is Kind.PARAGRAPH:
        return Native(r"\par"), True
    if token.kind is not Kind.COMMAND:
        return Native(" " if token.kind in BLANK else token.text, Kind.CHARACTER), True
    meaning = machine.meanings[token.text]
    if isinstance(meaning, Native) and meaning.kind is not Kind.COMMAND:
        return Native(meaning.text, Kind.CHARACTER), True
    if machine.stands_for_undefined(token.text):
        return UNDEFINED, False
    return meaning, machine.is_defined(token.text)


def _same_meaning(machine: Machine, caller: Token) -> bool | None:
    tokens = [machine.reader.single(caller, spaces=True) for _ in range(2)]
    if tokens[0].text == tokens[1].text:
        return True
    (first, has_first), (second, has_second) = (_operand(machine, token) for token in tokens)
    if has_first is False or has_second is False:
        return None if has_first is None or has_second is None else has_first == has_second
    if isinstance(first, Uncertain) or isinstance(second, Uncertain):
        return None
    if isinstance(first, Macro) and isinstance(second, Macro):
        return (first.signature, first.is_long) == (second.signature, second.is_long)
    if isinstance(first, Native) and first == second:
        return True
    is_fixed = [_is_fixed(first, has_first), _is_fixed(second, has_second)]
    is_character = any(isinstance(m, Native) and m.kind is Kind.CHARACTER for m in (first, second))
    return False if all(is_fixed) or is_character else None


def _is_fixed(meaning: Meaning, is_defined: bool | None) -> bool:
    """Whether it is known well enough to differ from another meaning."""
    if not isinstance(meaning, Native):
        return True
    return meaning.text in VOCABULARY or (is_defined is True and "@" not in meaning.text[2:])


def _has_name(machine: Machine, token: Token) -> bool | None:
    return machine.is_defined(constructed_name(machine, token))


def _is_undefined(machine: Machine, name: str) -> bool | None:
    """To LaTeX, for which \\relax is no meaning."""
    return machine.meanings[name] == RELAX or _not(machine.is_defined(name))


def _are_equal(first: Tokens, second: Tokens) -> bool | None:
    if text_of(first) == text_of(second):
        return True
    commands = (token.text for token in (*first, *second) if token.kind is Kind.COMMAND)
    return False if all(command in VOCABULARY for command in commands) else None


def _proposition(machine: Machine, caller: Token) -> bool | None:
    """Of \\ifthenelse, whose connectives are taken from the left."""
    truth = _atom(machine, caller)
    while (connective := machine.reader.peek().lower()) in (r"\and", r"\or"):
        machine.reader.single(caller)
        both, settling = (truth, _atom(machine, caller)), connective == r"\or"
        truth = settling if settling in both else None if None in both else not settling
    return truth


def _atom(machine: Machine, caller: Token) -> bool | None:
    reader = machine.reader
    token = reader.single(caller)
    with machine.deeper(token):
        if token.text in (r"\not", r"\NOT"):
            return _not(_atom(machine, caller))
        if token.text == r"\(":
            truth = _proposition(machine, caller)
            return truth if reader.takes(r"\)", caller) else None
        if token.text == r"\equal":
            first, second = (machine.expanded(reader.argument(token), token) for _ in range(2))
            return _are_equal(first, second)
        if token.text == r"\boolean":
            test = _test_of(machine.meanings[rf"\if{reader.name(token)}"])
            return test(machine, token) if test else None
        if token.text == r"\isundefined":
            return _not(machine.is_defined(reader.name(token)))
        if token.text == r"\isempty":
            return not reader.name(token)
        if token.text in (r"\isodd", r"\lengthtest"):
            with machine.reading(reader.argument(token)):
                return _TESTS[r"\ifodd" if token.text == r"\isodd" else r"\ifdim"](machine, token)
        if token.text == "{":
            with machine.reading(reader.until("}", token)):
                return _proposition(machine, caller)
        if machine.expand_once(token):
            return _atom(machine, caller)
    reader.push([token])
    return _compared(number, machine, caller)


def _holds(machine: Machine, token: Token) -> bool | None:
    with machine.reading(machine.reader.argument(token)) as reader:
        truth = _proposition(machine, token)
        return None if reader.ahead() else truth


def _is_next(machine: Machine, token: Token) -> None:
    reader = machine.reader
    wanted, yes, no = reader.name(token), reader.argument(token), reader.argument(token)
    ahead = reader.ahead()
    following = ahead.text[0] if ahead and ahead.kind is Kind.LETTERS else reader.peek()
    is_there = following == {r"\bgroup": "{"}.get(wanted, wanted)
    if is_there:
        reader.push([reader.single(token)])  # without the spaces before it
    machine.push(token, yes if is_there else no)


def _is_empty_macro(machine: Machine, token: Token) -> bool | None:
    meaning = machine.meanings[name := machine.reader.name(token)]
    if isinstance(meaning, Macro):
        return not meaning.parameters and not text_of(meaning.body)
    return False if machine.is_defined(name) is False or name in VOCABULARY else None


def _has_option(machine: Machine, token: Token) -> bool | None:
    file, wanted = machine.reader.name(token), machine.reader.name(token).split(",")
    if (options := machine.packages.loaded.get(file)) is None:
        return False if machine.is_defined(rf"\ver@{file}") is False else None
    return all(option.strip() in options for option in wanted)


def _raw(machine: Machine, token: Token) -> str:
    return text_of(machine.reader.argument(token))


_TESTS: dict[str, Test] = {
    r"\iftrue": lambda *_: True,
    r"\iffalse": lambda *_: False,
    r"\if": _same_character,
    r"\ifcat": _same_category,
    r"\ifx": _same_meaning,
    r"\ifnum": lambda machine, token: _compared(number, machine, token),
    r"\ifdim": lambda machine, token: _compared(length, machine, token),
    r"\ifodd": _is_odd,
    r"\ifmmode": lambda machine, _: machine.is_math,
    r"\ifvmode": lambda machine, _: False if machine.is_math else None,
    r"\ifhmode": lambda machine, _: False if machine.is_math else None,
    r"\ifdefined": lambda machine, token: _operand(machine, machine.reader.single(token))[1],
    r"\ifcsname": _has_name,
    **dict.fromkeys(
        (r"\lemmata@ifunknown", r"\ifinner", r"\ifvoid", r"\ifhbox", r"\ifvbox", r"\ifeof"),
        lambda *_: None,
    ),
    # The tests that LaTeX and its packages write with braces are defined by these.
    r"\lemmata@ifthen": _holds,
    r"\lemmata@ifundefined": lambda m, token: _is_undefined(m, constructed_name(m, token)),
    r"\lemmata@ifundef": lambda m, token: _is_undefined(m, m.reader.name(token)),
    r"\lemmata@ifsame": lambda m, token: _raw(m, token) == _raw(m, token),
    r"\lemmata@ifblank": lambda m, token: not m.reader.name(token),
    r"\lemmata@ifnovalue": lambda m, token: m.reader.name(token) == NO_VALUE,
    r"\lemmata@ifempty": _is_empty_macro,
    r"\lemmata@ifoption": _has_option,
}

PRIMITIVES = {
    **{name: _two_way(test) for name, test in _TESTS.items()},
    r"\ifcase": _conditional(number),
    r"\unless": Primitive(_unless, expands=True),
    **dict.fromkeys(BRANCH_ENDS, Primitive(_end_of_branch, expands=True)),
    r"\lemmata@either": Primitive(_either),
    r"\@ifnextchar": Primitive(_is_next),
}
