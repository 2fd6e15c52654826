"""Briefs as other programs and hurried writers leave them give the findings of the clean text."""

import io
import textwrap
from html import escape

import docx
import pytest
from docx.shared import Inches
from PIL import Image
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from pincite import InputError, Library, import_files
from pincite.checking.checker import check_document
from pincite.common.progress import silent
from pincite.documents import parse_document
from pincite.law.holdings import KnownProvisions
from samples import opinion, provision, write_rows

RULE = "A collector may not tell a tenant any false or misleading thing about a debt, in a letter or in a call."
MISQUOTED = RULE.replace("false", "untrue")
BRIEF = [
    f"The tenant sues under 42 U.S.C. § 1988(b), and says that “{MISQUOTED}” 15 U.S.C. § 1692e.",
    "The owner answers that the claim belongs under 28 U.S.C. § 1332(z), and asks for his costs.",
]
FINDINGS = ["found", "found", "no such subsection", "differs"]
IQBAL = "A pleading needs facts. Ashcroft v. Iqbal, 556 U.S. 662, 678 (2009)."


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    folder = tmp_path_factory.mktemp("messy")
    numbers = ("42 U.S.C. § 1988", "42 U.S.C. § 2000e-2", "28 U.S.C. § 1332", "29 U.S.C. § 1001")
    provisions = [provision(number, "Heading", "(a) One.\n(1) First.\n(b) Two.") for number in numbers]
    provisions.append(provision("15 U.S.C. § 1692e", "Heading", RULE))
    case = opinion("556 U.S. 662", "Ashcroft v. Iqbal", "A complaint needs facts.", court="U.S.", year=2009)
    files = [write_rows(folder / "provisions.jsonl", provisions), write_rows(folder / "opinions.jsonl", [case])]
    import_files(files, folder / "library.sqlite")
    with Library(folder / "library.sqlite") as library:

        def checked(data, name="brief"):
            document = parse_document(data.encode() if isinstance(data, str) else data, name)
            return check_document(document, library, KnownProvisions(), lambda *_: {}, {}, silent)

        yield checked


def statuses(report):
    return [item.verdict.status for item in (*report.citations, *report.quotations)]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize("opening", ["<h1>Brief</h1>", "<table><tr><td>", "<style>p{}</style>", "<!-- <a> --><html>"])
def test_a_piece_of_a_web_page_is_known_without_its_name(check, opening):
    markup = opening + "".join(f"<p>{escape(paragraph)}</p>" for paragraph in BRIEF)
    assert statuses(check(markup.encode("ascii", "xmlcharrefreplace"))) == FINDINGS


@pytest.mark.parametrize(("opening", "closing"), [("<q>", "</q>"), ("‘‘", "’’"), ("‟", "”")])
def test_other_quotation_marks(check, opening, closing):
    markup = "".join(f"<p>{paragraph}</p>" for paragraph in BRIEF)
    assert statuses(check(markup.replace("”", closing).replace("“", opening))) == FINDINGS


@pytest.mark.parametrize("width", [28, 36, 50])
def test_a_converted_file_with_a_paragraph_for_each_line(check, width):
    document = docx.Document()
    for paragraph in BRIEF:
        for line in textwrap.wrap(paragraph, width):
            document.add_paragraph(line)
    assert statuses(check(saved(document))) == FINDINGS


@pytest.mark.parametrize("width", [28, 36, 50])
def test_a_pasted_reply(check, width):
    quoted = (textwrap.fill(paragraph, width, initial_indent="> > ", subsequent_indent="> > ") for paragraph in BRIEF)
    assert statuses(check("\n\n".join(quoted))) == FINDINGS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xef\xbb\xbf{\\rtf1 42 U.S.C. \\'a7 1983}", "RTF"),
        (b'<?xml version="1.0"?><w:wordDocument><w:t>42 U.S.C. 1983</w:t></w:wordDocument>', "XML"),
        (BRIEF[0].encode("utf-16-le"), "UTF-16"),
    ],
)
def test_what_would_be_misread_is_refused_by_name(check, data, cause):
    with pytest.raises(InputError, match=cause):
        check(data)


