"""The part of TeX that takes one token at a time, and expands it, obeys it or prints it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from numerics.terms.errors import InputError
from theory.documents.source.displays import DISPLAY_FENCES, SECTIONS
from theory.documents.source.files import Project
from theory.documents.source.groups import Group, GroupKind, Groups
from theory.documents.source.macros import Macro
from theory.documents.source.meanings import (
    RELAX,
    UNDEFINED,
    Meaning,
    Meanings,
    Native,
    TexRegister,
    Uncertain,
    either,
    options_of,
)
from theory.documents.source.numbering import Numbering
from theory.documents.source.packages import Packages
from theory.documents.source.reader import Reader, at
from theory.documents.source.styles import (
    FIXED,
    VOCABULARY,
    MacroReach,
    is_test,
    mentions_in,
    mentions_of,
)
from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.tokens import Kind, Source, Token, Tokens, Unreadable, braced

LONGEST_EXPANSION = 200_000  # tokens from one call
_LONGEST_IN_A_STYLE = 30_000  # where a loop that is not understood may never end
MOST_TOKENS = 4_000_000  # from macros and inputs, in all
_MOST_IN_A_STYLE = 500_000  # so that one cannot use up what the others need
_COST_OF_A_RUN = 60  # in tokens, so that a flood of short ones meets the limit as quickly
DEEPEST_EXPANSION = 60  # of one command inside the reading of another


@dataclass(frozen=True)
class Primitive:
    obey: Callable[[Machine, Token], Iterable[Token] | None]  # it gives what is printed
    expands: bool = False  # it only replaces tokens, also in a test or an \edef
    is_conditional: bool = False  # a \fi ends it


def each_of(names: str, primitive: Primitive) -> dict[str, Primitive]:
    return {f"\\{name}": primitive for name in names.split()}


@dataclass
class Conditional:
    opening: Token
    doubt: str = ""  # why its branch is not known
    is_testing: bool = True
    interruptions: int = 0  # of its test, by the end of a branch
    reaches_out: bool = False  # a branch would take what follows the \fi as arguments


@dataclass
class File:
    """One that is being read."""

    conditionals: int  # that were open before it
    outer_doubt: str
    is_cut_short: bool = False
    doubts: list[str] = field(default_factory=list)  # that last to its end


@dataclass
class Prefixes:
    is_global: bool = False
    is_long: bool = False
    is_robust: bool = False


@dataclass
class StyleFrame:
    """What a style file has for itself, so that a fault in it stays in it."""

    groups: Groups
    style: Source | None = None
    conditionals: list[Conditional] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    spent: int = 0  # tokens


class Overflow(Unreadable):
    """A limit cut an expansion short."""


class Machine:
    def __init__(
        self,
        primitives: Mapping[str, Primitive],
        built_in: dict[str, Meaning],
        project: Project | None,
    ) -> None:
        self.primitives, self.project = primitives, project
        self.is_markdown = project is not None and project.is_markdown
        self.built_in = {name: Native(name) for name in primitives} | built_in
        self.meanings = Meanings(built_in)
        self.reach = MacroReach(self.meanings, self.built_in)
        self.packages = Packages()
        self.numbering = Numbering(self.meanings, self._is_sure)
        self.context = StyleFrame(Groups(self.meanings, is_math=project is None))
        if project is None or self.is_markdown:
            self.groups.unscoped = (
                (*GroupKind,) if project else (GroupKind.INLINE, GroupKind.DISPLAY)
            )
        self.reader, self.prefixes = Reader(), Prefixes()
        self.files: list[File] = []
        self.lost_inputs: list[Token] = []
        self.through_input: Callable[[Source, Iterator[Token]], Iterator[Token]] = lambda _, run: (
            run
        )
        self.doubts_met = 0
        self.spent = self._spent_by_styles = 0  # tokens
        self._depth = 0

    @property
    def groups(self) -> Groups:
        return self.context.groups

    @property
    def is_math(self) -> bool:
        return self.context.groups.top.is_math

    @property
    def doubt(self) -> str:
        """Why it is not known whether TeX comes here, if it is not."""
        context = self.context
        return context.doubts[-1] if context.doubts else context.groups.top.doubt

    @property
    def is_at_rest(self) -> bool:
        """Outside every style, group and conditional."""
        context = self.context
        return context.style is None and len(self.groups.stack) == 1 and not context.conditionals

    def snapshot(self) -> object:
        """Of one at rest. It equals a later one only if the text between has left no trace."""
        parts = (self, self.context, self.groups, self.groups.top, self.meanings)
        return [
            {name: _copied(value) for name, value in vars(part).items() if name not in _TALLIES}
            for part in (*parts, self.packages, self.numbering, self.project)
        ]

    def _is_sure(self) -> bool:
        return not (self.doubt or self.groups.top.leak or self.lost_inputs)

    @contextmanager
    def doubting(self, cause: str) -> Iterator[None]:
        doubts = self.context.doubts if cause else []
        doubts.append(cause)
        try:
            yield
        finally:
            doubts.remove(cause)

    @contextmanager
    def apart(self, *, is_math: bool = False, style: Source | None = None) -> Iterator[None]:
        """The groups and conditionals that are open cannot be closed, nor others left open."""
        outer, doubts = self.context, [self.doubt] if style and self.doubt else []
        self.context = StyleFrame(Groups(self.meanings, is_math=is_math), style, doubts=doubts)
        try:
            yield
        finally:
            self.groups.abandon(keep=True)
            self.context = outer

    @contextmanager
    def deeper(self, caller: Token) -> Iterator[None]:
        if self._depth >= DEEPEST_EXPANSION:
            raise Overflow(caller, f"commands nest more than {DEEPEST_EXPANSION} deep, the limit")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    @contextmanager
    def reading(self, tokens: Tokens) -> Iterator[Reader]:
        outer, self.reader = self.reader, Reader(tokens)
        try:
            yield self.reader
        finally:
            outer.searched += self.reader.searched
            self.reader = outer

    def run(self, tokens: Tokens) -> Iterator[Token]:
        if tokens:
            self.spend(_COST_OF_A_RUN, tokens[0])
        with self.reading(tokens) as reader:
            pending, table, primitives = reader.pending, self.meanings.table, self.primitives
            while pending:
                token = pending.pop()
                text, kind = token.text, token.kind
                if kind is Kind.UNSEEN:
                    yield Token(text, Kind.SPACE, *token[2:5])
                elif kind is Kind.PARAGRAPH:
                    self.groups.top.taker = None
                    yield from primitives[r"\par"].obey(self, token) or ()
                elif kind not in _OBEYED:
                    yield token
                elif text in table or text in primitives or is_test(text):
                    if kind is Kind.COMMAND:
                        self.context.groups.top.taker = None
                    yield from self._obey_or_fault(token)
                else:
                    if kind is Kind.COMMAND:
                        self.context.groups.top.taker = token
                    yield token

    def _obey_or_fault(self, token: Token) -> Iterator[Token]:
        reader = self.reader
        if len(reader.pending) < reader.floor:
            reader.grown = 0
        try:
            yield from self.obey(token, self.meaning_of(token.text))
        except Unreadable as error:
            # In prose the arguments are still read, so most faults lose nothing.
            if self.is_math or isinstance(error, Overflow) or self.has_display([token]):
                typed = token.source.text[token.start : token.end]
                yield error.token.spelt(_OWN_NAME.sub(lambda _: typed, str(error)), Kind.FAULT)
        if reader.searched:
            self.spend(reader.searched, token)
            reader.searched = 0
        while reader.comments:
            yield reader.comments.pop(0)

    def obey(self, token: Token, meaning: Meaning) -> Iterable[Token]:
        if isinstance(meaning, Macro):
            self.call(meaning, token)
            return ()
        if isinstance(meaning, Uncertain):
            return self._uncertain(token, meaning)
        if isinstance(meaning, TexRegister):
            return self.primitives[r"\lemmata@assign"].obey(self, token) or ()
        if meaning.text != token.text:
            if meaning == UNDEFINED or (meaning == RELAX and token.text in words.KNOWN):
                raise Unreadable(token, f"the meaning of {token.text} has been taken away")
            token = token.spelt(meaning.text, meaning.kind)
        elif self.meanings[token.text] != meaning:
            self._pass_over(token)
        primitive = self._primitive(token.text)
        return [token] if primitive is None else primitive.obey(self, token) or ()

    def _primitive(self, name: str) -> Primitive | None:
        """A test of a package that is not read has branches in braces, or ends with \\fi."""
        if name not in self.primitives and is_test(name):
            has_fi = name.startswith(r"\if") and self.reader.peek() != "{"
            name = r"\lemmata@ifunknown" if has_fi else r"\lemmata@either"
        return self.primitives.get(name)

    def meaning_of(self, name: str) -> Meaning:
        """The one that is used. A macro that is not understood leaves LaTeX's own."""
        meaning = self.meanings[name]
        if name == r"\]" and name in self.meanings.table and self.meaning_of(r"\[") == _BRACKET:
            return Native(name)
        if not isinstance(meaning, Uncertain):
            return self._understood(name, meaning)
        options = [self._understood(name, option) for option in meaning.options]
        # Where it has no meaning, TeX would stop at its use.
        defined = [o for o in options if o != UNDEFINED and (o != Native(name) or self._has(name))]
        return either(meaning.cause, *(defined or options)) if options else meaning

    def _has(self, name: str) -> bool:
        return name in VOCABULARY or name in DISPLAY_FENCES or self.packages.defines(name) is True

    def _understood(self, name: str, meaning: Meaning) -> Meaning:
        if isinstance(meaning, Macro) and (meaning.style or name in _DRAWN):
            if meaning is not self.built_in.get(name):
                if not self.reach.is_understood(name, meaning):
                    return self.built_in.get(name) or Native(name)
        return meaning

    def _pass_over(self, token: Token) -> None:
        """What a macro that is not run would have set is no longer known."""
        macro = self.meanings[token.text]
        if not isinstance(macro, Macro) or self.is_math:
            return
        cause = f"{token.text} at {token.place} may change it, and is not followed"
        self._unsettle(token.text, macro, cause)

    def _unsettle(self, command: str, macro: Macro, cause: str) -> None:
        """A style's macro sets only its own names for good; others it borrows in a group."""
        self.numbering.passes_over(command, self.reach.names_in(macro))
        for name in self.reach.defined_by(macro):
            earlier = self.meanings[name]
            if earlier in _SWITCHES:
                self.meanings.set(name, either(cause, *_SWITCHES))
            elif isinstance(earlier, TexRegister):
                self.meanings.set(name, TexRegister(None))
            elif isinstance(earlier, Macro) and earlier.style is macro.style:
                if not self.reach.is_latex(name):
                    self.meanings.set(name, Uncertain(cause))

    def has_display(self, tokens: Tokens) -> bool:
        return self.reach.has_display(mentions_in(tokens))

    def _uncertain(self, token: Token, meaning: Uncertain) -> Iterator[Token]:
        cause = f"the meaning of {token.text} is not known: {meaning.cause}"
        self.doubts_met += 1
        if self.is_conditional(token):
            self.primitives[r"\lemmata@ifunknown"].obey(self, token)
            return
        shown = next((option for option in meaning.options if self._is_fence(option)), None)
        if self.is_math:
            yield token.spelt(cause, Kind.FAULT)
        if isinstance(shown, Macro):
            expansion = shown.expansion(token, self._arguments(shown, token))
            with self.doubting(cause), self.deeper(token):
                yield from self.run(expansion)
        elif shown is not None:
            with self.doubting(cause):
                yield from self.obey(token, shown)
        elif any(map(self.reach.may_hide, meaning.options)):
            yield from self.run_arguments(token, cause)
        elif not self.is_math:
            yield from self._in_prose(token, meaning, cause)

    def _in_prose(self, token: Token, meaning: Uncertain, cause: str) -> Iterator[Token]:
        """Each thing that it may be prints its arguments, but may also define or input."""
        for macro in (option for option in meaning.options if isinstance(option, Macro)):
            if self.context.style is None and not macro.parameters and not macro.prefix:
                with self.doubting(cause), self.deeper(token):
                    yield from self.run(macro.expansion(token, []))
            else:
                self._unsettle(token.text, macro, cause)
        if not meaning.options:
            self.numbering.passes_over(token.text, ())
        yield token

    def _is_fence(self, meaning: Meaning) -> bool:
        if isinstance(meaning, Macro):
            return self.reach.has_display(mentions_of(meaning))
        return isinstance(meaning, Native) and meaning.text in DISPLAY_FENCES

    def run_arguments(self, caller: Token, cause: str) -> Iterator[Token]:
        """The groups that follow, each of which TeX may or may not run."""
        self.doubts_met += 1
        if self.is_math:
            yield caller.spelt(cause, Kind.FAULT)
        while self.reader.peek() in ("{", "["):
            argument = self.reader.optional(caller)
            argument = self.reader.argument(caller) if argument is None else argument
            self.spend(len(argument), caller)
            with self.doubting(cause), self.deeper(caller):
                yield from self.run(argument)

    def is_conditional(self, token: Token) -> bool:
        for option in options_of(self.meanings[token.text]):
            if isinstance(option, Native) and option.text in self.primitives:
                if self.primitives[option.text].is_conditional:
                    return True
        return False

    def _arguments(self, macro: Macro, call: Token) -> list[list[Token]]:
        return macro.arguments(self.reader, call, self.groups.top.name)

    def call(self, macro: Macro, call: Token) -> None:
        reader = self.reader
        arguments = self._arguments(macro, call)
        if arguments and not self.is_math and self._keeps_for_another(macro, call):
            given = [token for argument in arguments for token in braced(call, argument)]
            if self.has_display(given) and not self._is_fence(macro):
                return reader.push(given)
        if not reader.grown:
            reader.floor, reader.call = len(reader.pending), call
        reader.floor = min(reader.floor, len(reader.pending))
        reader.grown += (size := macro.size(arguments) + 1)
        self.spend(min(size, LONGEST_EXPANSION), call)
        limit = LONGEST_EXPANSION if self.context.style is None else _LONGEST_IN_A_STYLE
        if reader.grown > limit:
            del reader.pending[reader.floor :]
            fault = f"expands to more than {limit} tokens, the limit; is it recursive?"
            if not macro.parameters and macro is not self.built_in.get(call.text):
                self.meanings.set(call.text, Uncertain(f"it {fault}"), is_global=True)
            outermost = reader.call or call
            raise Overflow(outermost, f"the macro {outermost.text} {fault}")
        reader.push(macro.expansion(call, arguments))

    def _keeps_for_another(self, macro: Macro, call: Token) -> bool:
        """Whether it stores its arguments for a style's macro to print, which may not be run."""
        mentions = mentions_of(macro)
        if macro is self.built_in.get(call.text):
            return False
        if macro.style or not mentions.defines:
            return mentions.defines
        if not (private := {name for name in mentions.defined if "@" in name}):
            return False
        self.spend(len(self.meanings.table) // 8, call)
        others = (
            m for m in self.meanings.table.values() if isinstance(m, Macro) and m is not macro
        )
        return all(private.isdisjoint(mentions_of(m).used) for m in others if not m.style)

    def spend(self, tokens: int, caller: Token) -> None:
        if self.context.style is None:
            self.spent += tokens
        else:
            self._spent_by_styles += tokens
            self.context.spent += tokens
            if self.context.spent > _MOST_IN_A_STYLE:
                raise InputError(f"{caller.place}: the rest of this style is not read")
        if (self.spent if self.context.style is None else self._spent_by_styles) > MOST_TOKENS:
            raise InputError(f"{caller.place}: the text grows past {MOST_TOKENS} tokens, the limit")

    def has_room_for(self, tokens: int) -> bool:
        return self.spent + tokens <= MOST_TOKENS

    def expand_once(self, token: Token, *, is_edef: bool = False) -> bool:
        """Whether it was expandable. One whose meaning is not known is counted as a doubt."""
        if token.kind is not Kind.COMMAND:
            return False
        meaning = self.meaning_of(token.text)
        if isinstance(meaning, Macro) and not (is_edef and meaning.is_robust):
            self.call(meaning, token)
            return True
        if isinstance(meaning, Uncertain) and self.is_conditional(token):
            meaning = Native(r"\lemmata@ifunknown")
        self.doubts_met += isinstance(meaning, Uncertain)
        if not isinstance(meaning, Native):
            return False
        primitive = self._primitive(meaning.text)
        if primitive is None or not primitive.expands:
            return False
        with self.deeper(token):
            primitive.obey(self, token.spelt(meaning.text))
        return True

    def next_unexpandable(self, caller: Token, *, spaces: bool = False) -> Token:
        while self.expand_once(token := self.reader.single(caller, spaces=spaces)):
            pass
        return token

    def expanded(self, tokens: Tokens, caller: Token) -> list[Token]:
        """As by \\edef."""
        result: list[Token] = []
        with self.deeper(caller), self.reading(tokens) as reader:
            while reader.pending:
                token = reader.pending.pop()
                if token.text in (r"\noexpand", r"\protect") and reader.ahead():
                    result.append(reader.single(token))
                elif token.text == r"\unexpanded":
                    if (opening := self.next_unexpandable(token)).text == "{":
                        result += reader.until("}", opening)
                elif not self.expand_once(token, is_edef=True):
                    result.append(token)
        return result

    def push(self, caller: Token, *parts: Tokens | str) -> None:
        tokens = [
            t for part in parts for t in (at(caller, part) if isinstance(part, str) else part)
        ]
        self.spend(len(tokens), caller)
        self.reader.push(tokens)

    def define(self, name: str, meaning: Meaning) -> None:
        style, prefixes = self.context.style, self.prefixes
        if style is not None:
            if name in FIXED or (self.reach.is_latex(name) and _is_lost(meaning)):
                used = mentions_of(meaning).used if isinstance(meaning, Macro) else ()
                self.numbering.passes_over(name, used)
                return
            meaning = replace(meaning, style=style) if isinstance(meaning, Macro) else meaning
        if doubt := self.doubt:
            meaning = either(doubt, self.meanings[name], meaning)
        self.meanings.set(name, meaning, is_global=prefixes.is_global)

    def is_defined(self, name: str) -> bool | None:
        """Not known of a name that a package may have defined."""
        answers = {self._is_defined(name, option) for option in options_of(self.meanings[name])}
        return answers.pop() if len(answers) == 1 else None

    def stands_for_undefined(self, name: str) -> bool:
        return name in (r"\undefined", r"\@undefined") and name not in self.meanings.table

    def _is_defined(self, name: str, meaning: Meaning) -> bool | None:
        if meaning == UNDEFINED:
            return False
        if isinstance(meaning, Native):
            name = meaning.text
            if meaning.kind is not Kind.COMMAND:
                return True
        elif meaning is not self.built_in.get(name):
            return True
        return ("@" in name and name in self.built_in) or self.packages.defines(name)

    def open(self, shape: GroupKind, opening: Token, *closing: Token, name: str = "") -> Group:
        is_math = self.is_math or shape in (GroupKind.INLINE, GroupKind.DISPLAY)
        self.groups.open(group := Group(shape, is_math, opening, closing, name))
        return group


_OBEYED = (Kind.COMMAND, Kind.CHARACTER)
# What is counted on, or is of use only inside a group
_TALLIES = ("spent", "doubts_met", "_open", "_group_of")
_OWN_NAME = re.compile(r"\\lemmata@\w+")
_BRACKET = Native(r"\[")
_SWITCHES = (Native(r"\iftrue"), Native(r"\iffalse"))
# Authors copy code that draws these anew, and mean the same by them.
_DRAWN = {*SECTIONS, *words.ACCENTS, r"\sqrt", r"\[", r"\]", r"\label"}
_DRAWN |= {name for name, usual in words.SPELLINGS.items() if usual in words.ACCENTS}


def _copied(value: object) -> object:
    if isinstance(value, dict):
        return {key: _copied(own) for key, own in value.items()}
    if isinstance(value, list):
        return list(map(_copied, value))
    return {*value} if isinstance(value, set) else value


def _is_lost(meaning: Meaning) -> bool:
    if isinstance(meaning, Native):
        return meaning == RELAX or "@" in meaning.text
    return isinstance(meaning, Uncertain) and not meaning.options
