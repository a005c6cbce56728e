"""Results for a terminal: a claim as a few lines, a document's step as a compiler would show it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from reports.advice import comments_for
from reports.overview import Coverage, columns_of, overview
from reports.result_text import ResultText
from reports.terminal import STYLES, printable, say, tally
from theory.documents.model import Excerpt, Notes
from theory.documents.slips.model import Correction
from theory.running.results import Result

_INDENT = " " * 11
_WIDEST = 160  # columns of a source line
_MOST_ROWS, _WIDEST_TITLE = 20, 64
_NOT_CHECKED = "Tested and open steps are not proved, and may be wrong. --all shows every step."
_HEADLINES = {
    "refuted": "this step is false",
    "undefined": "this step has no value at a point that its hypotheses allow",
    "vacuous": "the hypotheses of this step contradict each other",
    "suspect": "this step looks like a slip",
    "needs-context": "this step does not hold by itself",
    "ambiguous": "this step has readings whose verdicts differ",
    "undecided": "this step was neither proved nor refuted",
    "unread": "this could not be read",
}
_HELP = {
    "refuted": "correct the step, or state what it needs with `given` or `using`",
    "undefined": "state the range of its names with `given`",
    "vacuous": "a `given` holds to the end of its environment or section; one may reach too far",
    "suspect": "if it is right, say why with `given` or `using`, or `accept` it",
    "undecided": "raise --timeout, or split the step in two",
    "unread": "rewrite it, define the macro, or put `skip` before the display",
}
NEEDLESS = "this acceptance is no longer needed"


def place_of(result: Result) -> str:
    excerpt = result.notes.step.excerpt if result.notes else None
    return f"{result.file}:{result.line}" + (f":{excerpt.column}" if excerpt else "")


def urgency(result: Result) -> int:
    if result.verdict.is_finding:
        return 0
    if result.verdict == "skipped":
        return len(_HEADLINES) + 1
    return [*_HEADLINES, result.verdict].index(result.verdict)


def aside(remark: str) -> str:
    """A remark, if there is one, as it follows the text of a line."""
    return f"  ({remark})" if remark else ""


def level_of(result: Result, strict: bool = False) -> str:
    if result.verdict == "suspect":
        return "warning" if result.fails() else "note"
    if result.fails(strict) or (result.verdict == "unread" and result.notes is None):
        return "error"
    return "warning" if result.is_needlessly_accepted else "note"


def print_results(results: Sequence[Result], *, is_brief: bool, strict: bool = False) -> None:
    """In brief, a paper's steps are only counted, unless they need its author."""
    counted = [result for result in results if is_brief and _is_of_a_paper(result)]
    hidden = {id(result) for result in counted if not _needs_attention(result, strict)}
    shown = [result for result in results if id(result) not in hidden]
    for result in (result for result in shown if not _is_a_step(result)):
        print_claim(result)
    for result in sorted(filter(_is_a_step, shown), key=urgency):
        _print_step(result)
    if shown and not _is_a_diagnostic(max(shown, key=lambda r: (_is_a_step(r), urgency(r)))):
        say()
    if rows := overview(counted, _MOST_ROWS):
        _print_overview(rows)
    say((tally(results), "bold"))
    if any(result.verdict.is_open and id(result) in hidden for result in counted):
        say((_NOT_CHECKED, "dim"))


def _is_a_step(result: Result) -> bool:
    return result.notes is not None and result.notes.step.excerpt is not None


def _is_of_a_paper(result: Result) -> bool:
    return _is_a_step(result) or bool(getattr(result.claim, "place", ""))


def _is_a_diagnostic(result: Result) -> bool:
    return _is_a_step(result) and result.verdict in _HEADLINES and not result.is_ignored


def _needs_attention(result: Result, strict: bool) -> bool:
    is_flagged = result.verdict.is_flag and not result.is_ignored
    is_bad_input = result.verdict == "unread" and not _is_a_step(result)
    return is_flagged or is_bad_input or result.fails(strict) or result.is_needlessly_accepted


def _print_step(result: Result) -> None:
    if _is_a_diagnostic(result) and result.notes and result.notes.step.excerpt:
        _print_diagnostic(result, result.notes, result.notes.step.excerpt)
        return
    told = ResultText(result)
    said = told.statement if result.verdict == "proved" else "; ".join(told.messages())
    say((f"{result.verdict:<11}", STYLES[result.verdict]), (place_of(result), "bold"), f"  {said}")
    if result.verdict == "proved" or result.accepted:
        for remark, style in _remarks(result):
            say(_INDENT, (remark, style))


def _print_overview(rows: Sequence[Coverage]) -> None:
    columns = columns_of(rows)
    say(("  ".join(columns), "bold"))
    for title, counts, _ in rows:
        say(
            "  ".join(f"{counts[x] or '.':>{len(x)}}" for x in columns),
            f"  {title[:_WIDEST_TITLE]}",
        )
    say()


