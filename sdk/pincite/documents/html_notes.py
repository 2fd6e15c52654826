"""Find a web page's footnotes: links whose text is a note's number, and the blocks that they lead to."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, partial
from urllib.parse import unquote

from lxml import etree

Element = etree._Element

_MARK = re.compile(r"[\[(]?(?:FN ?)?(\d{1,4}|[ivxlc]{1,7}|[a-z]|[*†‡]{1,4})[\]).]?")
_ENDNOTE = re.compile("edn|endnote")
_HOLDERS = ("p", "div", "li", "aside", "dd", "td", "section")


@dataclass(repr=False)
class Notes:
    """The labels are such as "footnote 3"."""

    calls: dict[Element, str] = field(default_factory=dict)
    bodies: dict[Element, str] = field(default_factory=dict)
    links_back: set[Element] = field(default_factory=set)


def find_notes(root: Element) -> Notes:
    """Word, LibreOffice, Google Docs and Markdown's converters all link a call to its note, and most link back."""
    order = {element: place for place, element in enumerate(root.iter())}
    anchors = {name: element for element in order for name in (element.get("id"), element.get("name")) if name}
    targets = {}
    for link in root.iter("a"):
        address = link.get("href", "")
        if address.startswith("#") and unquote(address[1:]) in anchors:
            targets[link] = anchors[unquote(address[1:])]
    links_to: dict[Element | None, list[Element]] = defaultdict(list)
    for link, target in targets.items():
        links_to[target].append(link)
    linked = set(targets.values())
    holder = cache(partial(_holder, linked=linked))

    notes = Notes()
    for link, target in targets.items():
        mark = _MARK.fullmatch("".join(map(str, link.itertext())).strip())
        if mark is None or order[target] < order[link]:
            continue
        body = holder(target)
        if body is None or body in link.iterancestors():
            continue
        if body in notes.bodies:  # a second call to the same note
            notes.calls[link] = notes.bodies[body]
            continue
        to_the_call = links_to[link] + links_to[next(link.iterancestors("sup"), None)]
        links_back = {back for back in to_the_call if body in back.iterancestors()}
        if links_back or _is_raised(link):
            kind = "endnote" if _ENDNOTE.search(link.get("href", "")) else "footnote"
            notes.calls[link] = f"{kind} {mark[1]}"
            notes.bodies[body] = notes.calls[link]
            notes.links_back |= links_back
    return notes


def _holder(target: Element, linked: set[Element]) -> Element | None:
    """The block that holds the whole note: the target's own, or a division that wraps this note alone."""
    block = target if target.tag in _HOLDERS else next(target.iterancestors(*_HOLDERS), None)
    if block is None or block.tag != "p" or block.getprevious() is not None:
        return block
    wrapper = block.getparent()
    if wrapper is None or wrapper.tag not in _HOLDERS:
        return block
    holds_another = any(element in linked for later in block.itersiblings() for element in later.iter())
    return block if holds_another else wrapper


def _is_raised(link: Element) -> bool:
    parent = link.getparent()
    in_superscript = parent is not None and parent.tag == "sup"
    return in_superscript or link.find(".//sup") is not None or link.get("role") == "doc-noteref"
