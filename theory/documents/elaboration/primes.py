"""A document that transposes by primes may also write a derivative, or a second name, so."""

from itertools import pairwise

from theory.documents.syntax.drafts import Draft
from theory.documents.syntax.natures import NOTHING_SAID, Nature
from theory.documents.syntax.primes import bare_primes, shows_a_transpose, with_transposes
from theory.documents.syntax.syntax import is_capital
from theory.documents.syntax.tokens import Unreadable


def refuse_doubtful_primes(draft: Draft) -> None:
    usage = draft.scope.usage
    if usage is None or not usage.transposes_by_primes:
        return
    if "prime" in draft.scope.settled or shows_a_transpose(draft.show):
        return
    primes = {token[2:5] for token in draft.show if token.text == "'"}
    bare = {
        prime[2:5]: family
        for family, prime in bare_primes(draft.show)
        if family not in usage.arrays and not _is_said_to_be_an_array(family, draft)
    }
    for name, after in pairwise(with_transposes(draft.show)):
        own, primed = (draft.said.get(name.text + ending, NOTHING_SAID) for ending in ("", "'"))
        is_a_prime = after.text == "^" and after[2:5] in primes
        is_a_function = own.is_function or f"{name.text}()" in usage.functions
        if is_a_prime and (is_a_function or primed.is_repurposed_here or after[2:5] in bare):
            letter = bare.get(after[2:5], name.text).rstrip("_")
            cause = f"the prime of {letter} may be no transpose; say so with `convention`"
            raise Unreadable(after, cause)


def _is_said_to_be_an_array(family: str, draft: Draft) -> bool:
    """Or to be made with a matrix, as e is by e = y - Xb."""
    said = draft.said.get(family, NOTHING_SAID)
    is_declared = family in draft.scope.declared.arrays or said.nature not in (None, Nature.NUMBER)
    arrays = draft.scope.usage.arrays if draft.scope.usage else ()
    return is_declared or any(x in arrays or is_capital(x) for x in said.depends_here_on)
