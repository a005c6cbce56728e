"""A document that transposes by primes may also write a derivative, or a second name, so."""

from collections.abc import Iterator
from itertools import chain, pairwise

from theory.documents.syntax.brackets import texts
from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.natures import NOTHING_SAID, Nature
from theory.documents.syntax.primes import (
    bare_primes,
    idle_primes,
    shows_a_transpose,
    with_transposes,
)
from theory.documents.syntax.syntax import is_capital
from theory.documents.syntax.tokens import Token, Tokens, Unreadable


def refuse_doubtful_primes(draft: Draft) -> None:
    doubtful = chain(second_names(draft.show, draft), _unsure_primes(draft))
    for letter, prime in doubtful:
        cause = f"the prime of {letter} may be no transpose; say so with `convention`"
        raise Unreadable(prime, cause)


def second_names(formula: Tokens, draft: Draft) -> Iterator[tuple[str, Token]]:
    """The primes that would be read as transposes, though the formula or the text has s' apart."""
    if "'" in texts(formula) and _transposes_by_habit(draft):
        transposed = {prime[2:5] for _, prime in _transposes_in(formula)}
        yield from (own for own in idle_primes(formula) if own[1][2:5] in transposed)
        for name, prime in _transposes_in(formula):
            said = draft.said.get(f"{name.text}'", NOTHING_SAID)
            is_plain = shows_a_transpose(formula) and not is_capital(name.text)
            if (said.is_repurposed_here and not is_plain) or r"\top" in texts(formula):
                yield name.text, prime


def _transposes_by_habit(draft: Draft) -> bool:
    usage = draft.scope.usage
    return usage is not None and usage.transposes_by_primes and "prime" not in draft.scope.settled


def _transposes_in(formula: Tokens) -> Iterator[tuple[Token, Token]]:
    """Each prime that is read as one, after the token before it."""
    primes = {token[2:5] for token in formula if token.text == "'"}
    pairs = pairwise(with_transposes(formula))
    return ((name, after) for name, after in pairs if after.text == "^" and after[2:5] in primes)


def _unsure_primes(draft: Draft) -> Iterator[tuple[str, Token]]:
    """Those on a function, or on a name that nothing shows to be an array."""
    usage = draft.scope.usage
    if usage is None or not _transposes_by_habit(draft) or shows_a_transpose(draft.show):
        return
    bare = {
        prime[2:5]: family
        for family, prime in bare_primes(draft.show)
        if family not in usage.arrays and not _is_said_to_be_an_array(family, draft)
    }
    for name, prime in _transposes_in(draft.show):
        is_a_function = draft.said.get(name.text, NOTHING_SAID).is_function
        if is_a_function or f"{name.text}()" in usage.functions or prime[2:5] in bare:
            yield bare.get(prime[2:5], name.text).rstrip("_"), prime


def _is_said_to_be_an_array(family: str, draft: Draft) -> bool:
    """Or to be made with a matrix, as e is by e = y - Xb."""
    said = draft.said.get(family, NOTHING_SAID)
    is_declared = family in draft.scope.declared.arrays or said.nature not in (None, Nature.NUMBER)
    arrays = draft.scope.usage.arrays if draft.scope.usage else ()
    return is_declared or any(x in arrays or is_capital(x) for x in said.depends_here_on)
