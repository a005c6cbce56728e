"""Words with which one case of an argument begins, and those which speak of all its cases."""

import re

_ONE_CASE = re.compile(
    r"\W*(case|otherwise|else|conversely|alternatively|on the other hand,? (if|suppose)|"
    r"(first|now|next|finally|instead),? (suppose|assume|consider the case)|"
    r"(suppos\w+|assume) (first|now|next|instead)|for (example|instance)|as an example|e\.g|"
    r"(in|for|consider) the (\w+ )?case|base case|induct\w+ step)\b",
    re.IGNORECASE,
)
_SETS_APART = re.compile(r"\W*(if|example|exercise)\b", re.IGNORECASE)
_ALL_CASES = re.compile(r"\b(both|either|all|each|every|any) cases?\b|\bin general\b", re.I)


def opens_a_case(text: str) -> bool:
    return _ONE_CASE.match(text) is not None


def confines_definitions(text: str) -> bool:
    """Whether a := in the rest of its paragraph may hold only there."""
    return opens_a_case(text) or _SETS_APART.match(text) is not None


def joins_the_cases(text: str) -> bool:
    return _ALL_CASES.search(text) is not None
