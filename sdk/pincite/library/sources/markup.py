"""An opinion's text from HTML or XML, with its page markers."""

import re

from bs4 import BeautifulSoup, Tag

_BLOCKS = ["p", "div", "blockquote", "center", "li", "tr", "h1", "h2", "h3", "h4", "author", "footnote", "aside"]


def markup_text(markup: str | bytes | Tag) -> str:
    tree = markup if isinstance(markup, Tag) else parsed(markup)
    for element in tree.select("script, style, sup, footnotemark, a.footnote"):
        element.decompose()
    for marker in tree.select(".star-pagination, page-number, .page-label"):
        # Two stars mark a parallel reporter's pages.
        page = re.fullmatch(r"\*?(\d+)", marker.get_text().strip())
        marker.replace_with(f" *{page[1]} " if page else " ")
    for element in tree.find_all("br"):
        element.replace_with("\n")
    for element in tree.find_all(_BLOCKS):
        element.insert(0, "\n\n")
        element.append("\n\n")
    return tree.get_text()


def parsed(markup: str | bytes) -> BeautifulSoup:
    # An opening tag keeps Beautiful Soup from warning that the text looks like XML or a file's name.
    return BeautifulSoup(b"<div>" + markup if isinstance(markup, bytes) else "<div>" + markup, "lxml")
