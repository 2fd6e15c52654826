"""Build the DOCX, PDF and zip files that the tests read."""

import zipfile

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def write_docx(path, body, footnotes=""):
    return write_zip(
        path,
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {WORD}>{footnotes}</w:footnotes>",
        },
    )


def write_pdf(path, pages, **options):
    """A page is None for a scan, or a list of (x, y, text) and (x, y, text, size). "^" opens raised text."""
    canvas = Canvas(str(path), pagesize=(612, 792), **options)
    for page in pages:
        if page is None:
            canvas.drawImage(ImageReader(Image.new("L", (20, 20), 200)), 0, 0, 612, 792)
        for x, y, text, *size in page or ():
            line = canvas.beginText(x, y)
            for number, piece in enumerate(text.split("^")):
                line.setFont("Times-Roman", 8 if number % 2 else (size or [12])[0])
                line.setRise(4 * (number % 2))
                line.textOut(piece)
            canvas.drawText(line)
        canvas.showPage()
    canvas.save()
    return path
