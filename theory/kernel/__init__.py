"""The only code that makes a decisive verdict. It replays evidence, and never searches."""
