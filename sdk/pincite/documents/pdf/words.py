"""Take a page's words from PDFium, with their places and the direction in which each runs."""

import ctypes
import math
import sys
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field

import pypdfium2
from pypdfium2 import raw

from pincite.documents.pdf.glyphs import stand_in_for
from pincite.documents.pdf.page import Word
from pincite.documents.typography import in_font

_LINE_END_HYPHENS = (2, 0xFFFE)  # the codes that PDFium gives in its place
# The codes under which WordPerfect's symbol font keeps quotation marks, dashes, "§" and "¶".
_WORDPERFECT_MARKS = {chr(ord(code) + offset) for code in "&'=>?@ABC" for offset in (0, 0xF000)}
_SKEW = 8  # in degrees: how crooked a scan with OCR text may be
_BASELINE_STEP = 1
_LONGEST_FONT_NAME = 128


@dataclass(frozen=True)
class View:
    """The page, turned so that text in one direction reads from left to right."""

    angle: int
    """The text's direction, in degrees anticlockwise."""
    box: tuple[float, float, float, float]
    """The page's left, bottom, right and top in the file's own coordinates."""

    @property
    def size(self) -> tuple[float, float]:
        """The width and the height."""
        left, bottom, right, top = self.box
        if self.angle % 180:
            return top - bottom, right - left
        return right - left, top - bottom

    def place(self, x: float, y: float) -> tuple[float, float]:
        """How far across and how far up a point of the file is."""
        left, bottom, right, top = self.box
        if self.angle == 0:
            return x - left, y - bottom
        if self.angle == 90:
            return y - bottom, right - x
        if self.angle == 180:
            return right - x, top - y
        return top - y, x - left


@dataclass(repr=False, slots=True)
class _Run:
    """A word while its characters are collected."""

    first: int
    view: View | None
    """None for slanting text, such as a watermark."""
    scale: float
    spaced: bool
    left: float = 0
    baseline: float = 0
    characters: list[str] = field(default_factory=list)
    unmapped: set[int] = field(default_factory=set)
    """The places of characters for which the font names no letter. PDFium gives the font's own code instead."""


def words_by_view(page: pypdfium2.PdfPage) -> dict[View, list[Word]]:
    """The words in each of the four directions, in the file's order. Slanting words are left out."""
    text = page.get_textpage()
    words = defaultdict(list)
    for run in _runs(text, page.get_bbox()):
        if run.view is None:
            continue
        word = _word(text, run, run.view)
        # A damaged file can put text at infinity.
        if math.isfinite(word.left + word.right + word.baseline + word.size):
            words[run.view].append(word)
    return words


def _runs(text: pypdfium2.PdfTextPage, box: tuple[float, float, float, float]) -> list[_Run]:
    """A change of baseline also ends a word: a footnote call must not lengthen a section's number."""
    handle = text.raw
    x = ctypes.c_double()
    y = ctypes.c_double()
    runs: list[_Run] = []
    spaced = True
    last_baseline = 0.0
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        unmapped = raw.FPDFText_HasUnicodeMapError(handle, index) == 1
        character = chr(min(code, sys.maxunicode))
        if code in _LINE_END_HYPHENS and raw.FPDFText_IsHyphen(handle, index) == 1:
            character = "-"
            unmapped = False
        # TeX's fonts keep their ligatures under the codes of form feed, carriage return and their like.
        if character.isspace() and (character >= " " or not unmapped):
            spaced = True
            continue
        if character in _WORDPERFECT_MARKS and "Typographic" in _font_name(text, index):
            character = in_font(character, "WP TypographicSymbols")
            unmapped = False
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        view = None if spaced else runs[-1].view
        baseline = view.place(x.value, y.value)[1] if view else math.inf
        if abs(baseline - last_baseline) > _BASELINE_STEP:
            runs.append(_new_run(text, index, box, spaced))
            if view := runs[-1].view:
                runs[-1].left, baseline = view.place(x.value, y.value)
                runs[-1].baseline = baseline
        if unmapped:
            runs[-1].unmapped.add(len(runs[-1].characters))
        runs[-1].characters.append(character)
        last_baseline = baseline if view else 0.0
        spaced = False
    return runs


def _new_run(text: pypdfium2.PdfTextPage, index: int, box: tuple[float, float, float, float], spaced: bool) -> _Run:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text.raw, index, matrix)
    # PDFium's own angle is that of the letters' stems, which lean in imitation italics.
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    if raw.FPDFText_GetFontSize(text.raw, index) < 0:
        angle += 180
    right_angle = round(angle / 90) * 90 if math.isfinite(angle) else 0
    view = View(right_angle % 360, box) if abs(angle - right_angle) <= _SKEW else None
    return _Run(index, view, math.hypot(matrix.c, matrix.d), spaced)


def _word(text: pypdfium2.PdfTextPage, run: _Run, view: View) -> Word:
    size = max(abs(raw.FPDFText_GetFontSize(text.raw, run.first)) * run.scale, 1)
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(text.raw, run.first + len(run.characters) - 1, box)
    right = max(run.left, view.place(box.left, box.bottom)[0], view.place(box.right, box.top)[0])
    return Word(_spelling(run), run.left, right, run.baseline, size, _font_name(text, run.first), run.spaced)


def _font_name(text: pypdfium2.PdfTextPage, index: int) -> str:
    name = ctypes.create_string_buffer(_LONGEST_FONT_NAME)
    raw.FPDFText_GetFontInfo(text.raw, index, name, len(name), None)
    return sys.intern(name.value.decode("latin-1"))


def _spelling(run: _Run) -> str:
    """The word, with a stand-in for each glyph whose letters are not known."""
    spelling = "".join(run.characters)
    if spelling.isprintable() and not run.unmapped and "\ufffd" not in spelling:
        return spelling
    # A font with no map at all is often coded in ASCII, and then reads well enough.
    has_no_map = len(run.unmapped) == len(spelling)
    characters = []
    for place, character in enumerate(spelling):
        is_no_letter = character == "\ufffd" or unicodedata.category(character) in ("Cc", "Co")
        is_unknown = is_no_letter or (place in run.unmapped and not has_no_map)
        characters.append(stand_in_for(character) if is_unknown else character)
    return "".join(characters)
