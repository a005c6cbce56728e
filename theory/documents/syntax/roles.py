"""How the chains of a display bear on each other: statements, conditions and remarks."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise

from theory.documents.syntax import vocabulary as words
from theory.documents.syntax.brackets import is_enclosed, outermost, split, texts
from theory.documents.syntax.chains import Chain, Layout, Role, is_range
from theory.documents.syntax.remarks import Sense, is_tag, sense_of, sense_of_mark, words_in
from theory.documents.syntax.tokens import Kind, Token, Tokens, written

_LISTING = (None, Sense.AND)  # no word, or "and"


def assign_roles(layout: Layout, aligned: Collection[Chain]) -> None:
    _set_apart(layout, aligned)
    statements = [chain for chain in layout.chains if chain.role is Role.MAIN and chain.signs]
    for chain in layout.chains:
        _heed_remarks(layout, chain, statements)
    for row, own in groupby(layout.chains, lambda chain: chain.rows[0]):
        chains = [chain for chain in own if chain.signs]
        continued = [chain for chain in statements if chain.rows[0] < row and row in chain.rows]
        _around_arrows(layout, row, [*continued[-1:], *chains])
        _attach_conditions(layout, row, chains, continued[-1] if continued else None)
    quantifiers = [chain for chain in layout.chains if chain.is_quantified]
    for chain in statements:
        chain.quantifiers = quantifiers
        chain.doubt = chain.doubt or _tag_or_factor(chain.tokens)
    _note_premises([chain for chain in layout.chains if chain.role is Role.MAIN and chain.signs])


def _tag_or_factor(tokens: Tokens) -> Token | None:
    """The last bracket of `a = 1 (2)`, unless others show that factors are written so."""
    spelt = written(tokens)
    if not re.search(r"[\d)\]}]\(\d+\)$", spelt) or len(re.findall(r"\(\d+\)", spelt)) != 1:
        return None
    opening = next(token for token in reversed(tokens) if token.text == "(")
    return opening if opening.spaced else None


def _set_apart(layout: Layout, aligned: Collection[Chain]) -> None:
    """What stands beside a statement, with no word to say why."""
    main = None  # the last chain that says more than a range
    for chain in layout.chains:
        if chain.role is Role.MAIN and main is not None and chain.rows[0] in main.rows:
            if is_enclosed(chain.tokens, "(", "[") and len(chain.tokens) > 2:
                if not is_tag(chain.tokens):
                    chain.tokens, chain.rows = chain.tokens[1:-1], chain.rows[1:-1]
                chain.role = Role.ASIDE
            if chain not in aligned and chain.column > 1 and main in aligned:
                chain.role = Role.ASIDE
            is_beside = chain not in aligned or chain.rows[0] == chain.rows[-1]
            if is_range(chain.tokens) and is_beside and chain.lead is None and not chain.infers:
                chain.role = Role.ASIDE if main.infers else Role.CONDITION
                if main.is_equivalence or (main.infers and _is_a_bound(chain)):
                    # It may be part of the right side.
                    layout.note(chain.rows[0], Sense.UNKNOWN, _as_one(chain.tokens))
        if chain.role is Role.MAIN and chain.signs and (chain in aligned or not chain.is_aside):
            main = chain


def _is_a_bound(chain: Chain) -> bool:
    """Such as x > 5, which gives no step of its own, rather than the range of an index."""
    is_indexed = any(token.text in (*"ijkmnt", r"\in", r"\dots") for token in chain.tokens)
    return is_range(chain.tokens) and not is_indexed


def _as_one(tokens: Tokens) -> Token:
    return tokens[0].spelt(written(tokens), Kind.TEXT)


def _heed_remarks(layout: Layout, chain: Chain, statements: Sequence[Chain]) -> None:
    """Words in brackets or above a sign, and whatever else stands on a statement's row."""
    row, tokens = chain.rows[0], chain.tokens
    if chain.role is Role.MAIN and chain.signs:
        for i in chain.signs:
            mark = tokens[i].inner
            layout.note(chain.rows[i], sense_of_mark(tokens[i]), _as_one(mark or [tokens[i]]))
        return
    is_bracketed = is_enclosed(tokens, "(", "[")
    is_beside = is_bracketed or any(row in statement.rows for statement in statements)
    if is_tag(tokens) and tokens[0].text == "[":  # a citation, or a modulus
        layout.note(row, Sense.WEAKENING, _as_one(tokens))
    if chain.role is Role.REASON or is_tag(tokens) or not is_beside:
        return
    texts_beside = [tokens[i] for i in outermost(tokens) if tokens[i].kind is Kind.TEXT]
    if prose := words_in(texts_beside if chain.signs else tokens):
        sense = sense_of(prose)
        sense = Sense.WEAKENING if sense in (Sense.CONDITION, Sense.AND, Sense.SO) else sense
        layout.note(row, sense, _as_one(tokens))
    elif not chain.signs and chain.role is Role.CONDITION:
        is_list = all(_is_name(part) for part in split(tokens, ","))
        layout.note(row, Sense.REASON if is_list else Sense.WEAKENING, _as_one(tokens))
    elif not chain.signs and not re.fullmatch(r"\\(square|Box|blacksquare|dots)", written(tokens)):
        layout.note(row, Sense.UNKNOWN, _as_one(tokens))


