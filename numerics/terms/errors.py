"""The one error that means "your input is at fault"."""


class InputError(ValueError):
    """Input that lemmata refuses. The message names the cause and is fit to show to a user."""
