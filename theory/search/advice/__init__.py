"""Simple conditions under which a failing statement is proved."""