def _is_name(tokens: Tokens) -> bool:
    return bool(tokens) and tokens[0].kind is Kind.LETTER and texts(tokens[1:2]) in ([], ["_"])


def _around_arrows(layout: Layout, row: int, chains: Sequence[Chain]) -> None:
    """An arrow may reach past the comma or word at which its chain was cut."""
    own = [chain for chain in chains if chain.role is Role.MAIN]
    arrows = [i for i, chain in enumerate(own) if chain.infers]
    if not arrows or len(arrows) == len(own):
        return
    first, *others = arrows
    is_joined = all(chain.lead in _LISTING for chain in own[1:])
    if others or not is_joined or own[first].is_equivalence:
        stray = next(chain for chain in own if not chain.infers)
        layout.note(row, Sense.UNKNOWN, _as_one(stray.tokens))
        return
    for chain, following in reversed(list(pairwise(own[: first + 1]))):
        if following.lead is Sense.AND or is_range(chain.tokens):
            chain.role = Role.PREMISE
            own[first].conditions.append(chain)
        else:
            chain.caveat = "it may be a premise of the implication after it"
    for chain in own[first + 1 :]:
        chain.caveat = "it may rest on the premise of the implication before it"
        if _is_a_bound(chain):
            layout.note(row, Sense.UNKNOWN, _as_one(chain.tokens))


def _attach_conditions(
    layout: Layout, row: int, chains: Sequence[Chain], main: Chain | None
) -> None:
    """Each run of conditions goes to one statement, and only if it is clear where the run ends."""
    for chain, following in pairwise(chains):
        is_listed = chain.role is Role.CONDITION and chain.lead is not Sense.CONDITION
        has_its_own = following.lead is Sense.CONDITION and following.role is Role.CONDITION
        if is_listed and has_its_own and following.opens_a_clause:
            chain.role, chain.may_be_condition = Role.MAIN, True
    runs = [list(run) for _, run in groupby(chains, lambda chain: chain.role is Role.CONDITION)]
    for run, after in zip(runs, [*runs[1:], []], strict=False):
        if run[0].role is not Role.CONDITION:
            main = run[-1] if run[-1].role is Role.MAIN else None
            continue
        opens = after[0] if after and after[0].role is Role.MAIN else None
        if opens is not None and opens.lead is Sense.SO:  # "if ... then"
            owner = opens if run is runs[0] and main is None else None
        else:
            owner = main or (opens if run is runs[0] else None)
        is_clear = all(
            (chain.lead is Sense.CONDITION and not chain.repeats)
            or (chain.lead in _LISTING and is_range(chain.tokens))
            for chain in run[1:]
        )
        next_ = layout.chains[layout.chains.index(run[-1]) + 1 :][:1]
        is_clear &= not any(c.lead is Sense.OR and is_range(c.tokens) for c in next_)
        if owner is not None and is_clear and row not in layout.caveats and not run[0].repeats:
            owner.conditions += run


def _note_premises(statements: Sequence[Chain]) -> None:
    """A statement is at fault only if it fails where the others that it may rest on hold."""
    loose = [chain for chain in statements if chain.may_be_condition or is_range(chain.tokens)]
    for i, chain in enumerate(statements):
        earlier = statements[:i] if chain.infers or chain.lead is Sense.SO else []
        chain.may_rest_on = [c for c in dict.fromkeys([*earlier, *loose]) if c is not chain]


def hidden_relation(tokens: Tokens) -> Token | None:
    """A relation sign that is in no script, however deep in brackets or text."""
    scripts: list[bool] = []  # for each open brace
    for before, token in pairwise([*tokens[:1], *tokens]):
        if token.text == "{":
            scripts.append(before.text in ("^", "_") or any(scripts[-1:]))
        elif token.text == "}" and scripts:
            scripts.pop()
        elif not any(scripts[-1:]) and before.text not in ("^", "_"):
            signs = (words.SPELLINGS.get(t.text, t.text) for t in (token, *token.inner))
            if not words.ALL_RELATIONS.isdisjoint(signs):
                return token
    return None
