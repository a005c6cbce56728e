"""The macros that a document's YAML header defines."""

import re
from collections.abc import Iterator

import yaml


def header_of(text: str) -> yaml.MappingNode | None:
    """None if it is no mapping in YAML, as the text between two rules is not."""
    try:
        header = yaml.compose(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return header if isinstance(header, yaml.MappingNode) else None


def _entries(node: yaml.Node | None) -> dict[str, yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def myst_definitions(header: yaml.Node | None) -> Iterator[tuple[int, str]]:
    """Each entry under `math:` as LaTeX, with its offset in the header."""
    for name, value in _entries(_entries(header).get("math")).items():
        body = _entries(value).get("macro", value)
        if isinstance(body, yaml.ScalarNode) and re.fullmatch(r"\\?[A-Za-z]+", name):
            count = max(map(int, re.findall(r"#(\d)", body.value)), default=0)
            parameters = "".join(f"#{n + 1}" for n in range(count))
            macro = "\\" + name.removeprefix("\\")
            yield body.start_mark.index, rf"\def{macro}{parameters}{{{body.value}}}"


def values_in(text: str) -> Iterator[tuple[int, str]]:
    """Each string with its offset, wherever pandoc or Quarto may take LaTeX from."""
    for token in yaml.scan(text, yaml.SafeLoader):
        if isinstance(token, yaml.ScalarToken):
            yield token.start_mark.index, token.value
