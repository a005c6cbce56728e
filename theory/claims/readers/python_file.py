"""A `.py` target: the one kind of file that is run. It exports `CLAIMS`."""

import runpy
import sys
import traceback
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from pathlib import Path

from numerics.terms.errors import InputError
from theory.claims.claim import Claim


def read_python(path: Path) -> list[Claim]:
    # Last on the path: the file can import its neighbours, which cannot shadow our packages.
    folder = str(path.resolve().parent)
    sys.path.append(folder)
    try:
        with redirect_stdout(sys.stderr):
            exported = runpy.run_path(str(path), run_name="lemmata_target").get("CLAIMS")
            if isinstance(exported, Iterable):
                exported = list(exported.values() if isinstance(exported, Mapping) else exported)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f":{f.lineno}" for f in reversed(frames) if f.filename == str(path)), "")
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{path}{line}: {kind}{error}") from None
    finally:
        sys.path.remove(folder)
    if not isinstance(exported, list) or not all(isinstance(item, Claim) for item in exported):
        raise InputError(f"{path} must set CLAIMS to a list of lemmata.Claim objects")
    return exported
