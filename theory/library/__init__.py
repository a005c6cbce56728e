"""Named theorems that any proof may cite. Certificates store their ids, so none is ever changed."""

from theory.library import analysis, arrays, averages, functions
from theory.library.entry import Cited
from theory.library.titles import title_of

LIBRARY: dict[str, Cited] = {
    entry.id: entry
    for module in (analysis, arrays, averages, functions)
    for entry in module.entries()
}
STATEMENTS = {id: entry.statement for id, entry in LIBRARY.items()}
TITLES = {id: title_of(id) for id in LIBRARY}
