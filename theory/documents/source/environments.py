"""The commands that open and close groups, environments and formulas."""

import re
from collections.abc import Iterable, Iterator

from numerics.terms.errors import InputError
from theory.documents.source.displays import DISPLAY_COMMANDS, DISPLAY_ENDS
from theory.documents.source.groups import Group, GroupKind
from theory.documents.source.loading import begin_document, end_document
from theory.documents.source.machine import Machine, Primitive
from theory.documents.source.macros import Macro
from theory.documents.source.meanings import Meaning, Native, Uncertain
from theory.documents.source.packages import is_in_latex
from theory.documents.source.reader import items_of, text_of, unbraced
from theory.documents.source.styles import mentions_of
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.tokens import Kind, Token, Tokens, braced
from theory.documents.syntax.vocabulary import commands

DEEPEST_FORMULA = 60  # of one inside the text of another

# Which of its arguments in braces is text.
_BOXES = dict.fromkeys(words.TEXTS, 1)
_BOXES |= dict.fromkeys(commands("intertext shortintertext footnote tag fbox makebox framebox"), 1)
_BOXES |= dict.fromkeys(commands("vbox vtop textsl textmd"), 1)
_BOXES |= dict.fromkeys(commands("parbox scalebox colorbox rotatebox adjustbox"), 2)
_BOXES |= dict.fromkeys(commands("resizebox fcolorbox"), 3)
_TEXT_ENVIRONMENTS = ("minipage", "tabular", "tikzpicture", "varwidth")
_ARRAYS = (*words.ROW_ENVIRONMENTS, "array", "cases", *(f"{x}matrix" for x in ("", *"pbvBV")))
_WITH_COLUMNS = ("alignat", "xalignat", "xxalignat", "IEEEeqnarray")
_WITH_OPTIONS = ("IEEEeqnarray", "dmath", "dseries", "darray")
_ONLY_A_BRACE = r"(\\empheq(big)?[lr](brace|brack|paren|vert)|\\[,;! ]|\\q?quad|[{}\s~])*"


def _open_braces(machine: Machine, token: Token) -> list[Token]:
    outer = machine.groups.top
    group = machine.open(GroupKind.BRACES, token, token.spelt("}"))
    if outer.braces_to_text:
        outer.braces_to_text -= 1
        group.is_math = False
    group.doubt, outer.next_doubt = outer.next_doubt or group.doubt, ""
    group.is_superscript = outer.awaits_superscript or outer.is_superscript
    outer.awaits_superscript = False
    if (taker := outer.taker) and _may_keep_code(machine, taker.text):
        group.leak = f"{taker.text} at {taker.place} may define it, and is not followed"
    group.leak = group.leak or outer.leak
    return [token]


def _may_keep_code(machine: Machine, command: str) -> bool:
    """In a preamble, braces after a package's command are seldom a group."""
    if machine.packages.is_printing or machine.is_math:
        return False
    if machine.context.style is not None:
        return command.startswith((r"\DeclareOption", r"\define@", r"\DeclareVoidOption"))
    is_hook = command.startswith((r"\every", r"\At", r"\Before", r"\After"))
    return is_hook or not is_in_latex(command)


def _close_braces(machine: Machine, token: Token) -> Iterable[Token]:
    group = machine.groups.innermost(GroupKind.BRACES)
    return [token] if group is None else machine.groups.close(group, token, is_abrupt=True)


def _end_group(machine: Machine, token: Token) -> Iterable[Token]:
    top = machine.groups.top
    return machine.groups.close(top, token) if top.shape is GroupKind.PLAIN else ()


def _begin_group(machine: Machine, token: Token) -> None:
    machine.open(GroupKind.PLAIN, token)


def _left(machine: Machine, token: Token) -> list[Token]:
    if machine.is_math:
        machine.open(GroupKind.DELIMITED, token)
    return [token]


def _right(machine: Machine, token: Token) -> Iterator[Token]:
    if machine.groups.top.shape is GroupKind.DELIMITED:
        yield from machine.groups.close(machine.groups.top, token)
    yield token


def _end_of_cell(machine: Machine, token: Token) -> list[Token]:
    top = machine.groups.top
    family = top.name.removesuffix(" command").rstrip("*")
    has_rows = top.shape is GroupKind.DISPLAY and family not in ("", "equation", "displaymath")
    if has_rows or (family in (*_ARRAYS, "tabular") and not top.is_defined):
        machine.groups.renew()
    return [token]