def print_claim(result: Result, *, alone: bool = False) -> None:
    verdict = (f"{result.verdict:<10} ", STYLES[result.verdict])
    told = ResultText(result)
    if not alone:
        place = getattr(result.claim, "place", "") or (place_of(result) if result.file else "")
        say(verdict, (result.id, "bold"), (aside(place), "dim"))
    say(verdict if alone else _INDENT, told.statement)
    for message in told.messages():
        say(_INDENT, message)
    for remark, style in _remarks(result):
        say(_INDENT, (remark, style))
    if alone and result.cites:
        from theory.library import LIBRARY  # which is slow to build

        for id in result.cites:
            say(_INDENT, (f"cites {id}: {LIBRARY[id].source}", "dim"))
    if result.trusts and alone:
        say(_INDENT, (f"trusts {', '.join(result.trusts)}", "dim"))


def _remarks(result: Result) -> Iterator[tuple[str, str]]:
    told = ResultText(result)
    if told.proviso:
        yield told.proviso, "cyan"
    for origin, assumptions in groupby(told.assumes, lambda assumption: assumption.origin):
        yield f"assumes {'; '.join(fact for fact, _ in assumptions)} ({origin})", "dim"
    yield from ((f"| {line}", "") for line in told.proof)
    if result.verdict == "proved" and result.standing != "established":
        beneath = result.rests_on or result.uses
        yield f"its standing is {result.standing}, since it rests on {', '.join(beneath)}", "yellow"
    if result.trials is not None and result.verdict == "proved":
        yield str(result.trials), "dim" if result.trials.agree else "yellow"
    if result.accepted:
        yield (
            f"{NEEDLESS if result.is_needlessly_accepted else 'accepted'}: {result.accepted}",
            "yellow",
        )


def _print_diagnostic(result: Result, notes: Notes, excerpt: Excerpt) -> None:
    style, margin = STYLES[result.verdict], " " * len(str(excerpt.lines[-1][0]))
    headline = _HEADLINES[result.verdict]
    say((f"{level_of(result)}[{result.verdict}]", style), (f": {headline}", "bold"))
    say((f"{margin}--> ", "blue"), place_of(result))
    for number, line, first, last in excerpt.lines:
        start = max(0, min(first - 20, len(line) - _WIDEST))
        before, marked, after = (
            printable(part.replace("\t", "    "))
            for part in (line[start : first - 1], line[first - 1 : last - 1], line[last - 1 :])
        )
        say((f"{number:>{len(margin)}} | ", "blue"), (before + marked + after)[:_WIDEST].rstrip())
        say(
            (f"{margin} | ", "blue"),
            (" " * len(before), ""),
            (("^" * max(1, len(marked)))[: _WIDEST - len(before)], style),
        )
    for line in _explanation(result, notes):
        say((f"{margin} = ", "blue"), line)
    for comment in comments_for(notes):
        say(f"{margin}       ", (comment, "cyan"))
    if result.correction is not None:
        _print_diff(result.correction, margin)
    say()


def _print_diff(correction: Correction, margin: str) -> None:
    say((f"{margin}--> ", "blue"), f"{correction.file}:{correction.line}:{correction.column}")
    for sign, lines, style in (("-", correction.before, "red"), ("+", correction.after, "green")):
        for i, line in enumerate(lines):
            start = 0 if i else max(0, min(correction.column - 40, len(line) - _WIDEST))
            shown = line[start : start + _WIDEST].replace("\t", "    ").rstrip()
            say((f"{correction.line + i:>{len(margin)}} {sign} {shown}", style))


def _explanation(result: Result, notes: Notes) -> Iterator[str]:
    told = ResultText(result)
    if notes.echo is not None and not notes.alternatives:
        yield f"read as: {told.show}"
        if setting := told.setting:
            yield f"given {'; '.join(setting)}"
    yield from told.messages()
    yield from (remark for remark, _ in _remarks(result))
    if result.verdict.is_finding and notes.suspicion is not None and notes.suspicion.edit:
        yield notes.suspicion.evidence
    if notes.alternatives:
        yield "help: add brackets, or settle the reading with"
    elif result.holds_if:
        yield "help: if that is what you mean, say so before the display with"
    elif notes.comments:
        yield "help: the text nearby suggests"
    elif notes.untied:
        yield "help: say what is known of these with `given`, `let` or `using`"
    elif result.message == notes.step.flaw:
        yield "help: if it is right, `accept` it"
    elif result.verdict != "needs-context" or not result.rests_on:
        yield f"help: {_HELP.get(result.verdict, _HELP['refuted'])}"
