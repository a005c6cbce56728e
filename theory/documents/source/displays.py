"""The names that give a document its structure."""

DISPLAYS = (
    "equation align gather multline eqnarray flalign alignat xalignat xxalignat displaymath "
    "dmath dseries darray IEEEeqnarray subeqnarray numcases subnumcases empheq"
)
DISPLAY_COMMANDS = frozenset(f"\\{name}{star}" for name in DISPLAYS.split() for star in ("", "*"))
DISPLAY_ENDS = frozenset(rf"\end{command[1:]}" for command in DISPLAY_COMMANDS)
DISPLAY_FENCES = DISPLAY_COMMANDS | DISPLAY_ENDS | {r"\[", r"\]"}
SECTIONS = [
    f"\\{name}"
    for name in "part chapter section subsection subsubsection paragraph subparagraph".split()
]
