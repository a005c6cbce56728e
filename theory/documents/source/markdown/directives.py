"""What the names of fences, directives and divisions mean."""

import re
from enum import Enum, auto

INCLUDED = "an included file is not read; name it as a target of its own"

_STATEMENTS = (
    "theorem lemma corollary proposition conjecture definition axiom assumption criterion "
    "observation property claim hypothesis algorithm proof example exercise problem solution remark"
).split()
_QUARTO_PREFIXES = {
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "cnj": "conjecture",
    "def": "definition",
    "exm": "example",
    "exr": "exercise",
    "sol": "solution",
    "rem": "remark",
}
_TEXTS = (
    "admonition attention caution danger error hint important note seealso tip warning "
    "aside margin sidebar topic epigraph highlights pull-quote blockquote dropdown toggle card "
    "grid grid-item grid-item-card tab-set tab-item tabbed panels div container only glossary "
    "figure figure-md table list-table versionadded versionchanged deprecated block block2 asis "
    "raw =latex =tex =html =markdown"
).split()
_CODE = (
    "code code-block code-cell sourcecode literalinclude doctest testcode mermaid dot graphviz "
    "tikz r python ipython3 julia ojs bash sh shell sql js css stan rcpp"
).split()


class DirectiveBody(Enum):
    FORMULA = auto()
    EQUATIONS = auto()
    MARKDOWN = auto()
    CODE = auto()
    INCLUDED = auto()
    UNKNOWN = auto()


def directive_name(info: str) -> str:
    """From the text after a fence: `{prf:proof} Title`, `{r, echo=FALSE}` or `{.math}`."""
    match = re.match(r"\s*\{?\s*(?:prf:)?([.=]?[\w-]*)", info)
    return match[1].lower() if match else ""


def body_of(info: str) -> DirectiveBody:
    name, is_directive = directive_name(info), info.lstrip().startswith("{")
    if name.lstrip(".") in ("math", "katex"):
        return DirectiveBody.EQUATIONS if is_directive else DirectiveBody.FORMULA
    if not is_directive:
        return DirectiveBody.CODE
    if name == "include" or re.search(r"\bchild\s*=", info):
        return DirectiveBody.INCLUDED
    if name in _CODE or name.startswith("."):
        return DirectiveBody.CODE
    is_text = name.removesuffix("-start").removesuffix("-end") in (*_STATEMENTS, *_TEXTS)
    return DirectiveBody.MARKDOWN if is_text or "{prf:" in info else DirectiveBody.UNKNOWN


def environment_of(info: str, otherwise: str = "block") -> str:
    """Only a statement or a proof keeps its name, since LaTeX gives others their own meanings."""
    names = re.findall("[a-z]+", info.lower())
    names += [_QUARTO_PREFIXES.get(prefix, "") for prefix in re.findall(r"#([a-z]{3})-", info)]
    return next((name for name in names if name in _STATEMENTS), otherwise)
