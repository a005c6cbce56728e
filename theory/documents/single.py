"""One claim in LaTeX, whose hypotheses are complete."""

from collections.abc import Iterable, Sequence

from numerics.terms.errors import InputError
from theory.claims.claim import Claim
from theory.documents.elaboration.claims import Elaborated, elaborated
from theory.documents.elaboration.clauses import (
    clauses,
    is_quantifier,
    is_related,
    quantified,
    trimmed,
)
from theory.documents.elaboration.phrases import verb_in
from theory.documents.model import Step
from theory.documents.rates.notation import is_a_limit, is_a_rate
from theory.documents.rates.reading import rates_in
from theory.documents.source.displays import DISPLAYS
from theory.documents.source.expansion import Expander
from theory.documents.syntax.brackets import texts
from theory.documents.syntax.chains import Role
from theory.documents.syntax.cleaning import cleaned
from theory.documents.syntax.conventions import Conventions
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.extended import may_have_a_value_by_custom
from theory.documents.syntax.parser import parse
from theory.documents.syntax.rows import layout_of
from theory.documents.syntax.scope import Scope
from theory.documents.syntax.syntax import Shape
from theory.documents.syntax.tokens import BLANK, Kind, Source, Token, Tokens, Unreadable, tokenize
from theory.documents.syntax.vocabulary import GREEK
from theory.plain.parser import LONGEST_FORMULA

_UNCLEAR = "it is unclear how this bears on the formula; give hypotheses in `given`"
_FENCES = ("$", r"\[", r"\]", r"\(", r"\)")


def latex_claim(
    id: str,
    show: str,
    given: Iterable[str] = (),
    integers: Iterable[str] = (),
    uses: Iterable[str] = (),
    *,
    preamble: str = "",
    title: str = "",
    place: str = "",
    cited: str = "",
    repairs: Iterable[str] = (),
    accept: str = "",
    file: str | None = None,
    line: int | None = None,
) -> Claim | Step:
    """A plain claim, if it has one reading and all of that is understood."""
    labels = Claim(
        id,
        "0 == 0",
        uses=uses,
        title=title,
        place=place,
        cited=cited,
        repairs=repairs,
        file=file,
        line=line,
    )
    try:
        draft, statement = _read(show, _several(given), _several(integers), preamble)
    except Unreadable as error:
        text = error.token.source.text
        shown = text if len(text) <= 200 else text[:200] + "..."
        raise InputError(f"{error} (column {error.token.start + 1} of '{shown}')") from None
    if statement is None:
        return Step(
            id,
            show,
            file,
            line,
            draft=draft,
            uses=labels.uses,
            title=title,
            place=place,
            accept=accept,
        )
    claim = Claim(
        id,
        statement.show,
        statement.given,
        uses=labels.uses,
        title=title,
        place=place,
        cited=cited,
        repairs=labels.repairs,
        accept=accept,
        file=file,
        line=line,
    )
    claim.typed, claim.notation = show, dict(statement.notation)
    return claim


def _several(texts: Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _read(
    show: str, given: list[str], integers: list[str], preamble: str
) -> tuple[Draft, Elaborated | None]:
    draft = latex_draft(show, given, integers, preamble)
    if is_a_rate(draft.show):
        rates_in(draft)
        return draft, None
    first, *others = elaborated(draft)
    is_exact = not (others or first.untied or may_have_a_value_by_custom(first.show))
    return draft, first if is_exact else None


def latex_draft(
    show: str, given: Sequence[str], integers: Sequence[str] = (), preamble: str = ""
) -> Draft:
    expander = Expander()

    def expanded(text: str) -> list[Token]:
        if len(text) > LONGEST_FORMULA:
            raise InputError(f"the formula is longer than the limit, {LONGEST_FORMULA} characters")
        tokens = list(expander.expand(list(tokenize(Source("", text)))))
        content = [
            i
            for i, token in enumerate(tokens)
            if token.kind not in BLANK and token.text not in _FENCES
        ]
        if not content:
            raise InputError("the formula is empty")
        is_fenced = any(token.text in _FENCES for token in tokens[: content[0]])
        return tokens[content[0] : content[-1] + 1] if is_fenced else tokens

    for token in expander.expand(list(tokenize(Source("", preamble)))):
        if token.kind is Kind.FAULT:
            raise Unreadable(token, token.text)
    hypotheses = [part for text in given for part in clauses(cleaned(expanded(text)))]
    tokens, environment = _unwrapped(expanded(show))
    names = frozenset(
        _spelling(expanded(f"\\{x}" if f"\\{x.partition('_')[0]}" in GREEK else x))
        for x in integers
    )
    whole = trimmed(cleaned(tokens))
    if _is_in_words_or_bound(whole):
        return Draft(whole, whole[0], Scope(tuple(hypotheses), integers=names))
    layout = layout_of(tokens, environment)
    main = [chain for chain in layout.chains if chain.role is Role.MAIN]
    for token in (
        *layout.caveats.values(),
        *filter(None, (chain.doubt for chain in layout.chains)),
        *(chain.tokens[0] for chain in layout.chains if chain.role is Role.ASIDE and chain.signs),
    ):
        raise Unreadable(token, _UNCLEAR)
    if len(main) > 1:
        raise Unreadable(
            main[1].tokens[0], "a second statement starts here; make it a claim of its own"
        )
    if not main:
        raise Unreadable(tokens[0], "a relation such as = or < is needed here")
    for chain in (c for c in layout.chains if c.role is Role.CONDITION and c.signs):
        if chain not in main[0].conditions:
            raise Unreadable(chain.tokens[0], _UNCLEAR)
    hypotheses += [chain.tokens for chain in main[0].conditions]
    formula = main[0].tokens
    limits = tuple(filter(is_a_limit, hypotheses)) if is_a_rate(formula) else ()
    scope = Scope(tuple(h for h in hypotheses if h not in limits), integers=names, varying=limits)
    return Draft(formula, formula[(main[0].signs or [0])[0]], scope)


def _is_in_words_or_bound(show: Tokens) -> bool:
    """A quantifier that only gives a number its range is a condition, as one after a display is."""
    own = quantified(show) if show and is_quantifier(show[0]) else None
    is_a_range = own is not None and is_related(own.head) and own.sign.text != r"\exists"
    is_plain = (
        is_a_range and not {"_", "^"} & {*texts(own.head if own else ())} and "_" not in texts(show)
    )
    is_a_property = verb_in(show) is not None and not is_related(show)
    return is_a_property or (own is not None and not is_plain)


def _unwrapped(tokens: Tokens) -> tuple[Tokens, str]:
    content = [token for token in tokens if token.kind not in BLANK]
    name = content[0].text.rstrip("*")
    if content[0].kind is Kind.BEGIN and content[-1].kind is Kind.END and name in DISPLAYS.split():
        return tokens[tokens.index(content[0]) + 1 : tokens.index(content[-1])], name
    return tokens, ""


def _spelling(tokens: Tokens) -> str:
    node = parse(cleaned(tokens), tokens[0], Conventions(surveying=True))
    if node.shape is not Shape.NAME:
        raise Unreadable(tokens[0], "this is not a name; declare each name separately")
    return node.spelling
