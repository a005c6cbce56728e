"""The comments that would give a step its context, ready to paste."""

from reports.mathematics import Typesetter
from theory.documents.model import Notes
from theory.documents.source.files import MARKDOWN_SUFFIXES


def comments_for(notes: Notes) -> list[str]:
    lines = list(notes.comments)
    if notes.conditions:
        typesetter = Typesetter(notes.notation)
        lines.append("given " + ", ".join(typesetter.latex(term) for term in notes.conditions))
    if notes.alternatives and (first := notes.alternatives[0]).choices:
        best = next(
            (reading for reading in notes.alternatives if reading.verdict == "proved"), first
        )
        for choice in best.choices or first.choices[:1]:
            if choice.kind == "bracket":
                word = "function" if choice.reading == "function" else "number"
                lines.append(f"{word} {choice.subject}")
            else:
                lines.append(f"convention {choice.kind} = {choice.reading}")
    is_markdown = (notes.step.file or "").lower().endswith(MARKDOWN_SUFFIXES)
    shell = "<!-- lemmata: {} -->" if is_markdown else "% lemmata: {}"
    return [shell.format(" ".join(line.split())) for line in dict.fromkeys(lines)]
