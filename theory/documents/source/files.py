"""The files of a paper. Nothing outside its project is read."""

import re
from collections.abc import Iterable
from os.path import relpath
from pathlib import Path
from unicodedata import normalize

from numerics.terms.errors import InputError
from theory.claims.readers.text_files import read_text, read_with_gaps
from theory.documents.source.disk import Disk
from theory.documents.source.reader import as_seen
from theory.documents.syntax.tokens import Source, Token, Tokens, Unreadable, tokenize

MARKDOWN_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".ipynb")  # in lower case
DOCUMENT_SUFFIXES = (".tex", *MARKDOWN_SUFFIXES)
LARGEST_SOURCE = 4 << 20
DEEPEST_INPUT = 30
MOST_INPUTS = 2000

_STYLE = re.compile(
    r".*\.(sty|cls|clo|def|cfg|fd|ldf|ltx|rtx|dfu|mkii)"
    r"|((tikz|pgf)\w+(\.\w+)*\.code|glyphtounicode(-\w+)?"
    r"|(x|rl)?epsf|psfig|xy(pic|v2|all|arc|arrow|curve|frame|matrix|poly|tips|2cell)?|amssym|mssymb"
    r"|(pre|post)?pictex(wd)?|supp-pdf|pdfcolor|colordvi|insbox|binhex|ushyphex|texdraw|txdtools"
    r"|pstricks|pst-\w+|pgf(core|for|keys|math|plots)?|eplain|x?keyval|xstring|listofitems|simplekv"
    r"|miniltx|texnames|pdf-trans|pdftexconfig|ulem|cyracc|Qcircuit|chemfig|esint|mathlig|wasyfont"
    r"|(expl3|xparse)-generic|longdiv|kvmacros|scrload|apnum|transfig|pgf(tree|subpic)|tikz-qtree"
    r"|tokcycle|null|(?P<word>random|diagrams|tikz|rotate|fontspec))(\.tex)?"
)
_NOTICE = re.compile(r"copyright|licen[cs]e|lppl|docstrip|public domain", re.IGNORECASE)
_PICTURES = (".pgf", ".tikz", ".pdf_tex", ".eps_tex", ".ps_tex", ".pdf_t", ".pdftex_t", ".pstex_t")
_GENERATED = re.compile(r".*\.(aux|bbl|toc|lof|lot|ind|idx|gls|nls|out|ent|brf|nav|snm)")


def is_style(name: str, *, in_body: bool = False) -> bool:
    """A class, a package, or macros that come with TeX. Some have a name that a chapter may."""
    match = _STYLE.fullmatch(Path(name).name)
    return match is not None and not (in_body and match["word"])


def is_published(style: Source) -> bool:
    """Such a class or package may input files that were installed with it."""
    return _NOTICE.search(style.text) is not None


def is_generated(name: str) -> bool:
    return _GENERATED.fullmatch(name) is not None


def is_picture(name: str) -> bool:
    """A program draws it, and a repository often leaves it out, as it does an image."""
    return name.lower().removesuffix(".tex").endswith(_PICTURES)


def is_hidden(relative: Path) -> bool:
    return any(part.startswith(".") for part in relative.parts)


def project_of(main: Path) -> Path:
    """The repository that holds the file, or else the file's own folder."""
    folder = main.resolve().parent
    candidates = (f for f in (folder, *folder.parents) if f not in (Path.home(), Path(f.anchor)))
    return next((f for f in candidates if (f / ".git").exists()), folder)


def top_of(source: Source) -> Source:
    """The file that inputs this one, however deep."""
    return source if source.parent is None else top_of(source.parent)


