"""A report as DOCX."""

import io

import docx
from docx.enum.text import WD_COLOR_INDEX
from docx.shared import Inches
from docx.text.paragraph import Paragraph

from pincite.reports.outline import Block, Run, Table

_STYLES = {
    "title": "Title",
    "heading": "Heading 1",
    "subheading": "Heading 2",
    "text": "Normal",
    "quote": "List Continue",
    "item": "List Bullet",
    "note": "Quote",
}
_HIGHLIGHTS = {
    "ok": WD_COLOR_INDEX.BRIGHT_GREEN,
    "fault": WD_COLOR_INDEX.PINK,
    "warning": WD_COLOR_INDEX.TURQUOISE,
    "not checked": WD_COLOR_INDEX.GRAY_25,
    "highlight": WD_COLOR_INDEX.YELLOW,
    "difference": WD_COLOR_INDEX.YELLOW,
}
_AUTHORITY_COLUMN_INCHES = (3.2, 1.7, 1.1)
_INDENT_INCHES = 0.25


def docx_report(blocks: list[Block]) -> bytes:
    """The bytes of the Word file for an outline."""
    document = docx.Document()
    document.core_properties.author = "Pincite"
    document.core_properties.comments = ""
    # Adding at the end searches the whole body each time; adding before a fixed paragraph does not.
    end = document.add_paragraph()
    style_ids = {name: document.styles[style].style_id for name, style in _STYLES.items()}
    for block in blocks:
        if isinstance(block, Table):
            table = document.add_table(0, len(block.rows[0]), "Light List")
            if len(block.rows[0]) == len(_AUTHORITY_COLUMN_INCHES):
                for column, width in zip(table.columns, _AUTHORITY_COLUMN_INCHES, strict=True):
                    column.width = Inches(width)
            for row in block.rows:
                for cell, run in zip(table.add_row().cells, row, strict=True):
                    _write(cell.paragraphs[0], [run])
            end._p.addprevious(table._tbl)
        else:
            paragraph = end.insert_paragraph_before()
            paragraph._p.style = style_ids[block.style]
            if block.depth:
                paragraph.paragraph_format.left_indent = Inches(_INDENT_INCHES * (block.depth + 1))
            _write(paragraph, block.runs)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _write(paragraph: Paragraph, runs: list[Run]) -> None:
    for run in runs:
        written = paragraph.add_run(run.text)
        if run.mark in ("strong", "fault", "warning", "difference"):
            written.bold = True
        if run.mark in _HIGHLIGHTS:
            written.font.highlight_color = _HIGHLIGHTS[run.mark]
