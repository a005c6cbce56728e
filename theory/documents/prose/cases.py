"""Words with which one case of an argument begins, and those which speak of all its cases."""

import re

_ONE_CASE = re.compile(
    r"\W*(case|otherwise|else|conversely|alternatively|on the other hand,? (if|suppose)|"
    r"(first|now|next|finally|instead),? (suppose|assume|consider the (case|possibility))|"
    r"(suppos\w+|assume) (first|now|next|instead)|"
    r"(in|for|consider) the (\w+ )?(case|possibility)|base case|induct\w+ step|"
    r"for (?!(all|any|each|every|such|these|both|the)\b)([\w-]+ ){1,3}"
    r"(functions|objectives|losses|problems),? we)\b",
    re.IGNORECASE,
)
_AN_EXAMPLE = re.compile(
    r"^\W*(for (example|instance)|e\.g)\b|\bas (an?|another|one) (\w+ ){0,2}example\b|"
    r"^\W*(an?|one|another|the|our) ((?!of|for|[io]n\b|train|test)[\w-]+,? ){0,3}(counter)?example"
    r"\b(?! §)[^.;]{0,80}\b(is|are|be)\b|^\W*(\w+ )?examples (of [^.;]{0,80})?(are §|include\b)|"
    r"^\W*(an?|one|another) (typical|possible) choice\b(?!.*\bwe\b)[^.;]{0,60}\bis\b",
    re.IGNORECASE,
)
_IN_PASSING = re.compile(  # the words before a formula
    r"(?<=[\w§,(]) ?\b(e\.g\.|for (example|instance)|such as|(?<=, )like(?= $)|"
    r"(?<=\()(say|like|think of))(?!\w)"
    r",?( (?!we\b)[\w§-]+){0,6}[ :]*$",
    re.IGNORECASE,
)
_MAY_BE_SAY = re.compile(r"\b((can|may|could|might) (be|become|get)|when|if)\b[^,;]*, say,? $")
_TAKES = re.compile(r"\b(suppose|assume|take|let|consider|set|choose),? $", re.IGNORECASE)
_SETS_APART = re.compile(r"\W*(if|example|exercise)\b", re.IGNORECASE)
_ALL_CASES = re.compile(r"\b(both|either|all|each|every|any) cases?\b|\bin general\b", re.I)


def opens_a_case(text: str) -> bool:
    return _ONE_CASE.match(text) is not None or opens_an_example(text)


def opens_an_example(text: str) -> bool:
    return _AN_EXAMPLE.search(text) is not None


def leads_to_an_example(before: str) -> bool:
    """As "a loss, e.g. the square" does. What follows holds in that sentence alone."""
    if _MAY_BE_SAY.search(before[-120:]):  # where a plain ", say" makes a choice
        return True
    found = _IN_PASSING.search(before, max(0, len(before) - 120))
    return found is not None and not _TAKES.search(before[: found.end(1) - len(found[1])])


def confines_definitions(text: str) -> bool:
    """Whether a := in the rest of its paragraph may hold only there."""
    return opens_a_case(text) or _SETS_APART.match(text) is not None


def joins_the_cases(text: str) -> bool:
    return _ALL_CASES.search(text) is not None
