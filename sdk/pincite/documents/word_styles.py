"""Resolve a DOCX paragraph's or run's formatting in the order that Word does."""

import re
from dataclasses import dataclass
from typing import Any

from lxml import etree

from pincite.common.archives import local_name
from pincite.documents.layout import Role

Element = etree._Element
_Properties = dict[str, Any]

_MOST_STYLES_IN_A_CHAIN = 50
_BODY_OUTLINE_LEVEL = "9"
_LEAST_RAISE_POINTS = 2
_POINTS_IN_A_TWIP = 1 / 20
_POINTS_IN_A_CHARACTER = 12
_POINTS = {"pt": 1, "pc": 12, "pi": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_MEASURE = re.compile(r"\s*([-+]?\d{0,9}\.?\d+)\s*(pt|pc|pi|in|cm|mm)?\s*")
_OFF = ("0", "false", "off")

# Tried in order, on a style's name. "Signature Block" and "Text After Quote" are no quotations.
_ROLES_BY_NAME = (
    (re.compile(r"head|title|^toc|^toa|table ?of|caption|signat|closing|address"), Role.HEADING),
    (re.compile(r"after|post|follow"), Role.PROSE),
    (re.compile(r"quot|block"), Role.QUOTATION),
    (re.compile(r"^list"), Role.NUMBERED),
)


@dataclass(frozen=True)
class ParagraphFormat:
    """Indents are in points."""

    style: str
    left: float
    right: float
    role: Role


@dataclass(frozen=True)
class RunFormat:
    """What decides whether a run's text shows, and as what."""

    hidden: bool
    bold: bool
    raised: bool
    font: str


def attribute(element: Element | None, name: str) -> str:
    """An attribute in the element's own namespace, which differs between the format's editions."""
    if element is None:
        return ""
    return element.get(etree.QName(etree.QName(element).namespace, name).text, "")


class Styles:
    """A document's defaults, styles and lists."""

    def __init__(self, styles: Element | None, numbering: Element | None) -> None:
        self._styles = _by_attribute(styles, "style", "styleId")
        self._lists = _by_attribute(numbering, "num", "numId")
        self._list_definitions = _by_attribute(numbering, "abstractNum", "abstractNumId")
        self._paragraph_defaults = _paragraph_properties(_find(styles, "docDefaults/pPrDefault/pPr"))
        self._run_defaults = _run_properties(_find(styles, "docDefaults/rPrDefault/rPr"))
        self._default_style = next((name for name, style in self._styles.items() if _is_default(style)), "")
        self._run_styles: dict[str, _Properties] = {}
        self._paragraph_styles: dict[str, list[_Properties]] = {}

    def paragraph(self, paragraph: Element) -> ParagraphFormat:
        """From the defaults, then each style that its own is based on, then its list, then its direct formatting."""
        direct = _find(paragraph, "pPr")
        named = _value(direct, "pStyle")
        style = named if named in self._styles else self._default_style
        layers = [self._paragraph_defaults, *self._paragraph_style(style), _paragraph_properties(direct)]
        level = self._list_level(_merged(layers))
        if level is not None:
            # A list's indents give way only to those set where the list was applied, or later.
            applied = max(place for place, layer in enumerate(layers) if "numId" in layer or "ilvl" in layer)
            layers.insert(applied, _paragraph_properties(_find(level, "pPr")))
        found = _merged(layers)
        role = _role(self._role_by_name(named), found, level)
        return ParagraphFormat(style, found.get("left", 0), found.get("right", 0), role)

    def run(self, run: Element, paragraph: ParagraphFormat) -> RunFormat:
        """From the defaults, the paragraph's style, the character style and its direct formatting."""
        properties = _find(run, "rPr")
        direct = _run_properties(properties)
        from_paragraph = self._run_style(paragraph.style)
        from_character = self._run_style(_value(properties, "rStyle"))

        def toggled(name: str) -> bool:
            # A character style switches off what the paragraph's style has switched on.
            by_styles = from_paragraph.get(name, False) != from_character.get(name, False)
            return bool(direct.get(name, self._run_defaults.get(name, False) or by_styles))

        found = _merged([self._run_defaults, from_paragraph, from_character, direct])
        raised = found.get("vertAlign") == "superscript" or found.get("position", 0) >= _LEAST_RAISE_POINTS
        return RunFormat(toggled("vanish"), toggled("b"), raised, found.get("font", ""))

    def _chain(self, style_id: str) -> list[Element]:
        """The style last, after those that it is based on."""
        chain: list[Element] = []
        while style_id in self._styles and len(chain) < _MOST_STYLES_IN_A_CHAIN:
            style = self._styles[style_id]
            if style in chain:
                break
            chain.insert(0, style)
            style_id = _value(style, "basedOn")
        return chain

    def _paragraph_style(self, style_id: str) -> list[_Properties]:
        if style_id not in self._paragraph_styles:
            layers = [_paragraph_properties(_find(style, "pPr")) for style in self._chain(style_id)]
            self._paragraph_styles[style_id] = layers
        return self._paragraph_styles[style_id]

    def _run_style(self, style_id: str) -> _Properties:
        if style_id not in self._run_styles:
            layers = [_run_properties(_find(style, "rPr")) for style in self._chain(style_id)]
            self._run_styles[style_id] = _merged(layers)
        return self._run_styles[style_id]

    def _role_by_name(self, style_id: str) -> Role:
        """The nearest style whose name says anything decides."""
        names = [_value(style, "name") or attribute(style, "styleId") for style in reversed(self._chain(style_id))]
        for name in names or [style_id]:
            for pattern, role in _ROLES_BY_NAME:
                if pattern.search(name.lower()):
                    return role
        return Role.PROSE

    def _list_level(self, properties: _Properties) -> Element | None:
        """The definition of a paragraph's level in its list. A numId of 0 takes a paragraph out of any list."""
        list_id = properties.get("numId", "0")
        if list_id == "0" or list_id not in self._lists:
            return None
        definition = self._list_definitions.get(_value(self._lists[list_id], "abstractNumId"))
        if list_style := _value(definition, "numStyleLink"):
            linked = self._lists.get(_value(self._styles.get(list_style), "pPr/numPr/numId"))
            definition = self._list_definitions.get(_value(linked, "abstractNumId"))
        levels = _by_attribute(definition, "lvl", "ilvl")
        number = properties.get("ilvl", "0")
        override = _find(_by_attribute(self._lists[list_id], "lvlOverride", "ilvl").get(number), "lvl")
        return levels.get(number) if override is None else override


def _role(by_name: Role, properties: _Properties, level: Element | None) -> Role:
    if by_name in (Role.QUOTATION, Role.HEADING):
        return by_name
    if properties.get("outlineLvl", _BODY_OUTLINE_LEVEL) != _BODY_OUTLINE_LEVEL:
        return Role.HEADING
    if properties.get("jc") in ("center", "right", "end"):
        return Role.HEADING
    number_format = _value(level, "numFmt")
    if number_format == "bullet":
        return Role.BULLET
    if number_format == "none":
        return by_name
    if properties.get("numId", "0") != "0" or properties.get("hanging"):
        return Role.NUMBERED
    return by_name


def _paragraph_properties(element: Element | None) -> _Properties:
    found: _Properties = {}
    for child in () if element is None else element:
        tag = local_name(child)
        if tag == "ind":
            found |= _indents(child)
        elif tag == "numPr":
            found |= {local_name(part): attribute(part, "val") for part in child}
        elif tag in ("jc", "outlineLvl"):
            found[tag] = attribute(child, "val")
    return found


def _indents(element: Element) -> _Properties:
    """Only those that it sets. The others are inherited, each on its own."""
    found: _Properties = {}
    for side, names in {"left": ("left", "start"), "right": ("right", "end"), "hanging": ("hanging",)}.items():
        for name in names:
            if measure := attribute(element, name):
                found[side] = _points(measure, _POINTS_IN_A_TWIP)
            if in_characters := _points(attribute(element, f"{name}Chars"), _POINTS_IN_A_CHARACTER / 100):
                found[side] = in_characters
    if first_line := attribute(element, "firstLine"):
        found.setdefault("hanging", max(-_points(first_line, _POINTS_IN_A_TWIP), 0))
    return found


def _run_properties(element: Element | None) -> _Properties:
    found: _Properties = {}
    for child in () if element is None else element:
        tag = local_name(child)
        if tag in ("vanish", "b"):
            found[tag] = attribute(child, "val") not in _OFF
        elif tag == "vertAlign":
            found[tag] = attribute(child, "val")
        elif tag == "position":
            found[tag] = _points(attribute(child, "val"), 1 / 2)
        elif tag == "rFonts" and (font := attribute(child, "asciiTheme") or attribute(child, "ascii")):
            found["font"] = font
    return found


def _points(measure: str, bare_unit: float) -> float:
    """A measure such as "1440", "1439.99" or "2.54cm". One with no unit counts `bare_unit` points each."""
    match = _MEASURE.fullmatch(measure[:40])
    if match is None:
        return 0
    return float(match[1]) * _POINTS.get(match[2], bare_unit)


def _merged(layers: list[_Properties]) -> _Properties:
    return {name: value for layer in layers for name, value in layer.items()}


def _is_default(style: Element) -> bool:
    return attribute(style, "type") in ("paragraph", "") and attribute(style, "default") not in ("", *_OFF)


def _by_attribute(parent: Element | None, tag: str, key: str) -> dict[str, Element]:
    children = [] if parent is None else parent.findall(f"{{*}}{tag}")
    return {attribute(child, key): child for child in children if attribute(child, key)}


def _find(parent: Element | None, path: str) -> Element | None:
    return None if parent is None else parent.find("{*}" + path.replace("/", "/{*}"))


def _value(parent: Element | None, path: str) -> str:
    return attribute(_find(parent, path), "val")
