"""Numbers as TeX reads them, and its registers. `None` is a value that is not known."""

import re
from fractions import Fraction
from operator import add, mul

from theory.documents.source.machine import Machine, Primitive
from theory.documents.source.meanings import RELAX, TexRegister
from theory.documents.source.reader import characters
from theory.documents.syntax.tokens import Kind, Token

_LARGEST = 2**31 - 1
_POINTS = {"pt": Fraction(1), "pc": Fraction(12), "in": Fraction("72.27")}
_POINTS |= {"cm": _POINTS["in"] / Fraction("2.54"), "mm": _POINTS["in"] / Fraction("25.4")}


def _run_of(machine: Machine, caller: Token, allowed: str) -> str:
    """With the one space that may end it."""
    text = ""
    while machine.reader.ahead(spaces=True) and len(text) < 20:
        token = machine.next_unexpandable(caller, spaces=True)
        if token.kind is Kind.COMMAND or token.text not in allowed:
            machine.reader.push([] if token.kind is Kind.SPACE else [token])
            break
        text += token.text
    return text


def _signed(machine: Machine, caller: Token) -> tuple[int, Token]:
    sign = 1
    while (token := machine.next_unexpandable(caller)).text in ("+", "-"):
        sign *= int(token.text + "1")
    return sign, token


def number(machine: Machine, caller: Token) -> int | None:
    doubts = machine.doubts_met
    sign, token = _signed(machine, caller)
    value = _unsigned(machine, token, caller)
    if value is None or abs(value) > _LARGEST or machine.doubts_met > doubts:
        return None
    return sign * value


def _unsigned(machine: Machine, token: Token, caller: Token) -> int | None:
    if token.text in tuple("0123456789"):
        return int(token.text + _run_of(machine, caller, "0123456789"))
    if token.text == "`":
        character = machine.reader.single(caller, spaces=True).text[-1]
        _run_of(machine, caller, "")
        return ord(character)
    if token.text == r"\numexpr":
        with machine.deeper(token):
            value = _sum(machine, caller)
        if (ahead := machine.reader.ahead()) and machine.meanings[ahead.text] == RELAX:
            machine.reader.single(caller)
        return value
    if token.kind is not Kind.COMMAND:
        machine.reader.push([token])
    meaning = machine.meanings[token.text]
    return meaning.value if isinstance(meaning, TexRegister) else None


def takes(machine: Machine, caller: Token, *texts: str) -> str:
    """The next token after expansion, if it is one of these."""
    if machine.reader.ahead() is None:
        return ""
    token = machine.next_unexpandable(caller)
    if token.text in texts:
        return token.text
    machine.reader.push([token])
    return ""


def _sum(machine: Machine, caller: Token) -> int | None:
    total = _product(machine, caller)
    while sign := takes(machine, caller, "+", "-"):
        term = _product(machine, caller)
        total = None if total is None or term is None else total + int(sign + "1") * term
    return total


def _product(machine: Machine, caller: Token) -> int | None:
    total = _factor(machine, caller)
    while sign := takes(machine, caller, "*", "/"):
        factor = _factor(machine, caller)
        if total is None or factor is None or abs(total) > _LARGEST or (sign, factor) == ("/", 0):
            total = None
        elif sign == "*":
            total *= factor
        else:
            quotient = Fraction(total, factor)
            total = int(quotient + Fraction(1 if quotient > 0 else -1, 2))
    return total


def _factor(machine: Machine, caller: Token) -> int | None:
    if not takes(machine, caller, "("):
        return number(machine, caller)
    with machine.deeper(caller):
        value = _sum(machine, caller)
    return value if takes(machine, caller, ")") else None


def length(machine: Machine, caller: Token) -> Fraction | None:
    """In points. Only one that is written out is known."""
    sign, token = _signed(machine, caller)
    if token.kind is Kind.COMMAND:
        _run_of(machine, caller, "0123456789")  # as in \wd0
        return None
    machine.reader.push([token])
    digits = _run_of(machine, caller, "0123456789.")
    unit = machine.next_unexpandable(caller)
    if unit.kind is Kind.LETTERS:
        points = _POINTS.get(unit.text + machine.reader.single(caller).text)
        if points and re.fullmatch(r"\d+\.?\d*|\.\d+", digits):
            return sign * points * Fraction(digits)
    elif unit.kind is not Kind.COMMAND:
        machine.reader.push([unit])
    return None


def _assign(machine: Machine, token: Token) -> None:
    takes(machine, token, "=")
    machine.define(token.text, TexRegister(number(machine, token)))


def _arithmetic(machine: Machine, token: Token) -> list[Token]:
    name = machine.next_unexpandable(token)
    if not isinstance(register := machine.meanings[name.text], TexRegister):
        return [token, name]
    if takes(machine, token, "b"):
        takes(machine, token, "y")
    operand, value = number(machine, token), None
    if operand is not None and register.value is not None and token.text != r"\divide":
        value = (add if token.text == r"\advance" else mul)(register.value, operand)
    machine.define(name.text, TexRegister(value if abs(value or 0) <= _LARGEST else None))
    return []


def _new_count(machine: Machine, token: Token) -> None:
    machine.meanings.set(machine.reader.name(token), TexRegister(0), is_global=True)


def _digits(machine: Machine, token: Token) -> None:
    if (value := number(machine, token)) is None:
        machine.doubts_met += 1
        machine.push(token, r"\lemmata@unknown")
    else:
        machine.push(token, characters(token, str(value)))


def _unknown(machine: Machine, token: Token) -> list[Token]:
    return (
        [token.spelt("the value of a counter is not known", Kind.FAULT)] if machine.is_math else []
    )


PRIMITIVES = {
    r"\lemmata@assign": Primitive(_assign),
    r"\lemmata@unknown": Primitive(_unknown),
    **dict.fromkeys((r"\advance", r"\multiply", r"\divide"), Primitive(_arithmetic)),
    r"\newcount": Primitive(_new_count),
    **dict.fromkeys((r"\number", r"\the"), Primitive(_digits, expands=True)),
}
