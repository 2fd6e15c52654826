"""The CSS that applies to each element of a web page. Nothing is fetched, so linked style sheets are not read."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cssselect2
import tinycss2
from lxml import etree

Style = dict[str, Any]
"""From a property to its value's first token."""

_POINTS = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "em": 12, "rem": 12, "ex": 6}
_PAGE_WIDTH_POINTS = 468
_FARTHEST_POINTS = 10_000
# Where the right and the left side stand in a margin or padding of one to four values.
_SIDES = {1: (0, 0), 2: (1, 1), 3: (1, 1), 4: (1, 3)}
_ALIASES = {"margin-inline-start": "margin-left", "padding-inline-start": "padding-left"}


class StyleSheets:
    """A page's own style sheets."""

    def __init__(self, root: etree._Element) -> None:
        self._matcher = cssselect2.Matcher()
        for sheet in root.iter("style"):
            if sheet.get("media", "").strip().lower() == "print":
                continue
            for rule in tinycss2.parse_stylesheet(sheet.text or "", skip_comments=True, skip_whitespace=True):
                if rule.type == "qualified-rule":
                    self._add(rule)

    def style(self, element: cssselect2.ElementWrapper) -> Style:
        """What the sheets and its own attribute declare for an element. Nothing is inherited."""
        declarations = []
        for _, _, pseudo_element, declared in self._matcher.match(element):
            if pseudo_element is None:
                declarations += declared
        if inline := element.etree_element.get("style"):
            declarations += _declarations(inline)
        declarations.sort(key=lambda declaration: declaration[2])
        return {name: token for name, token, _ in declarations}

    def _add(self, rule: Any) -> None:
        declared = list(_declarations(rule.content))
        with suppress(cssselect2.SelectorError):  # as in a browser
            for selector in cssselect2.compile_selector_list(rule.prelude):
                self._matcher.add_selector(selector, declared)


def word(style: Style, name: str) -> str:
    """A property's keyword or string, in lower case. Empty if it has none."""
    token = style.get(name)
    return str(token.value).lower() if token is not None and token.type in ("ident", "string") else ""


def points(style: Style, name: str) -> float:
    """A property's length. Zero if it has none."""
    token = style.get(name)
    if token is None or token.type not in ("dimension", "percentage"):
        return 0
    unit = _PAGE_WIDTH_POINTS / 100 if token.type == "percentage" else _POINTS.get(token.lower_unit, 0)
    return float(max(-_FARTHEST_POINTS, min(token.value, _FARTHEST_POINTS)) * unit)


def _declarations(content: Any) -> Iterator[tuple[str, Any, bool]]:
    """Each property, its first token, and whether it is marked as important."""
    for declaration in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if declaration.type != "declaration":
            continue
        name = _ALIASES.get(declaration.lower_name, declaration.lower_name)
        tokens = [token for token in declaration.value if token.type not in ("whitespace", "comment")]
        if name in ("margin", "padding") and len(tokens) in _SIDES:
            right, left = _SIDES[len(tokens)]
            yield f"{name}-right", tokens[right], declaration.important
            yield f"{name}-left", tokens[left], declaration.important
        elif name == "font-family":
            yield name, _first_family(declaration.value), declaration.important
        elif tokens:
            yield name, tokens[0], declaration.important


def _first_family(tokens: list[Any]) -> Any:
    """As one string, whether or not it was written in quotation marks."""
    family = tinycss2.serialize(tokens).partition(",")[0].strip(" \t\n\"'")
    return tinycss2.ast.StringToken(0, 0, family, family)
