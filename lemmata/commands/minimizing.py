"""The `minimize` command. It uses argparse, since starting Typer would double its time."""

from argparse import ArgumentParser
from collections.abc import Sequence

from lemmata.best_parameter import DEFAULT_DIGITS
from lemmata.minimizing import minimize
from numerics.terms.errors import InputError
from reports.json_format import values_json
from reports.minima import fields_of, lines_of

SUMMARY = "Find the global minimum of your own bound, certified; or its rate in a free name."


def _parser() -> ArgumentParser:
    parser = ArgumentParser("lemmata minimize", description=SUMMARY, allow_abbrev=False)
    add = parser.add_argument
    add("expression", metavar="EXPR", help="the bound, such as 'g + 1/(100*g)', or LaTeX")
    add("--over", required=True, metavar="NAME", help="the name that varies")
    add("--from", dest="lower", metavar="A", help="a number or -oo; by default, just above 0")
    add("--to", dest="upper", metavar="B", help="a number; by default, oo")
    add("--let", action="append", default=[], metavar="NAME=X", help="a name's value; repeatable")
    add("--large", metavar="NAME", help="of several free names, the one that grows")
    add("--latex", action="store_true", help="read EXPR as LaTeX, even with no backslash")
    add("--digits", type=int, default=DEFAULT_DIGITS, metavar="N", help="significant digits")
    add("--json", action="store_true", help="print JSON")
    return parser


def run(arguments: Sequence[str]) -> None:
    options = vars(_parser().parse_args(list(map(_as_value, arguments))))
    as_json, settings = options.pop("json"), options.pop("let")
    for setting in settings:
        if "=" not in setting:
            raise InputError(f"--let takes NAME=X, as in --let n=1000, not {setting}")
    answer = minimize(**options, let=dict(text.partition("=")[::2] for text in settings))
    print(values_json(**fields_of(answer)) if as_json else "\n".join(lines_of(answer)))


def _as_value(word: str) -> str:
    """A space keeps argparse from taking a formula's minus sign for an option's."""
    is_negative = word.startswith("-") and not word.startswith("--") and word != "-h"
    return f" {word}" if is_negative else word