def box(machine: Machine, token: Token) -> list[Token]:
    if machine.is_math and machine.reader.peek() in ("{", "[", "*"):
        machine.groups.top.braces_to_text = _BOXES.get(token.text, 2)
    return [token]


def _set_box(machine: Machine, token: Token) -> list[Token]:
    if not machine.is_math:
        machine.groups.top.next_doubt = f"the box that is set at {token.place} may not be printed"
    return [token]


def _open_formula(
    machine: Machine, shape: GroupKind, opening: Token, closing: Token, name: str = ""
) -> Iterator[Token]:
    groups = machine.groups
    if machine.context.style is not None:
        return
    is_wrapped = False
    while shape is GroupKind.DISPLAY and groups.formulas and machine.is_math:
        outer = groups.formulas[-1]
        if outer.shape is GroupKind.DISPLAY:
            is_wrapped = bool(name) and (machine.is_markdown or not outer.name)
            if is_wrapped or groups.top.shape is GroupKind.BRACES:
                break
        yield from _cut_short(machine, outer, opening)
    if len(groups.formulas) >= DEEPEST_FORMULA:
        cause = f"formulas nest more than {DEEPEST_FORMULA} deep, the limit"
        raise InputError(f"{opening.place}: {cause}")
    machine.open(shape, opening, closing, name=name).is_wrapped = is_wrapped
    yield opening


def _cut_short(machine: Machine, formula: Group, token: Token) -> Iterator[Token]:
    yield from machine.groups.close(formula, token, is_abrupt=True)
    if formula.shape is GroupKind.INLINE and (opening := formula.opening) and not machine.doubt:
        # With a stray dollar, the displays after it would be taken for prose.
        if "$$" in opening.source.text[max(opening.start - 1, 0) : opening.end + 1]:
            yield opening.spelt("the dollars of this paragraph do not pair", Kind.FAULT)


def _close_formula(machine: Machine, shape: GroupKind, token: Token) -> Iterable[Token]:
    group = machine.groups.innermost(shape)
    return () if group is None else machine.groups.close(group, token)


def _dollar(machine: Machine, token: Token) -> Iterable[Token]:
    groups, reader = machine.groups, machine.reader
    formula = groups.formulas[-1] if groups.formulas and machine.is_math else None
    if formula and formula.shape is GroupKind.INLINE and groups.top.shape is not GroupKind.BRACES:
        return groups.close(formula, token)
    following = reader.ahead(spaces=True)
    if following is None or following.text != "$":
        return _open_formula(machine, GroupKind.INLINE, token, token)
    reader.single(token)
    if formula is not None:
        return groups.close(formula, token)
    if groups.formulas and reader.peek() == "}":
        return ()  # an empty formula in a box
    return _bracket(machine, token)


def _bracket(machine: Machine, token: Token) -> Iterator[Token]:
    return _open_formula(machine, GroupKind.DISPLAY, token.spelt(r"\["), token.spelt(r"\]"))


def _parenthesis(machine: Machine, token: Token) -> Iterator[Token]:
    return _open_formula(machine, GroupKind.INLINE, token.spelt(r"\("), token.spelt(r"\)"))


def _ensure_math(machine: Machine, token: Token) -> list[Token]:
    if machine.is_math:
        return [token]
    machine.push(token, r"$\relax", machine.reader.argument(token), "$")
    return []


def _paragraph(machine: Machine, token: Token) -> Iterator[Token]:
    """A formula ends with its paragraph, which bounds the harm of one that is not closed."""
    groups = machine.groups
    while groups.formulas and machine.is_math and machine.project is not None:
        formula = groups.formulas[-1]
        if formula.shape is GroupKind.DISPLAY and (machine.is_markdown or formula.name):
            break
        yield from _cut_short(machine, formula, token)
    yield token if token.kind is Kind.PARAGRAPH else token.spelt("\n\n", Kind.PARAGRAPH)


