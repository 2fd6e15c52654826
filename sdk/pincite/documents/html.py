"""HTML, read as a browser shows it with scripts off."""

import re
from dataclasses import dataclass, replace

from bs4.dammit import EncodingDetector
from cssselect2 import ElementWrapper
from lxml import etree

from pincite.common.decoding import decode
from pincite.documents.document import Document, call_to
from pincite.documents.html_notes import Element, find_notes
from pincite.documents.html_styles import Style, StyleSheets, points, word
from pincite.documents.layout import Layout, Role, blocks_of
from pincite.documents.plain import text_blocks
from pincite.documents.typography import in_font, when_raised
from pincite.errors import InputError

MAX_MARKUP_CHARACTERS = 50_000_000
MAX_DEPTH = 256

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "center", "caption", "address", "th"}
_BLOCKS = _HEADINGS | {
    *("body", "p", "div", "blockquote", "pre", "hr", "form", "fieldset", "details", "summary"),
    *("main", "article", "section", "aside", "nav", "header", "footer", "figure", "figcaption"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td"),
}
_NOT_SHOWN = {"title", "script", "style", "template", "del", "xml", "iframe", "svg", "select", "noframes"}
_WORD_COMMENT_CLASSES = {"msocomanchor", "msocomtxt", "msocomoff", "MsoCommentReference"}
# Mail programs put an earlier message in a blockquote.
_REPLY_CLASSES = {"gmail_quote", "protonmail_quote", "yahoo_quoted", "iosymail"}
_BROWSER_INDENT_POINTS = 30
# A browser shows what follows these tags, and lxml would drop it.
_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n\f]+")
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class _Setting:
    """What an element hands down to those inside it."""

    left: float = 0
    right: float = 0
    role: Role = Role.PROSE
    footnote: str | None = None
    font: str = ""
    raised: bool = False
    bold: bool = False
    invisible: bool = False
    preformatted: bool = False


def read_html(data: bytes, name: str, charset: str | None = None) -> Document:
    """`charset` is what an e-mail says of the page, and counts for more than what the page says of itself."""
    charset = charset or EncodingDetector.find_declared_encoding(data, is_html=True)
    markup = _END_OF_PAGE.sub("", decode(data, name, charset=charset, limit=MAX_MARKUP_CHARACTERS))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup.replace("\0", "").encode(errors="replace"), parser)
    if root is None:
        return Document.of(name, [])
    try:
        reader = _Reader(root)
        reader.read(ElementWrapper.from_html_root(root), _Setting(), depth=0)
    except RecursionError:
        raise InputError(f"{name} is nested more than {MAX_DEPTH} deep, which is the limit.") from None
    return Document.of(name, blocks_of(reader.paragraphs))


