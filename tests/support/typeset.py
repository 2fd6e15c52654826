"""Typeset invented briefs with ReportLab's own line and page breaking, in the layouts that courts receive."""

import io
import random
from dataclasses import dataclass
from xml.sax.saxutils import escape

import pypdfium2
from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY, TA_LEFT
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from pincite.documents import parse_document

SUBJECTS = ("The tenant", "Ms. Okafor", "The county", "Her supervisor", "The hearing officer", "Nobody at the depot")
DEEDS = (
    "wrote twice about the broken boiler",
    "kept the receipts from the post office",
    "did not ask for a rehearing",
    "signed the amended schedule without reading it",
    "refused to produce the maintenance log",
    "said that the letters had been mislaid",
)
TIMES = ("in March", "before the lease ran out", "on the morning of the inspection", "after the second notice", "again")
CITATIONS = (
    "See 42 U.S.C. § 1983.",
    "Ashcroft v. Iqbal, 556 U.S. 662, 678 (2009).",
    "15 U.S.C. § 1692e(2)(A).",
    "Fed. R. Civ. P. 12(b)(6).",
    "Lee v. Roe, 12 F. Supp. 3d 345, 350 (N.D. Ohio 2014).",
)


@dataclass(frozen=True)
class Layout:
    size: tuple[int, int] = (612, 792)
    left: int = 72
    right: int = 72
    font_size: int = 12
    leading: int = 24
    indent: int = 36
    quote_indent: int = 54
    justified: bool = False
    columns: int = 1
    pleading: bool = False
    footer: bool = False
    stamp: bool = False


def sentence(chance):
    return f"{chance.choice(SUBJECTS)} {chance.choice(DEEDS)} {chance.choice(TIMES)}"


def passage(chance, sentences):
    return " ".join(f"{sentence(chance)}." for _ in range(sentences))


def invented_brief(seed, rounds=6):
    """A list of (kind, text), where kind is "heading", "body", "quote" or "flush"."""
    chance = random.Random(seed)
    parts = []
    for number in range(rounds):
        if number % 3 == 0:
            parts.append(("heading", f"POINT {'ABCDEFGH'[number // 3]}: {chance.choice(SUBJECTS).upper()}"))
        for _ in range(chance.randint(1, 3)):
            cited = (f"{passage(chance, chance.randint(1, 3))} {chance.choice(CITATIONS)}" for _ in range(2))
            parts.append(("body", " ".join(cited)))
        parts.append(("body", f"{passage(chance, 2)} The court put it this way:"))
        parts.append(("quote", passage(chance, chance.randint(3, 9))))
        parts.append(("flush", f"{chance.choice(CITATIONS)} {passage(chance, chance.randint(0, 3))}".strip()))
    return parts


def typeset(parts, layout):
    """The bytes of a PDF."""
    body = ParagraphStyle(
        "body",
        fontName="Times-Roman",
        fontSize=layout.font_size,
        leading=layout.leading,
        firstLineIndent=layout.indent,
        alignment=TA_JUSTIFY if layout.justified else TA_LEFT,
        allowOrphans=1,
    )
    flush = body.clone("flush", firstLineIndent=0)
    styles = {
        "body": body,
        "flush": flush,
        "heading": flush.clone("heading", fontName="Times-Bold", alignment=TA_CENTER),
        "quote": flush.clone(
            "quote",
            leftIndent=layout.quote_indent,
            rightIndent=layout.quote_indent,
            leading=layout.font_size + 2,
            spaceAfter=10,
        ),
    }
    width, height = layout.size
    gutter = 20
    column = (width - layout.left - layout.right - gutter * (layout.columns - 1)) / layout.columns
    frames = [
        Frame(layout.left + index * (column + gutter), 80, column, height - 152, 0, 0, 0, 0)
        for index in range(layout.columns)
    ]
    template = PageTemplate(frames=frames, onPage=lambda canvas, _: draw_furniture(canvas, layout))
    output = io.BytesIO()
    document = BaseDocTemplate(output, pagesize=layout.size, pageTemplates=[template])
    document.build([Paragraph(escape(text), styles[kind]) for kind, text in parts])
    return output.getvalue()


def draw_furniture(canvas, layout):
    width, height = layout.size
    page = canvas.getPageNumber()
    canvas.saveState()
    canvas.setFont("Times-Roman", 12)
    if layout.pleading:
        for index in range(27):
            canvas.drawRightString(layout.left - 14, height - 84 - 24 * index, str(index + 1))
        canvas.line(layout.left - 8, 0, layout.left - 8, height)
    if layout.footer:
        canvas.setFont("Times-Roman", 9)
        canvas.drawString(layout.left, 62, f"MOTION TO DISMISS UNDER 28 U.S.C. § 1915 - {page}")
        canvas.drawString(layout.left, 51, "Case No. 2:24-cv-01187")
        for index, line in enumerate(("Example Law, P.L.L.C.", "12 Sample St., Ste. 400", "Anytown, Ohio 40000")):
            canvas.drawRightString(width - layout.right, 64 - 11 * index, line)
    else:
        canvas.drawCentredString(width / 2, 45, str(page))
    if layout.stamp:
        canvas.setFont("Helvetica", 11)
        stamp = f"Case 2:24-cv-01187-ABC Document 14 Filed 03/04/25 Page {page} of 40 Page ID"
        canvas.drawCentredString(width / 2, height - 20, stamp)
        canvas.drawCentredString(width / 2, height - 32, f"#:{200 + page}")
    if layout.pleading:
        canvas.rotate(90)
        canvas.setFont("Helvetica", 7)
        canvas.drawCentredString(height / 2, -18, "EXAMPLE LAW, P.L.L.C.")
        canvas.drawCentredString(height / 2, -27, "ATTORNEYS AT LAW, ANYTOWN")
    canvas.restoreState()


def bound(*files):
    """One PDF with the pages of all of these."""
    whole = pypdfium2.PdfDocument.new()
    for file in files:
        whole.import_pages(pypdfium2.PdfDocument(file))
    output = io.BytesIO()
    whole.save(output)
    return output.getvalue()


def read(data):
    """Each paragraph's text, and whether it is set off."""
    document = parse_document(data, "brief.pdf")
    return [(document.text[paragraph.start : paragraph.end], paragraph.set_off) for paragraph in document.paragraphs]


def expected(parts):
    """What `read` should give."""
    return [(text, kind == "quote") for kind, text in parts]