def _display(machine: Machine, token: Token) -> Iterator[Token]:
    reader, name = machine.reader, token.text[1:]
    family, left = name.rstrip("*"), None
    machine.numbering.begin_display(name)
    if family in _WITH_OPTIONS and (family != "dmath" or _has_keys(machine)):
        reader.optional(token)
    if family == "empheq":
        left = _beside_the_rows(token, reader.optional(token) or [])
        name, _, _ = reader.name(token).partition("=")
    elif family in _WITH_COLUMNS:
        reader.argument(token)
    elif family.endswith("numcases"):
        left = reader.argument(token)
    name = _FAMILIES.get(name.rstrip("*"), name)
    opening, closing = token.spelt(name, Kind.BEGIN), token.spelt(name, Kind.END)
    if left is not None and text_of(left).strip():
        machine.push(token, left, r"\begin{cases}")
    yield from _open_formula(machine, GroupKind.DISPLAY, opening, closing, name)


# Those that arrange their rows as another does.
_FAMILIES = {"subeqnarray": "eqnarray", "darray": "eqnarray"}
_FAMILIES |= {"xalignat": "alignat", "xxalignat": "alignat"}


def _has_keys(machine: Machine) -> bool:
    return re.match(r"\s*\[\s*[a-z]{4}", text_of(machine.reader.pending[:-6:-1])) is not None


def _beside_the_rows(token: Token, options: Tokens) -> list[Token] | None:
    """What empheq sets to the left of the rows, unless it is only a bracket."""
    left = None
    for option in items_of(options):
        key, _, value = text_of(option).partition("=")
        if key.strip() in ("left", "right") and not re.fullmatch(_ONLY_A_BRACE, value):
            given = unbraced(option[[t.text for t in option].index("=") + 1 :])
            if key.strip() == "right" or r"\empheqlbrace" not in value:
                return [token.spelt("what empheq sets beside the rows is not read", Kind.FAULT)]
            left = [t for t in given if t.text != r"\empheqlbrace"]
    return left


def _end_display(machine: Machine, token: Token) -> Iterator[Token]:
    top = machine.groups.top
    if top.name == "cases" and ("numcases" in token.text or "empheq" in token.text):
        yield from machine.groups.close(top, token)
    yield from _close_formula(machine, GroupKind.DISPLAY, token)


def _named(machine: Machine, token: Token) -> tuple[str, Token]:
    """The environment's name, and the token stretched over it."""
    argument = machine.reader.argument(token)
    if any(t.kind is Kind.COMMAND for t in argument):
        argument = machine.expanded(argument, token)
    last = argument[-1] if argument else token
    is_typed = last.source is token.source and last.start > token.start
    return text_of(argument).strip(), token._replace(end=last.end + 1) if is_typed else token


def _begin(machine: Machine, token: Token) -> Iterator[Token]:
    name, token = _named(machine, token)
    if name == "document":
        yield from begin_document(machine, token)
        return
    command = token.spelt(f"\\{name}", Kind.COMMAND)
    meaning = _environment(machine, name)
    if isinstance(meaning, Native) and meaning.text in _FORMULAS:
        yield from machine.obey(command, meaning)
        return
    if name == "adjustbox" and machine.is_math and isinstance(meaning, Native):
        keys, body = machine.reader.argument(token), machine.reader.environment_body(name, token)
        machine.open(GroupKind.ENVIRONMENT, token, name=name)
        machine.push(token, [command], braced(token, keys), braced(token, body))
        return
    is_native = isinstance(meaning, Native) and meaning.text not in _HIDING
    is_fence = not isinstance(meaning, Native) and machine.has_display([command])
    is_shown = is_native or not (machine.is_math or is_fence)
    name_shown = meaning.text[1:] if machine.is_math and isinstance(meaning, Native) else name
    closing = [token.spelt(name_shown, Kind.END)] if is_shown else []
    group = machine.open(GroupKind.ENVIRONMENT, token, *closing, name=name)
    group.is_math &= name not in _TEXT_ENVIRONMENTS
    group.is_defined = not is_native
    if isinstance(meaning, Uncertain) and any(map(machine.reach.may_hide, meaning.options)):
        group.doubt = f"it is not known whether {name} is printed: {meaning.cause}"
    if is_native and _drops_its_box(machine, name):
        group.doubt = f"the box that {name} sets may not be printed"
    if is_shown:
        yield token.spelt(name_shown, Kind.BEGIN)
    if not is_native:
        yield from machine.obey(command, meaning)


_FORMULAS = DISPLAY_COMMANDS | {r"\math"}
_CLOSERS = commands("egroup endgroup par relax unskip ignorespacesafterend @esphack")
_HIDING = (r"\comment", r"\verbatim", r"\filecontents", r"\filecontents*")


