"""Margins, columns, running heads, tables of contents and block quotations in PDFs."""

import io
import random
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from files import write_pdf
from pincite.documents import parse_document, read_document
from pincite.text.segments import reflowed
from typeset import Layout, bound, expected, invented_brief, passage, read, typeset

FILED = Path(__file__).parent / "pdfs"
TWO_COLUMNS = Layout(left=50, right=50, font_size=10, leading=12, indent=14, quote_indent=18, columns=2)
LAYOUTS = {
    "plain": Layout(),
    "justified": Layout(justified=True, font_size=14, leading=28, indent=72, quote_indent=36),
    "pleading": Layout(left=100, right=40, pleading=True, footer=True, stamp=True),
    "narrow margins": Layout(left=40, right=40, leading=14),
    "wide margins": Layout(left=150, right=150, leading=14, indent=18, quote_indent=24),
    "landscape": Layout(size=(792, 612), stamp=True),
    "A4": Layout(size=(595, 842), left=57, right=57, footer=True),
    "two columns": replace(TWO_COLUMNS, footer=True, justified=True),
    "three columns": replace(TWO_COLUMNS, columns=3, font_size=8, leading=10, stamp=True),
}
FULL = "The deputies entered the home of the plaintiff at night, with no warrant and no emergency, and"


@pytest.fixture
def drawn(tmp_path):
    """Read pages of (x, y, text), each drawn in the order given."""
    return lambda *pages: read(write_pdf(tmp_path / "brief.pdf", pages).read_bytes())


def column(x, top, lines, step=14, size=12):
    return [(x, top - step * index, line, size) for index, line in enumerate(lines)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", LAYOUTS)
def test_a_brief_reads_the_same_in_any_layout(name, seed):
    parts = invented_brief(seed)
    assert read(typeset(parts, LAYOUTS[name])) == expected(parts)


@pytest.mark.parametrize("name", ["narrow margins", "wide margins", "landscape", "A4", "two columns"])
def test_an_exhibit_has_its_own_margins(name):
    brief = invented_brief(1)
    exhibit = invented_brief(2, rounds=2)
    pages = typeset(brief, Layout(left=90))
    assert read(bound(pages, typeset(exhibit, LAYOUTS[name]), pages)) == expected(brief + exhibit + brief)


@pytest.mark.parametrize(
    ("name", "control"),
    [("long_pleading_rot", "long_onecol"), ("long_twocol", "long_onecol"), ("rotated", "plain")],
)
def test_margin_text_and_columns_change_nothing(name, control):
    paragraphs = read((FILED / f"{name}.pdf").read_bytes())
    assert paragraphs == read((FILED / f"{control}.pdf").read_bytes())
    assert not any(set_off for _, set_off in paragraphs)


def test_sentences_that_recur_at_the_top_of_pages_are_kept(drawn):
    sentences = [f"Count {number} arises under 42 U.S.C. § 1983." for number in range(1, 5)]
    assert [text for text, _ in drawn(*([(108, 700, sentence)] for sentence in sentences))] == sentences


def test_a_quotation_that_fills_whole_pages_is_one_block():
    chance = random.Random(0)
    parts = [
        ("body", f"{passage(chance, 6)} The lease provides:"),
        ("quote", passage(chance, 130)),
        ("flush", "See 42 U.S.C. § 1983."),
    ]
    data = typeset(parts, Layout())
    assert len(pypdfium2.PdfDocument(data)) >= 3
    assert read(data) == expected(parts)


def test_quotations_of_one_line_or_of_subdivisions(drawn):
    page = [
        (72, 724, FULL),
        (72, 700, FULL),
        (72, 676, "then they left. The statute is short:"),
        (144, 652, "No person shall enter without a warrant."),
        (72, 628, "42 U.S.C. § 1983."),
        (108, 604, "The deputies answer with two points:"),
        (108, 580, "First, they say that the door was open."),
        (108, 556, "The next section provides:"),
        (108, 532, "(a) A person who enters a dwelling at night without the leave"),
        (126, 518, "of its owner is liable for the harm that follows."),
        (72, 494, "Id."),
    ]
    assert [text for text, set_off in drawn(page) if set_off] == [
        "No person shall enter without a warrant.",
        "(a) A person who enters a dwelling at night without the leave of its owner is liable for the harm that "
        "follows.",
    ]


@pytest.mark.parametrize("turn", [90, 180, 270])
@pytest.mark.parametrize("shown_upright", [True, False])
def test_a_turned_page_is_read_the_right_way_up(turn, shown_upright):
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(700, 700))
    canvas.setPageRotation(turn if shown_upright else 0)
    canvas.drawString(100, 680, "Case 1:24-cv-00123-ABC Document 5 Filed 01/02/25 Page 1 of 1")
    canvas.translate(350, 350)
    canvas.rotate(turn)
    canvas.drawString(-270, 200, FULL)
    canvas.drawString(-270, 186, "they stayed until dawn.")
    canvas.save()
    assert read(output.getvalue()) == [(f"{FULL} they stayed until dawn.", False)]


