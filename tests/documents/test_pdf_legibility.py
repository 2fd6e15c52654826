"""PDF pages whose text is missing or gibberish, and fonts that do not map their ligatures."""

import io
import random
import string
import textwrap

import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from pincite import InputError
from pincite.documents import parse_document
from typeset import passage

PROSE = passage(random.Random(0), 12)
STAMP = "Case 1:24-cv-00123-ABC Document 5 Filed 01/02/25 Page 2 of 2"
SHUFFLED = "".join(random.Random(0).sample(string.ascii_lowercase, 26))


def write(canvas, text, top=650):
    lines = text.split("\n") if "\n" in text else textwrap.wrap(text, 80)
    for index, line in enumerate(lines):
        canvas.drawString(72, top - 14 * index, line)


def second_page_unread(draw):
    """What is said of a PDF whose first page is ordinary and whose second is drawn so."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792))
    write(canvas, PROSE, top=500)
    canvas.showPage()
    canvas.drawString(100, 770, STAMP)
    draw(canvas)
    canvas.save()
    document = parse_document(output.getvalue(), "brief.pdf")
    assert document.text.startswith(PROSE)
    return document.unread


def picture(text=PROSE):
    image = Image.new("L", (612, 792), 255)
    ImageDraw.Draw(image).multiline_text((72, 120), textwrap.fill(text, 60), font_size=16)
    return ImageReader(image)


def scan(canvas):
    canvas.drawImage(picture(), 0, 0, 612, 792)


def reduced_scan(canvas):
    canvas.drawImage(picture(), 120, 150, 360, 470)


def scan_in_a_form(canvas):
    canvas.beginForm("page", 0, 0, 1, 1)
    canvas.drawImage(picture(), 0, 0, 1, 1)
    canvas.endForm()
    canvas.scale(612, 792)
    canvas.doForm("page")


def labelled_scan(canvas):
    scan(canvas)
    canvas.drawString(400, 200, "EXHIBIT 4")
    write(canvas, PROSE[:230], top=60)


def outlines(canvas):
    for row in range(20):
        for letter in range(60):
            canvas.rect(72 + 7 * letter, 400 - 14 * row, 5, 8, stroke=0, fill=1)


def outlines_under_text(canvas):
    write(canvas, PROSE[:300])
    outlines(canvas)


@pytest.mark.parametrize("draw", [scan, reduced_scan, scan_in_a_form, labelled_scan, outlines, outlines_under_text])
def test_writing_that_is_only_a_picture_is_named(draw):
    assert "no text can be read on page 2" in second_page_unread(draw)


GIBBERISH = {
    "glyph numbers": "".join(chr(ord(letter) - 29) if letter.isalpha() else " " for letter in PROSE),
    "next letter": "".join(chr(ord(letter) + 1) if letter.isalpha() else letter for letter in PROSE),
    "shuffled": PROSE.translate(str.maketrans(string.ascii_lowercase, SHUFFLED)),
    "order of first use": "".join(chr(33 + list(dict.fromkeys(PROSE)).index(letter)) for letter in PROSE),
    "accents": "".join(chr(ord(letter) + 128) if letter.isalpha() else letter for letter in PROSE),
}


@pytest.mark.parametrize("kind", GIBBERISH)
def test_gibberish_is_named(kind):
    assert "gibberish in place of text on page 2" in second_page_unread(lambda canvas: write(canvas, GIBBERISH[kind]))


def test_one_paragraph_in_a_broken_font_is_named():
    def draw(canvas):
        write(canvas, PROSE)
        write(canvas, GIBBERISH["glyph numbers"][:200], top=300)

    assert "page 2" in second_page_unread(draw)


def test_a_file_of_gibberish_is_refused():
    output = io.BytesIO()
    canvas = Canvas(output)
    write(canvas, GIBBERISH["glyph numbers"])
    canvas.save()
    with pytest.raises(InputError, match=r"gibberish.*page 1"):
        parse_document(output.getvalue(), "brief.pdf")


LEGIBLE = {
    "blank": "",
    "slip sheet": "EXHIBIT A",
    "Spanish": "El señor Muñoz declaró que la policía llegó a su casa de noche, y que él jamás había "
    "autorizado el registro. ¿Quién firmó la orden? Aquí no hay ninguna firma del juez ni del fiscal.",
    "German": "Der Kläger trägt vor, dass die Beklagte ihre Pflichten aus dem Mietvertrag schuldhaft verletzt "
    "habe, und verlangt Schadensersatz wegen der verspäteten Rückgabe zweier Wohnungsschlüssel.",
    "figures": "\n".join(f"03/{n:02}/2024 INV-{n * 977}-XQ $1,{n * 37:03}.50 ({n}.5%) N/A NY" for n in range(1, 20)),
    "citations": "See 42 U.S.C. §§ 2000e-2(a)(1), 12112(b)(5)(A); 29 C.F.R. § 825.220; NLRB v. SW Gen., Inc., 580 "
    "U.S. 288; FTC v. AMG, 910 F.3d 417 (9th Cir. 2018); 2019 WL 123456, at *3 (S.D.N.Y.); ECF No. 12 ¶¶ 4-9.",
    "names": "Nguyen Thi Phuong\nKrzysztof Wojciechowski\nXiaoqing Zhang\nDeShawn McKnight\nOluwaseun Adeyemi",
    "addresses": "https://example.org/x7Qk?zq=9fj&kk=2\nhttps://example.org/Zx8/qq_w.pdf\njqx@example.org",
    "form": "Name: ______________________ Date: ____/____/______\n[ ] Yes [X] No ...............\n* * * * *",
}


@pytest.mark.parametrize("kind", LEGIBLE)
def test_unusual_text_is_no_alarm(kind):
    assert second_page_unread(lambda canvas: write(canvas, LEGIBLE[kind])) is None


def blank_scan(canvas):
    canvas.drawImage(picture(""), 0, 0, 612, 792)


def scan_with_ocr(canvas):
    scan(canvas)
    write(canvas, PROSE)


def ruled_table(canvas):
    for row in range(30):
        for cell in range(6):
            canvas.setFillGray(0.9)
            canvas.rect(72 + 70 * cell, 650 - 16 * row, 70, 16, fill=1)
            canvas.setFillGray(0)
            canvas.drawString(75 + 70 * cell, 654 - 16 * row, f"{row * cell * 31:,}")


def signature(canvas):
    canvas.drawImage(picture(), 300, 400, 150, 50)
    canvas.drawString(300, 380, "Ann Lee, District Judge")


@pytest.mark.parametrize("draw", [blank_scan, scan_with_ocr, ruled_table, signature])
def test_pictures_that_hide_no_text_are_no_alarm(draw):
    assert second_page_unread(draw) is None


def with_font(lines, glyphs, mapped_to=None, font="Courier"):
    """A PDF in which each key of `glyphs` is drawn as one glyph, under the code that is its value."""
    for letters, code in glyphs.items():
        lines = [line.replace(letters, f"\\{code:03o}") for line in lines]
    content = "BT /F 12 Tf 14 TL 72 600 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
    names = " ".join(f"{code} /glyph{code}" for code in glyphs.values())
    encoding = f"<< /BaseEncoding /WinAnsiEncoding /Differences [{names}] >>"
    pairs = " ".join(f"<{code:02x}> <{mapped_to}>" for code in glyphs.values())
    to_unicode = f"begincmap {len(glyphs)} beginbfchar {pairs} endbfchar endcmap" if mapped_to else ""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(content)} >> stream\n{content}\nendstream",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /{font} /ToUnicode 6 0 R /Encoding {encoding} >>",
        f"<< /Length {len(to_unicode)} >> stream\n{to_unicode}\nendstream",
    ]
    body = "".join(f"{number} 0 obj {source} endobj\n" for number, source in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer << /Root 1 0 R >>\n%%EOF".encode()


LIGATURES = ("ffi", "ffl", "ff", "fi", "fl")
LINES = [
    "The officer first found sufficient facts in the effluent",
    "to reflect a different conflict, and so the staff filed",
    "a stiff finding on the rifle and on the coffin.",
]


@pytest.mark.parametrize("codes", [(14, 15, 11, 12, 13), (30, 31, 27, 28, 29), (1, 2, 3, 4, 5), (42, 43, 60, 61, 200)])
def test_ligatures_without_a_map_are_recovered(codes):
    data = with_font(LINES, dict(zip(LIGATURES, codes, strict=True)))
    assert parse_document(data, "brief.pdf").text == " ".join(LINES)


@pytest.mark.parametrize("mapped_to", ["0000", "FFFD", "E001"])
def test_a_ligature_that_is_mapped_to_no_letter_is_recovered(mapped_to):
    assert parse_document(with_font(LINES[:2], {"ffi": 14}, mapped_to), "brief.pdf").text == " ".join(LINES[:2])


def test_ligatures_that_share_one_false_code_are_not_confused():
    data = with_font(LINES, dict(zip(LIGATURES, range(14, 19), strict=True)), "FFFD")
    text = parse_document(data, "brief.pdf").text
    assert text.startswith("The officer first found sufficient facts in the effluent to reflect a different conflict")
    assert text.endswith("a sti\ufffd finding on the ri\ufffde and on the co\ufffdn.")


def test_the_ligatures_of_calibri_are_recovered():
    line = "The attorney cited the section after the meeting."
    assert parse_document(with_font([line], {"tt": 1, "ti": 3, "ft": 4}), "brief.pdf").text == line


def test_a_glyph_that_cannot_be_known_leaves_a_mark():
    assert parse_document(with_font(["It was a coffin."], {"ffi": 14}), "brief.pdf").text == "It was a co\ufffdn."


def test_wordperfect_symbols_are_read_as_they_show():
    data = with_font(["Aplain@ ' words"], {}, font="WPTypographicSymbols")
    assert parse_document(data, "brief.pdf").text == "“plain” § words"
