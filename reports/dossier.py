"""All that is known of one claim, for a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from numerics.terms.abbreviations import is_standard
from numerics.terms.plain_text import type_text
from numerics.terms.tree import Term
from reports.advice import comments_for
from reports.diagnostics import aside, place_of
from reports.result_text import ResultText
from reports.terminal import STYLES, say
from theory.claims.claim import Claim
from theory.claims.folding import named_in, parameters
from theory.claims.wording import abridged
from theory.documents.syntax.tokens import Tokens, written
from theory.library import LIBRARY
from theory.running.results import Result

_MOST_LISTED = 12
RemarkedText = tuple[str, str]  # a text, and a remark beside it


def print_dossier(
    result: Result, results: Mapping[str, Result], users: Sequence[str], above: Sequence[str]
) -> None:
    """`users` are the claims that use it, and `above` all that rest on it."""
    source = result.notes.step if result.notes else result.claim
    step = result.notes.step if result.notes else None
    numbers = (step.theorem.rpartition(" (")[0], step.equation_number) if step else ()
    places = (getattr(source, "place", ""), *numbers, place_of(result) if result.file else "")
    where = ", ".join(filter(None, places))
    say((result.id, "bold"), (aside(where), "dim"))
    if title := getattr(source, "title", ""):
        say(title)
    say((str(result.verdict), STYLES[result.verdict]), f", and its standing is {result.standing}")
    for heading, rows in dossier_of(result).items():
        _section(heading, rows)
    _section("Uses", ((id, _verdict(results[id])) for id in result.uses))
    deeper = (id for id in result.rests_on if id not in result.uses)
    _section("Also rests on", ((id, _verdict(results[id])) for id in deeper))
    _section("Cites", ((id, LIBRARY[id].source) for id in result.cites))
    _section("Used by", ((id, "") for id in users))
    if others := [id for id in above if id not in users]:
        listed = ", ".join(abridged(others, _MOST_LISTED))
        say(f"  and through those by {len(others)} more: {listed}")


def dossier_of(result: Result) -> dict[str, list[RemarkedText]]:
    """Those that have something to say."""
    sections = {
        "Statement": _statement(result),
        "Hypotheses": _hypotheses(result),
        "Definitions": _definitions(result),
        "Types": _types(result),
        "Proof": _proof(result),
        "Witness" if result.witness is not None else "Result": (
            (line, "") for line in ResultText(result).outcome(in_full=True)
        ),
        "Correction": _correction(result),
        "Comments to add": ((c, "") for c in (comments_for(result.notes) if result.notes else ())),
    }
    return {heading: listed for heading, rows in sections.items() if (listed := list(rows))}


def _section(heading: str, rows: Iterable[RemarkedText]) -> None:
    if listed := list(rows):
        say()
        say((heading, "bold"))
    for text, remark in listed:
        say(f"  {text}", (aside(remark), "dim"))


def _verdict(result: Result) -> str:
    is_plain = result.verdict != "proved" or result.standing == "established"
    return str(result.verdict) if is_plain else f"proved, but {result.standing}"


def _statement(result: Result) -> Iterator[RemarkedText]:
    if result.notes is not None:
        yield " ".join(result.notes.step.text.split()), ""
        if result.notes.echo is not None:
            yield ResultText(result).show, "as read"
    elif isinstance(result.claim, Claim):
        yield ResultText(result).formula(result.claim.show), ""
    else:
        yield result.statement, ""


def _hypotheses(result: Result) -> Iterator[RemarkedText]:
    if result.notes is None and isinstance(claim := result.claim, Claim):
        yield from ((ResultText(result).formula(hypothesis), "given") for hypothesis in claim.given)
    elif result.notes is not None and result.notes.step.draft is not None:
        scope = result.notes.step.draft.narrowed().scope
        yield from map(_as_written, scope.given)
    yield from ResultText(result).assumes


def _as_written(tokens: Tokens) -> RemarkedText:
    source, line = tokens[0].source, tokens[0].source.position(tokens[0].start)[0]
    return written(tokens).strip(), f"{source.name}:{line}" if source.name else "given"


def _definitions(result: Result) -> Iterator[RemarkedText]:
    if result.notes is not None and result.notes.step.draft is not None:
        for definition in result.notes.step.draft.narrowed().scope.definitions:
            body, origin = _as_written(definition.body)
            yield f"{definition.subject.latex} = {body}", origin
    elif result.notes is None and isinstance(claim := result.claim, Claim):
        first: dict[str, Term] = {}
        for named in named_in(*claim.given, claim.show):
            if not is_standard(named) and (named.value not in first or parameters(named)):
                first[named.value] = named
        yield from ((f"{named} = {named.args[0]}", "") for named in first.values())


def _types(result: Result) -> Iterator[RemarkedText]:
    """A name that is not listed is a real number."""
    if result.notes is None and isinstance(result.claim, Claim) and not result.claim.typed:
        yield from ((f"{x}: {type_text(sort)}", "") for x, sort in result.claim.sorts.items())
    yield from ((declared, "") for declared in ResultText(result).types)


def _correction(result: Result) -> Iterator[RemarkedText]:
    if (fix := result.correction) is not None:
        yield f"write {fix.new} for {fix.old}", f"{fix.file}:{fix.line}:{fix.column}, {fix.outcome}"


def _proof(result: Result) -> Iterator[RemarkedText]:
    yield from ((line, "") for line in ResultText(result).proof)
    if result.verdict == "proved" and result.trusts:
        yield f"It trusts {' and '.join(result.trusts)}.", ""
