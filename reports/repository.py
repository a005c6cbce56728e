"""A file's path as a code host knows it."""

from pathlib import Path


def _repository_of(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def path_in_repository(file: str) -> Path:
    """Relative to the repository, or else to the current folder; absolute if it is in neither."""
    path, here = Path(file).resolve(), Path.cwd().resolve()
    # Ours comes first, since the file may lie in one of its submodules.
    for root in (_repository_of(here), _repository_of(path.parent), here):
        if root is not None and path.is_relative_to(root):
            return path.relative_to(root)
    return path