def test_a_watermark_is_dropped_and_a_sideways_table_is_kept():
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792))
    canvas.drawString(72, 700, FULL)
    canvas.saveState()
    canvas.rotate(45)
    canvas.drawString(400, 50, "DRAFT, NOT FOR FILING WITH THE COURT")
    canvas.rotate(45)
    canvas.drawString(200, -300, "Fees allowed under 42 U.S.C. § 1988")
    canvas.restoreState()
    canvas.drawString(72, 686, "they stayed until dawn.")
    canvas.save()
    texts = [text for text, _ in read(output.getvalue())]
    assert texts == [f"{FULL} they stayed until dawn.", "Fees allowed under 42 U.S.C. § 1988"]


LEFT = [
    "The deputies entered the home of the plaintiff",
    "at night, with no warrant and no emergency,",
    "and they stayed there until the morning came.",
    "She says that they are liable to her under 42",
]
RIGHT = [
    "U.S.C. § 1983 because the county had trained",
    "them to do so, and had never asked them to",
    "stop, although it knew of the other entries that",
    "they had made during the spring of that year.",
]


@pytest.mark.parametrize("across", [False, True], ids=["column by column", "row by row"])
def test_columns_under_a_heading_with_footnotes(drawn, across):
    body = column(72, 660, [f"{LEFT[0]}^1^", *LEFT[1:]]) + column(320, 660, RIGHT)
    if across:
        body.sort(key=lambda line: -line[1])
    heading = (150, 700, "THE ENTRY WAS UNLAWFUL AND THE COUNTY IS LIABLE")
    note = (72, 120, "^1^ The county is sued as well, and so is the sheriff, who signed the order on the next day.", 10)
    assert [text for text, _ in drawn([heading, *body, note])] == [
        heading[2],
        " ".join(LEFT + RIGHT),
        "The county is sued as well, and so is the sheriff, who signed the order on the next day.",
    ]


