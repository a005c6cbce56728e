"""Claims, their readers and their graph; the kernel that decides them and the search beside it."""

DEFAULT_PAPER = "cucker-smale"
DEFAULT_TIMEOUT = 5.0  # seconds for each claim
RECHECK_TIMEOUT = 60.0
IGNORABLE = ("suspect", "needs-context", "undecided", "ambiguous", "unread")  # verdicts