def _is_within(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and not is_hidden(path.relative_to(root))


class Sources:
    """Of one reading. A file that has not changed is the same object as in the one before."""

    def __init__(self, earlier: "Sources | None" = None) -> None:
        self._seen: dict[Source, list[Token] | None] = {}
        self._spare = {
            (own.name, own.text, own.path, own.parent): (own, tokens)
            for own, tokens in (earlier._seen if earlier else {}).items()
        }

    def __getstate__(self) -> object:
        """To load tokens would take as long as to make them."""
        return {"_seen": dict.fromkeys(self._seen), "_spare": {}}

    def source(self, name: str, text: str, path: Path, parent: Source | None = None) -> Source:
        key = name, text, path, parent
        source, tokens = self._spare.pop(key, (Source(*key), None))
        self._seen[source] = tokens
        return source

    def as_seen(self, source: Source) -> list[Token]:
        tokens = self._seen[source] = self._seen[source] or as_seen(tokenize(source))
        return tokens


class Project:
    def __init__(
        self,
        main: Path,
        root: Path | None = None,
        disk: Disk | None = None,
        earlier: Sources | None = None,
    ) -> None:
        self.disk, self.sources = disk or Disk(), Sources(earlier)
        self._ask = self.disk.ask
        self.folder, self._is_confined = main.parent, root is not None
        self.root = self._ask(project_of, main) if root is None else self._ask(Path.resolve, root)
        self.main = self.named(main)
        self.real_folder = self._ask(Path.resolve, self.folder)
        self.is_markdown = main.suffix.lower() != ".tex"
        self.imported: list[Path] = []  # the folders of the imports in progress, from its own
        self.written: dict[str, Tokens] = {}  # by filecontents, for each file's name
        self.outputs: set[Path] = set()  # that a run of TeX would write, without .tex
        self._inputs = 0

    def named(self, path: Path) -> Source:
        """A file that the user names, which may be anywhere."""
        text = self._ask(read_text, path, LARGEST_SOURCE)
        return self.sources.source(str(path), text, self._ask(Path.resolve, path))

    def find(self, names: Iterable[str], caller: Token, others: Iterable[str] = ()) -> Path | None:
        """In an import's folder, beside the main file, in the others, or beside the caller."""
        here = caller.source.path.parent if caller.source.path else self.folder
        relative = [*self.imported[::-1], Path(), *map(Path, others)]
        folders = [*(self.folder / folder for folder in relative), here]
        outside, roots = "", self._roots_for(caller)
        # An accent may be a character of its own in the name of a file, as macOS once saved it.
        for name in (form for own in names for form in dict.fromkeys([own, normalize("NFD", own)])):
            for folder in folders:
                try:
                    real: Path = self._ask(Path.resolve, folder / name)
                    if not any(_is_within(real, root) for root in roots):
                        outside = name
                    elif self._ask(Path.is_file, real):
                        return real
                except (OSError, RuntimeError, ValueError):
                    continue  # no file can have such a name
        if outside:
            raise Unreadable(caller, f"{outside} is outside the project; --root widens the project")
        return None

    def _roots_for(self, caller: Token) -> list[Path]:
        """A preamble may also input from its own project, which the document may not."""
        top = top_of(caller.source).path
        if self._is_confined or top is None or top == self.main.path:
            return [self.root]
        return [self.root, self._ask(project_of, top)]

    def open(self, path: Path, caller: Token, *, is_foreign: bool = False) -> Source:
        """A foreign file's comments may be in any encoding."""
        chain: list[Source] = [caller.source]
        while chain[-1].parent is not None:
            chain.append(chain[-1].parent)
        shown = self.folder / relpath(path, self.real_folder)
        self._inputs += 1
        if any(source.path == path for source in chain):
            raise InputError(f"{caller.place}: {shown} inputs itself")
        if len(chain) > DEEPEST_INPUT:
            raise InputError(
                f"{caller.place}: inputs nest more than {DEEPEST_INPUT} deep, the limit"
            )
        if self._inputs > MOST_INPUTS:
            raise InputError(f"{caller.place}: there are more than {MOST_INPUTS} inputs, the limit")
        try:
            text = self._ask(read_with_gaps if is_foreign else read_text, shown, LARGEST_SOURCE)
        except InputError as error:
            raise Unreadable(caller, str(error)) from None
        except OSError as error:
            raise Unreadable(caller, f"{shown} cannot be read: {error.strerror}") from None
        return self.sources.source(str(shown), text, path, caller.source)