@pytest.mark.parametrize(("inches", "is_unread"), [(6.5, True), (3, False)])
def test_a_scanned_page_in_a_word_file_is_named(check, inches, is_unread):
    picture = io.BytesIO()
    Image.new("L", (85, 110)).save(picture, "PNG")
    document = docx.Document()
    document.add_paragraph("She sues under 42 U.S.C. § 1988.")
    document.add_picture(picture, width=Inches(inches))
    assert check(saved(document)).summary.startswith("Not all of it could be read.") == is_unread


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It lies under 28 U.S.C. § 1332(z.", ["no such subsection"]),
        ("It lies under 28 U.S.C. § 1332(a)(9 and no more.", ["no such subsection"]),
        ("It lies under 28 U.S.C. § 1332.(z) and no more.", ["no such subsection"]),
        ("It lies under 28 U.S.C. § 1332(z ).", ["no such subsection"]),
        ("It lies under 28 U.S.C. § 1332(z being its old name, as the owner says).", ["found"]),
        ("It lies (see 28 USC § 1332 [a] [1]; 42 USC § 1988 [z]).", ["found", "no such subsection"]),
        ("It lies under 28 U.S.C. § 1332[7] and 42 U.S.C. § 1988 [w]hich gives fees.", ["found", "found"]),
        ("It lies under 42 U.CS. 1988, or under U.S.C. 1332.", ["not checked", "not checked"]),
        ("A. The Claim Under 42 U.S.C. § 2000E-2(A)(1) Fails", ["found"]),
        ("A. The Claim Under 42 U.S.C. § 2000E-2(Z) Fails", ["no such subsection"]),
        ("28 U.S.C.:\n  § 1332(a) ...... 1, 4\n  § 13670 ...... passim", ["found", "no such section"]),
        ("42 U.S.C.\n\t§ 1988(b)\t9\n\t§ 2000e-2\t2-3\n\t§ 99999\t9", ["found", "found", "no such section"]),
        ("29 U.S.C. § 1001 et seq. ...... 2\n  § 4219 ...... 4", ["found", "not checked"]),
        ("42 U.S.C. § 1988 ...... 2\n  § 7 ...... 4", ["found", "not checked"]),
    ],
)
def test_mistyped_and_tabled_citations(check, text, expected):
    assert statuses(check(text)) == expected


@pytest.mark.parametrize(
    ("between", "repeat", "faults"),
    [
        ("She wrote twice. See Bodycam Footage.", "Id.", 0),
        ("She wrote twice. See generally Appendix B.", "Id.", 0),
        ("The inspector wrote it down. Attachment A.", "Id.", 0),
        ("It heats. Black’s Law Dictionary, Boiler.", "Id.", 0),
        ("", "Id., Paragraph 24.", 0),
        ("", "Id. 24.", 0),
        ("", "Id. 679.", 1),
        ("It needs many.", "See id.", 1),
    ],
)
def test_an_id_after_evidence_raises_no_alarm(check, between, repeat, faults):
    assert check(f"{IQBAL} {between} It was “left broken for all of the winter.” {repeat}").faults == faults


def numbered_pdf(draw_beside, columns=1):
    """Two pages of the brief, repeated. `draw_beside` is given each line's canvas, number, edges and height."""
    width = 400 if columns == 1 else 190
    lines = simpleSplit(" ".join(BRIEF * 40), "Times-Roman", 12, width)
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(612, 792))
    drawn = []
    for _ in range(2):
        for column in range(columns):
            left = 108 + 240 * column
            for row in range(25):
                canvas.setFont("Times-Roman", 12)
                drawn.append(lines[len(drawn)])
                canvas.drawString(left, 700 - 24 * row, drawn[-1])
                draw_beside(canvas, row + 1, left, left + width, 700 - 24 * row)
        canvas.showPage()
    canvas.save()
    return file.getvalue(), " ".join(drawn)


def on_the_left(canvas, number, left, right, height):
    canvas.drawRightString(left - 14, height, str(number))


def on_the_right(canvas, number, left, right, height):
    canvas.drawString(right + 14, height, str(number))


def on_both_sides(*line):
    on_the_left(*line)
    on_the_right(*line)


def every_fifth(canvas, number, *place):
    if number % 5 == 0:
        on_the_left(canvas, number, *place)


def with_scanned_rules(canvas, number, left, right, height):
    canvas.drawRightString(left - 6, height, f"{number} ||")


def firms_name(canvas, number, left, right, height):
    if number == 12:
        canvas.setFont("Helvetica", 6)
        canvas.drawCentredString(45, height + 9, "EXAMPLE & SAMPLE LLP")


def watermark(canvas, number, left, right, height):
    if number == 14:
        canvas.setFont("Helvetica", 90)
        canvas.drawCentredString(306, height - 80, "DRAFT")


@pytest.mark.parametrize(
    ("draw_beside", "columns"),
    [
        (on_the_right, 1),
        (on_both_sides, 1),
        (every_fifth, 1),
        (with_scanned_rules, 1),
        (firms_name, 1),
        (watermark, 1),
        (on_the_left, 2),
        (every_fifth, 2),
    ],
)
def test_line_numbers_and_stationery_leave_the_text_whole(draw_beside, columns):
    data, text = numbered_pdf(draw_beside, columns)
    assert parse_document(data, "brief.pdf").text.split() == text.split()
