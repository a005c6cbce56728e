"""Tokens with macros expanded, inputs followed and false conditionals dropped. Nothing is run."""

import re
from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from numerics.errors import InputError
from theory.documents.source.files import Project
from theory.documents.source.macros import DEFINERS, Macro, name_in
from theory.latex.tokens import Kind, Stream, Token, Tokens, Unreadable, tokenize, written

LONGEST_EXPANSION = 200_000  # tokens from one call
MOST_TOKENS = 4_000_000  # from macros and inputs, in all

_INPUTS = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_PACKAGES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_PRIMITIVE_TESTS = (
    "if ifx ifnum ifdim ifcase ifodd ifmmode ifvmode ifhmode ifdefined ifcsname ifcat"
)


class Expander:
    def __init__(self, project: Project | None = None) -> None:
        self.project = project
        self.macros: ChainMap[str, Macro] = ChainMap()
        self._stream = Stream()
        self._tests: dict[str, bool | None] = {f"\\{t}": None for t in _PRIMITIVE_TESTS.split()}
        self._tests |= {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        self._open_tests: list[bool] = []  # whether each is known to be true
        self._packages: set[Path] = set()
        self._in_body = False
        self._floor = self._grown = self._total = 0

    def expand(self, tokens: Tokens) -> Iterator[Token]:
        pending = self._stream.pending
        self._stream.push(tokens)
        while pending:
            if len(pending) <= self._floor:
                self._grown = 0
            token = pending.pop()
            if token.kind not in (Kind.COMMAND, Kind.PRIMITIVE):
                yield token
                continue
            try:
                yield from self._command(token)
            except Unreadable as error:
                self._push([error.token.spelt(str(error), Kind.FAULT)], token)

    def _command(self, token: Token) -> list[Token]:
        text, stream = token.text, self._stream
        if token.kind is Kind.COMMAND and text in self.macros:
            self._call(self.macros[text], token)
        elif text in DEFINERS:
            # A definition in an environment ends with it.
            scope = self.macros.maps[-1] if text in (r"\gdef", r"\xdef") else self.macros
            DEFINERS[text](scope, stream, token)
        elif text in (r"\begin", r"\end"):
            return self._environment(token, name_in(stream, token))
        elif text in _INPUTS or text in _PACKAGES:
            self._input(token)
        elif text == r"\endinput":
            while stream.pending and stream.pending[-1].source is token.source:
                stream.pending.pop()
        elif not self._conditional(token):
            return [token._replace(kind=Kind.COMMAND)]
        return []

    def _call(self, macro: Macro, call: Token) -> None:
        if macro.fault:
            raise Unreadable(call, f"the macro {call.text} {macro.fault}")
        expansion, pending = macro.expansion(call, self._stream), self._stream.pending
        if not self._grown:
            self._floor, self._outermost = len(pending), call
        self._floor = min(self._floor, len(pending))
        self._grown += len(expansion) + 1
        if self._grown > LONGEST_EXPANSION:
            del pending[self._floor :]
            fault = f"expands to more than {LONGEST_EXPANSION} tokens, the limit; is it recursive?"
            self.macros.maps[-1][call.text] = Macro(fault=fault)
            raise Unreadable(self._outermost, f"the macro {self._outermost.text} {fault}")
        self._push(expansion, call)

    def _push(self, tokens: Tokens, caller: Token) -> None:
        self._total += len(tokens) + 1
        if self._total + self._stream.searched > MOST_TOKENS:
            raise InputError(f"{caller.place}: the text grows past {MOST_TOKENS} tokens, the limit")
        self._stream.push(tokens)

    def _environment(self, token: Token, name: str) -> list[Token]:
        opens = token.text == r"\begin"
        if (macro := self.macros.get(f"{token.text[1:]} {name}")) is not None:
            self._call(macro, token)
            return []
        if name == "document":
            self._in_body = True
        elif opens and self._in_body:
            self.macros = self.macros.new_child()
        elif not opens and len(self.macros.maps) > 1:
            self.macros = self.macros.parents
        last = self._stream.pending[-1] if self._stream.pending else token
        end = last.start if last.source is token.source and last.start > token.end else token.end
        return [token.spelt(name, Kind.BEGIN if opens else Kind.END)._replace(end=end)]

    def _input(self, token: Token) -> None:
        stream, project = self._stream, self.project
        if project is None:
            if token.text in _INPUTS:
                raise Unreadable(token, f"{token.text} is followed only in a document")
            stream.optional(token), stream.argument(token)
        elif token.text in _PACKAGES:
            stream.optional(token)
            for name in reversed(name_in(stream, token).split(",")):
                with suppress(Unreadable):
                    path = project.find(name.strip(), _PACKAGES[token.text], token)
                    if path and path.suffix in (".sty", ".cls") and path not in self._packages:
                        self._packages.add(path)
                        self._push(list(tokenize(project.open(path, token))), token)
        else:
            stream.takes("*", token)
            folder = self._file_name(token) if token.text.endswith("import") else ""
            name = str(Path(folder, self._file_name(token)))
            if (path := project.find(name, ".tex", token)) is None:
                raise Unreadable(token, f"there is no file {name} to input")
            self._push(list(tokenize(project.open(path, token))), token)

    def _file_name(self, caller: Token) -> str:
        stream = self._stream
        if stream.peek() == "{":
            parts = stream.argument(caller)
        else:
            parts = [stream.single(caller)]
            while stream.pending and stream.pending[-1].kind in (Kind.LETTERS, Kind.CHARACTER):
                parts.append(stream.pending.pop())
        return "".join(map(self._value, parts)).strip().strip('"')

    def _value(self, token: Token) -> str:
        macro = self.macros.get(token.text)
        return written([token] if macro is None else macro.body)

    def _conditional(self, token: Token) -> bool:
        """Where a test cannot be worked out, both of its branches are read."""
        text = token.text
        switch = re.fullmatch(r"\\(\w+)(true|false)", text)
        if text == r"\newif":
            self._tests[self._stream.single(token).text] = False
        elif text in self._tests:
            truth = self._truth(token)
            if truth is not False or self._skip(r"\else", r"\fi") == r"\else":
                self._open_tests.append(truth is True)
        elif switch and rf"\if{switch[1]}" in self._tests:
            self._tests[rf"\if{switch[1]}"] = switch[2] == "true"
        elif text in (r"\else", r"\fi") and self._open_tests:
            if text == r"\fi" or self._open_tests[-1]:
                self._open_tests.pop()
                if text == r"\else":
                    self._skip(r"\fi")
        else:
            return False
        return True

    def _truth(self, token: Token) -> bool | None:
        pending = self._stream.pending
        if token.text == r"\ifdefined":
            return self._stream.single(token).text in self.macros or None
        if token.text == r"\ifnum":
            ahead = "".join(map(self._value, pending[:-12:-1]))
            if match := re.match(r"\s*(\d{1,9})\s*([<=>])\s*(\d{1,9})", ahead):
                gap = int(match[1]) - int(match[3])
                return match[2] == "<=>"[1 + (gap > 0) - (gap < 0)]
        return self._tests[token.text]

    def _skip(self, *ends: str) -> str:
        depth, pending = 0, self._stream.pending
        while pending:
            text = pending.pop().text
            if depth == 0 and text in ends:
                return text
            depth += (text in self._tests) - (text == r"\fi")
        return ""
