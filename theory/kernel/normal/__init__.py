"""Normal forms of typed terms, by the laws that hold with no side condition.

They are laws of the kernel's own values, which `meaning` describes: 1/0 is 0, as is the inverse of
a singular matrix. So nothing cancels against its reciprocal, and a body whose meaning depends on
where it has a value, such as that of a limit or a gradient, is left as it was written.
"""
