"""Named theorems that any proof may cite. Certificates store their ids, so none is ever changed."""

from theory.library import analysis, arrays, averages, functions
from theory.library.entry import Cited

LIBRARY: dict[str, Cited] = {
    entry.id: entry
    for module in (analysis, arrays, averages, functions)
    for entry in module.entries()
}
STATEMENTS = {id: entry.statement for id, entry in LIBRARY.items()}
