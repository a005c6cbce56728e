"""The commands of LaTeX's counters. One that only the author steps is also a register."""

import re

from theory.documents.source.machine import Machine, Primitive, each_of
from theory.documents.source.macros import Macro
from theory.documents.source.meanings import Native, TexRegister
from theory.documents.source.numbers import number
from theory.documents.source.reader import text_of
from theory.documents.syntax.tokens import Token


def _counter_name(machine: Machine, token: Token) -> str:
    return rf"\c@{text_of(machine.expanded(machine.reader.argument(token), token)).strip()}"


def _new_counter(machine: Machine, token: Token) -> None:
    name = _counter_name(machine, token)
    if (outer := machine.reader.optional(token)) is None:  # else another counter resets it
        machine.meanings.set(name, TexRegister(0), is_global=True)
        shown = Macro([token.spelt(r"\number"), token.spelt(name)])
        machine.meanings.set(name.replace("c@", "the", 1), shown, is_global=True)
    machine.numbering.declare(name.removeprefix(r"\c@"), text_of(outer or ()).strip())


def _tell_numbering(machine: Machine, token: Token) -> None:
    """A word, and the arguments of the command that it stands for."""
    numbering = machine.numbering
    word, counter, outer, *rest = (machine.reader.name(token) for _ in range(5))
    if "\\" in counter + outer:
        numbering.lose()
    elif word == "step":
        numbering.reset_under(counter)
    elif word == "theorem":
        numbering.new_theorem(counter, outer, *rest)
    elif word == "within":
        numbering.within(counter, outer, style=rest[0])
    elif word == "without":
        numbering.without(counter, outer, style=rest[0])


def _share_counter(machine: Machine, token: Token) -> None:
    """LaTeX steps it from here on."""
    name = _counter_name(machine, token)
    if name in machine.meanings.table:
        machine.meanings.set(name, Native(name), is_global=True)


def _set_counter(machine: Machine, token: Token) -> None:
    name, operand = _counter_name(machine, token), machine.reader.argument(token)
    is_added, value = token.text == r"\addtocounter", None
    if isinstance(register := machine.meanings[name], TexRegister):
        with machine.reading(operand) as reader:
            value = number(machine, token)
            value = None if reader.ahead() or machine.doubt else value
    elif re.fullmatch(r" *-?[0-9]{1,9} *", digits := text_of(operand)):
        value = int(digits)
    machine.numbering.change(name.removeprefix(r"\c@"), value, is_added=is_added)
    if isinstance(register, TexRegister):
        if is_added and value is not None:
            value = None if register.value is None else register.value + value
        machine.meanings.set(name, TexRegister(value), is_global=True)


PRIMITIVES = {
    r"\lemmata@numbering": Primitive(_tell_numbering),
    r"\lemmata@sharecounter": Primitive(_share_counter),
    r"\newcounter": Primitive(_new_counter),
    **each_of("setcounter addtocounter", Primitive(_set_counter)),
}