def test_a_table_is_read_a_row_at_a_time(drawn):
    cells = [LEFT[:3], RIGHT[:2], LEFT[1:3], RIGHT[1:], LEFT[:2], RIGHT[2:]]
    page = [line for n, cell in enumerate(cells) for line in column(72 + 248 * (n % 2), 700 - 60 * (n // 2), cell)]
    assert " ".join(text for text, _ in drawn(page)) == " ".join(line for cell in cells for line in cell)


def test_footnotes_that_are_drawn_first_still_come_last(drawn):
    page = [(72, 120, "^1^ See 42 U.S.C. § 1983.", 10), (72, 700, f"{FULL}^1^"), (72, 676, "they stayed.")]
    assert drawn(page) == [(f"{FULL} they stayed.", False), ("See 42 U.S.C. § 1983.", False)]


def test_a_footnote_after_a_short_line_is_its_own(drawn):
    page = [(72, 500, "It fails.^1^ So does this.^2^"), (72, 112, "^1^ Id."), (108, 100, "^2^ See below.")]
    assert [text for text, _ in drawn(page)] == ["It fails. So does this.", "Id.", "See below."]


def test_a_footnote_that_recurs_is_no_footer(drawn):
    pages = [[(72, 500, f"Point {n} fails.^{n}^"), (72, 80, f"^{n}^ Id. at 5.", 10)] for n in range(1, 5)]
    assert [text for text, _ in drawn(*pages)].count("Id. at 5.") == 4


def test_subdivisions_that_wrap_stay_one_citation(drawn):
    page = [(72, 700, f"{FULL[:68]} 15 U.S.C. § 1692e(2)"), (72, 676, "(A) forbids it.")]
    assert "§ 1692e(2)(A) forbids" in drawn(page)[0][0]


@pytest.mark.parametrize(
    "stamp",
    [
        "Case 2:19-cv-10001-ABC-DEF ECF No. 5, PageID.12 Filed 01/02/20 Page 1 of 1",
        "USCA4 Appeal: 21-1234 Doc: 5 Filed: 01/02/2021 Pg: 1 of 1",
        "23-10063-abc Doc 5 Filed 01/20/23 Entered 01/20/23 10:11:12 Main Document",
        "FILED: KINGS COUNTY CLERK 01/02/2020 10:11 AM INDEX NO. 500123/2020",
        "Filing # 123456789 E-Filed 01/02/2021 10:11:12 AM",
    ],
)
def test_a_stamp_is_dropped_from_a_single_page(drawn, stamp):
    assert drawn([(72, 770, stamp, 9), (72, 700, "The motion is denied.")]) == [("The motion is denied.", False)]


@pytest.mark.parametrize("leader", ["." * 40, " ." * 20, ""])
def test_each_entry_of_a_table_of_authorities_is_a_paragraph(drawn, leader):
    rows = [
        (72, "Cases", ""),
        (108, "Ashcroft v. Iqbal,", ""),
        (126, "556 U.S. 662 (2009)", "3, 27"),
        (108, "Cooter & Gell v. Hartmarx Corp.,", ""),
        (126, "496 U.S. 384 (1990)", "passim"),
        (72, "Statutes", ""),
        (108, "15 U.S.C. § 1692e", "2"),
        (108, "42 U.S.C. § 1983", "1, 4"),
        (108, "A note on the liability of counties for the acts of their deputies, and of", ""),
        (108, "cities for the acts of their police", "9"),
    ]
    page = []
    for index, (x, text, pages) in enumerate(rows):
        page.append((x, 700 - 14 * index, text + leader if pages else text))
        page.append((500, 700 - 14 * index, pages))
    paragraphs = drawn(page)
    assert [text.replace(leader, "") for text, _ in paragraphs] == [
        "Cases",
        "Ashcroft v. Iqbal, 556 U.S. 662 (2009) 3, 27",
        "Cooter & Gell v. Hartmarx Corp., 496 U.S. 384 (1990) passim",
        "Statutes",
        "15 U.S.C. § 1692e 2",
        "42 U.S.C. § 1983 1, 4",
        f"{rows[-2][1]} {rows[-1][1]} 9",
    ]
    assert not any(set_off for _, set_off in paragraphs)


def test_captions_headings_and_signatures_are_not_quotations(drawn):
    parties = ["MARIA OKAFOR, individually and for", "all others similarly situated,", "Plaintiff,", "v. MARSH COUNTY"]
    heading = ["The County Cannot Be Held Liable for the Acts of Its Deputies", "Unless a Policy Caused the Injury"]
    signature = ["Respectfully submitted, this fourth day", "of March, by counsel for the county", "/s/ Dana Whitfield"]
    page = [
        *column(72, 700, parties),
        *column(330, 700, ["Case No. 2:24-cv-01187", "MOTION TO DISMISS UNDER", "28 U.S.C. § 1915"]),
        *column(108, 600, heading),
        *column(72, 550, [FULL, FULL, "they stayed."]),
        *column(320, 480, signature),
    ]
    last_page = column(320, 700, signature[::-1])
    paragraphs = drawn(page, last_page)
    assert not any(set_off for _, set_off in paragraphs)
    assert any("MOTION TO DISMISS UNDER 28 U.S.C. § 1915" in text for text, _ in paragraphs)


def test_an_exhibit_after_a_signature_is_not_a_quotation(drawn):
    signature = column(320, 130, ["Respectfully submitted,", "Dana Whitfield"])
    exhibit = [(72, 720, "EXHIBIT A"), *column(144, 600, [FULL[:66]] * 30)]
    assert not any(set_off for _, set_off in drawn(column(72, 600, [FULL] * 30) + signature, exhibit))


def test_the_lists_of_a_complaint_are_not_quotations(drawn):
    page = [
        *column(72, 600, [FULL] * 5 + ["these questions are common to the class:"]),
        (144, 500, f"a. {FULL[:74]}"),
        (108, 486, "whether they stayed until dawn;"),
        (108, 460, f"b. {FULL[:82]}"),
        (126, 446, "whether the county knew of it."),
    ]
    paragraphs = drawn(page)
    assert [text[:2] for text, _ in paragraphs] == ["Th", "a.", "b."]
    assert not any(set_off for _, set_off in paragraphs)


def test_the_ocr_text_of_a_crooked_scan():
    chance = random.Random(0)
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(612, 792))
    canvas.rotate(1.2)
    lines = [f"{FULL[:60]} under 42 U.S.C. § 1983 and"] * 8
    for row, line in enumerate(lines):
        x = 90
        for word in line.split():
            canvas.setFont("Times-Roman", chance.uniform(11.4, 12.4))
            canvas.drawString(x, 600 - 24 * row + chance.uniform(-0.8, 0.8), f"{word} ")
            x += canvas.stringWidth(f"{word} ")
    canvas.save()
    assert read(output.getvalue()) == [(" ".join(lines), False)]


def test_a_table_keeps_numbers_that_count_up(drawn):
    rows = [(72, 700 - 14 * n, "Invoice") for n in range(12)] + [(130, 700 - 14 * n, str(n + 1)) for n in range(12)]
    rows.sort(key=lambda line: -line[1])
    assert "Invoice 11 Invoice 12" in " ".join(text for text, _ in drawn(rows))


def test_no_sentence_is_joined_across_a_page_that_was_not_read(tmp_path):
    pages = [[(72, 500, FULL)], None, [(72, 400, "the motion is denied.")]]
    document = read_document(write_pdf(tmp_path / "brief.pdf", pages))
    assert [paragraph.page for paragraph in document.paragraphs] == [1, 3]


def test_a_pasted_footer_of_several_lines_is_dropped():
    pages = []
    for number in range(1, 4):
        lines = [f"and on day {number}{day} the tenant wrote to the landlord about the boiler" for day in "abcdefgh"]
        pages.append([*lines, f"MOTION TO DISMISS - {number} EXAMPLE LAW LLP", "12 Sample Street", "Anytown, Ohio"])
    pasted = "\n".join(line for page in pages for line in page)
    assert reflowed(pasted) == " ".join(line for page in pages for line in page[:-3])


def test_real_opinions_lose_their_heads_and_keep_their_quotations(data):
    document = parse_document((data / "samples/pdf/cafc-09-1536.pdf").read_bytes(), "opinion.pdf")
    assert "ARMY v. DLT" not in document.text
    document = read_document(data / "samples/pdf/cafc-03-3326.pdf")
    assert {paragraph.page for paragraph in document.paragraphs if paragraph.set_off} == {6, 8, 9, 11}
    document = read_document(data / "samples/pdf/cafc-09-1568.pdf")
    assert {5, 6} <= {paragraph.page for paragraph in document.paragraphs if paragraph.set_off}
