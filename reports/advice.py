"""The comments that would give a step its context, ready to paste."""

from reports.mathematics import Typesetter
from theory.documents.model import Notes
from theory.documents.source.files import MARKDOWN_SUFFIXES


def comments_for(notes: Notes) -> list[str]:
    lines = list(notes.comments)
    if notes.conditions:
        typesetter = Typesetter(notes.notation)
        lines.append("given " + ", ".join(typesetter.latex(term) for term in notes.conditions))
    for choice in notes.alternatives[0].choices[:1] if notes.alternatives else ():
        best = next((a for a in notes.alternatives if a.verdict == "proved"), notes.alternatives[0])
        for own in best.choices or [choice]:
            declares = own.kind == "bracket"
            word = "function" if own.reading == "function" else "number"
            lines.append(
                f"{word} {own.subject}" if declares else f"convention {own.kind} = {own.reading}"
            )
    is_markdown = (notes.step.file or "").lower().endswith(MARKDOWN_SUFFIXES)
    shell = "<!-- lemmata: {} -->" if is_markdown else "% lemmata: {}"
    return [shell.format(" ".join(line.split())) for line in dict.fromkeys(lines)]
