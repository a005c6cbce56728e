"""The `minimize` command."""

from collections.abc import Sequence
from typing import Any

import click

from lemmata import minimizing
from lemmata.best_parameter import DEFAULT_DIGITS
from lemmata.commands.options import JSON, TAKES_A_FORMULA, flag, valued
from numerics.terms.errors import InputError
from reports.json_format import values_json
from reports.minima import fields_of, lines_of


@click.command(context_settings=TAKES_A_FORMULA)
@click.argument("expression", metavar="EXPR")
@valued("--over", metavar="NAME", help="The name that varies.", required=True)
@valued("--from", "lower", metavar="A", help="A number or -oo.", show_default="just above 0")
@valued("--to", "upper", metavar="B", help="A number.", show_default="oo")
@valued("--let", metavar="NAME=X", help="A name's value.", multiple=True)
@valued("--large", metavar="NAME", help="Of several free names, the one that grows.")
@flag("--latex", help="Read EXPR as LaTeX, even with no backslash.")
@valued("--digits", metavar="N", help="Significant digits.", default=DEFAULT_DIGITS)
@JSON
def minimize(let: Sequence[str], json: bool, **options: Any) -> None:
    """Find the global minimum of your own bound, certified.

    EXPR is the bound, such as 'g + 1/(100*g)', or LaTeX. With a free name, the answer is a rate.
    """
    for setting in let:
        if "=" not in setting:
            raise InputError(f"--let takes NAME=X, as in --let n=1000, not {setting}")
    answer = minimizing.minimize(**options, let=dict(text.partition("=")[::2] for text in let))
    print(values_json(**fields_of(answer)) if json else "\n".join(lines_of(answer)))