class _Reader:
    def __init__(self, root: Element) -> None:
        self._sheets = StyleSheets(root)
        self._notes = find_notes(root)
        self._pieces: list[str] = []
        self._is_all_bold = True
        self.paragraphs: list[Layout] = []

    def read(self, wrapper: ElementWrapper, outer: _Setting, depth: int) -> None:
        """Add an element's text to the paragraphs."""
        if depth > MAX_DEPTH:
            raise RecursionError
        element = wrapper.etree_element
        style = self._sheets.style(wrapper)
        if _is_hidden(element, style) or element in self._notes.links_back:
            return
        if element in self._notes.calls:
            self._pieces.append(call_to(self._notes.calls[element]))
            return
        if element.tag == "br":
            self._pieces.append("\n")
            return
        setting = _inline_setting(element, style, outer)
        is_block = depth == 0 or element in self._notes.bodies or _is_block(element, style)
        if is_block:
            self._end_paragraph(outer)
            setting = _block_setting(element, style, setting)
        if element in self._notes.bodies:
            setting = _Setting(footnote=self._notes.bodies[element])
        if element.tag == "q":  # a browser supplies its marks
            self._add("“", setting)
        self._add(element.text, setting)
        for child in wrapper.iter_children():
            self.read(child, setting, depth + 1)
            self._add(child.etree_element.tail, setting)
        if element.tag == "q":
            self._add("”", setting)
        if is_block:
            self._end_paragraph(setting)

    def _add(self, text: str | None, setting: _Setting) -> None:
        if not text or setting.invisible:
            return
        if not setting.preformatted:
            text = _SPACE.sub(" ", text)
        text = in_font(text, setting.font)
        if setting.raised:
            text = when_raised(text, self._pieces[-1] if self._pieces else "")
        self._pieces.append(text)
        self._is_all_bold = self._is_all_bold and (setting.bold or not text.strip())

    def _end_paragraph(self, setting: _Setting) -> None:
        text = "".join(self._pieces)
        role = Role.HEADING if self._is_all_bold and setting.role is not Role.QUOTATION else setting.role
        self._pieces = []
        self._is_all_bold = True
        if not text.strip():
            return
        if setting.preformatted:
            parts = [(block.text, Role.QUOTATION if block.set_off else role) for block in text_blocks(text)]
        else:
            parts = [(part, role) for part in _BLANK_LINE.split(text)]
        for part, part_role in parts:
            self.paragraphs.append(Layout(part, setting.left, setting.right, part_role, setting.footnote))


def _is_hidden(element: Element, style: Style) -> bool:
    if element.tag in _NOT_SHOWN or element.get("hidden") is not None:
        return True
    if word(style, "display") == "none" or word(style, "mso-hide") == "all":
        return True
    return word(style, "mso-element") == "comment-list" or bool(_classes(element) & _WORD_COMMENT_CLASSES)


def _is_block(element: Element, style: Style) -> bool:
    if display := word(style, "display"):
        return not display.startswith(("inline", "contents"))
    return element.tag in _BLOCKS


def _inline_setting(element: Element, style: Style, outer: _Setting) -> _Setting:
    weight = word(style, "font-weight")
    visibility = word(style, "visibility")
    return replace(
        outer,
        font=word(style, "font-family") or element.get("face", "").partition(",")[0] or outer.font,
        raised=outer.raised or element.tag == "sup" or word(style, "vertical-align") == "super",
        bold=weight == "bold" if weight else outer.bold or element.tag in ("b", "strong"),
        invisible=visibility == "hidden" if visibility else outer.invisible,
    )


def _block_setting(element: Element, style: Style, outer: _Setting) -> _Setting:
    if element.get("type") == "cite" or _classes(element) & _REPLY_CLASSES:
        return outer
    left = points(style, "margin-left") + points(style, "padding-left")
    right = points(style, "margin-right") + points(style, "padding-right")
    if element.tag in ("ul", "ol", "dd") and not left:
        left = _BROWSER_INDENT_POINTS
    return replace(
        outer,
        left=outer.left + left,
        right=outer.right + right,
        role=_role(element, style, outer.role),
        preformatted=outer.preformatted or element.tag == "pre",
    )


def _role(element: Element, style: Style, outer: Role) -> Role:
    if element.tag == "blockquote" or _classes(element) & {"MsoQuote", "MsoIntenseQuote", "MsoBlockText"}:
        return Role.QUOTATION
    if outer is Role.QUOTATION:
        # A footer in a blockquote names its source.
        return Role.PROSE if element.tag == "footer" else outer
    alignment = word(style, "text-align") or element.get("align", "").lower()
    # E-mails center the table that holds their whole text.
    if element.tag in _HEADINGS or (element.tag == "p" and alignment in ("center", "right")):
        return Role.HEADING
    if element.tag == "ul":
        return Role.BULLET
    if element.tag == "ol" or "mso-list" in style or points(style, "text-indent") < 0:
        return Role.NUMBERED
    if any(name.startswith("MsoList") for name in _classes(element)):
        return Role.NUMBERED
    return Role.PROSE if outer is Role.HEADING and element.tag == "table" else outer


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())