def _drops_its_box(machine: Machine, name: str) -> bool:
    """A box that is not global is lost, unless the environment's end prints it."""
    opening, end = machine.meanings[f"\\{name}"], machine.meanings[rf"\end{name}"]
    if not (isinstance(opening, Macro) and isinstance(end, Macro)):
        return False
    used = mentions_of(opening).used
    return r"\setbox" in used and r"\global" not in used and mentions_of(end).used <= _CLOSERS


def _environment(machine: Machine, name: str) -> Meaning:
    """Its beginning is run only if its end will be."""
    meaning, end = machine.meaning_of(f"\\{name}"), machine.meanings[rf"\end{name}"]
    if isinstance(meaning, Macro) and meaning.style and isinstance(end, Macro):
        is_fence = machine.reach.has_display(mentions_of(meaning))
        if not is_fence and machine.meaning_of(rf"\end{name}") is not end:
            return Native(f"\\{name}")
    return meaning


def _end(machine: Machine, token: Token) -> Iterable[Token]:
    name, token = _named(machine, token)
    if name == "document":
        return end_document(machine, token)
    command = token.spelt(rf"\end{name}", Kind.COMMAND)
    group = machine.groups.innermost(GroupKind.ENVIRONMENT, name)
    if group is None:
        opening = machine.meaning_of(f"\\{name}")
        if isinstance(opening, Native) and opening.text in _FORMULAS:
            end = rf"\end{opening.text[1:]}"
            return machine.primitives[end].obey(machine, token.spelt(end)) or ()
        return [token.spelt(name, Kind.END)]
    if group.is_defined and command.text in machine.meanings.table:
        machine.push(token, [command], r"\lemmata@close", braced(token, [token.spelt(name)]))
        return ()
    return machine.groups.close(group, token)


def _close_environment(machine: Machine, token: Token) -> Iterable[Token]:
    group = machine.groups.innermost(GroupKind.ENVIRONMENT, machine.reader.name(token))
    return () if group is None else machine.groups.close(group, token)


def _array(machine: Machine, token: Token) -> list[Token]:
    """As a command, the way that one environment is defined by another."""
    name = token.text[1:]
    if machine.reader.peek() == "{" and name in _PLAIN_TEX:
        return [token]
    machine.open(GroupKind.ENVIRONMENT, token, token.spelt(name, Kind.END), name=f"{name} command")
    return [token.spelt(name, Kind.BEGIN)]


_PLAIN_TEX = ("cases", "matrix", "pmatrix")


def _end_array(machine: Machine, token: Token) -> Iterable[Token]:
    name = token.text.removeprefix(r"\end")
    group = machine.groups.innermost(GroupKind.ENVIRONMENT, f"{name} command")
    return [token] if group is None else machine.groups.close(group, token)


def _end_inline(machine: Machine, token: Token) -> Iterable[Token]:
    return _close_formula(machine, GroupKind.INLINE, token)


PRIMITIVES = {
    "{": Primitive(_open_braces),
    "}": Primitive(_close_braces),
    "$": Primitive(_dollar),
    r"\begingroup": Primitive(_begin_group),
    r"\endgroup": Primitive(_end_group),
    r"\left": Primitive(_left),
    r"\right": Primitive(_right),
    **dict.fromkeys(("&", "\\\\"), Primitive(_end_of_cell)),
    r"\par": Primitive(_paragraph),
    r"\begin": Primitive(_begin),
    r"\end": Primitive(_end),
    r"\lemmata@close": Primitive(_close_environment),
    **dict.fromkeys((r"\(", r"\math"), Primitive(_parenthesis)),
    **dict.fromkeys((r"\)", r"\endmath"), Primitive(_end_inline)),
    r"\ensuremath": Primitive(_ensure_math),
    r"\[": Primitive(_bracket),
    **dict.fromkeys(DISPLAY_COMMANDS, Primitive(_display)),
    **dict.fromkeys((*DISPLAY_ENDS, r"\]"), Primitive(_end_display)),
    **{f"\\{name}": Primitive(_array) for name in _ARRAYS},
    **{rf"\end{name}": Primitive(_end_array) for name in _ARRAYS},
    **dict.fromkeys(_BOXES, Primitive(box)),
    r"\setbox": Primitive(_set_box),
}
