"""The facts that a document gives each of its steps, with their scopes and origins."""
