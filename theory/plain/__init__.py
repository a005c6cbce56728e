"""The plain syntax of claims, and the checks on any term that a user gives."""
