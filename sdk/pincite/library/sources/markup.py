"""An opinion's text from HTML or XML, with its page markers."""

import re

from bs4 import BeautifulSoup, Tag

PAGE_MARKERS = ".star-pagination, page-number, .page-label"

_BLOCKS = ["p", "div", "blockquote", "center", "li", "tr", "h1", "h2", "h3", "h4", "author", "footnote", "aside"]
_NOT_THE_TEXT = "script, style, sup, footnotemark, a.footnote, a.footnotemark"
# A control code stands for a marker until its place is settled. No opinion has one.
_HELD_MARKER = re.compile(r"\x1a(\d+)\x1a")
_HELD_IN_A_WORD = re.compile(r"(?<=\S)(\x1a\d+\x1a)([^\s\x1a]*)")
_IN_A_WORD = re.compile(r"(?<=[^\W\d_])(\*\d{1,5})([^\W\d_]\S*)")


def markup_text(markup: str | bytes | Tag) -> str:
    """Return the text, with a blank line between paragraphs and "*690" where a page begins. A Tag is changed."""
    tree = markup if isinstance(markup, Tag) else parsed(markup)
    for element in tree.select(_NOT_THE_TEXT):
        element.decompose()
    for marker in tree.select(PAGE_MARKERS):
        page = page_number(marker)
        marker.replace_with(f"\x1a{page}\x1a" if page else "")
    for element in tree.find_all("br"):
        element.replace_with("\n")
    for element in tree.find_all(_BLOCKS):
        element.insert(0, "\n\n")
        element.append("\n\n")
    text = _HELD_IN_A_WORD.sub(r"\2\1", tree.get_text())
    return _HELD_MARKER.sub(r" *\1 ", text)


def page_number(marker: Tag) -> str | None:
    """Return the page that a marker begins. None for a parallel reporter's, which has two stars."""
    page = re.fullmatch(r"\*?(\d+)", marker.get_text().strip())
    return page[1] if page else None


def markers_after_words(text: str) -> str:
    """Turn "pay*659ment" into "payment *659", so that the word can be searched for and quoted."""
    return _IN_A_WORD.sub(r"\2 \1", text)


def parsed(markup: str | bytes) -> BeautifulSoup:
    """Parse HTML or XML, or a fragment of it."""
    # An opening tag keeps Beautiful Soup from warning that the text looks like XML or a file's name.
    return BeautifulSoup(b"<div>" + markup if isinstance(markup, bytes) else "<div>" + markup, "lxml")
