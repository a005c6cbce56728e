"""The exit statuses."""

NO_FINDINGS, FINDINGS, BAD_INPUT = 0, 1, 2
INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE
