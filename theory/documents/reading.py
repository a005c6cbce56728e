"""A file's steps."""

from pathlib import Path

from theory.documents.model import Step
from theory.documents.source.expansion import Expander
from theory.documents.source.files import Project
from theory.documents.source.markdown import markdown_tokens
from theory.documents.source.scanning import Scanner
from theory.documents.steps import steps_of
from theory.latex.tokens import tokenize


def read_document(path: Path, root: Path | None = None) -> list[Step]:
    project = Project(path, root)
    lexer = markdown_tokens if path.suffix.lower() == ".md" else tokenize
    return steps_of(Scanner(Expander(project), list(lexer(project.main))).run())
