import pytest

from files import WORD, run, write_zip
from pincite.documents import read_document

LEAD = "The fee statute is plain."
QUOTED = "the court, in its discretion, may allow the losing party a generous fee as part of the costs"
CITATION = "42 U.S.C. § 1988(b)."
PROSE = "The plaintiff says that the deputies entered her home without “any warrant at all” that night."


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{text if text.startswith('<') else run(text)}</w:p>"


def styled(text, properties):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def style(name, inside, attributes=""):
    return f'<w:style w:styleId="{name}" {attributes}>{inside}</w:style>'


def use(name):
    return f'<w:pStyle w:val="{name}"/>'


def indent(left, right=0):
    return f'<w:ind w:left="{left}" w:right="{right}"/>'


def listed(number):
    return f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{number}"/></w:numPr>'


NUMBERING = "".join(
    f'<w:abstractNum w:abstractNumId="{number}"><w:lvl w:ilvl="0"><w:numFmt w:val="{kind}"/>'
    f"<w:pPr>{indent(720)}</w:pPr></w:lvl></w:abstractNum>"
    f'<w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'
    for number, kind in enumerate(["decimal", "bullet", "none"], start=1)
)
STYLES = "".join(
    [
        style("One", f"<w:pPr>{indent(1440)}</w:pPr>"),
        style("Two", '<w:basedOn w:val="One"/><w:pPr><w:ind w:right="20"/></w:pPr>'),
        style("Loop", f'<w:basedOn w:val="Loop"/><w:pPr>{indent(1440)}</w:pPr>'),
        style("Zitat", '<w:name w:val="Quote"/>'),
        style("Numbered", f"<w:pPr>{listed(1)}</w:pPr>"),
        style("SignatureBlock", f"<w:pPr>{indent(1440)}</w:pPr>"),
        style("ListParagraph", f"<w:pPr>{indent(720)}</w:pPr>"),
        style("Point", f'<w:pPr><w:outlineLvl w:val="1"/>{indent(720, 720)}</w:pPr>'),
        style("Subpoint", '<w:basedOn w:val="Point"/>'),
        style("Hidden", "<w:rPr><w:vanish/></w:rPr>"),
        style("Aside", '<w:basedOn w:val="Hidden"/>'),
        style("Call", '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'),
    ]
)


@pytest.fixture
def read(tmp_path):
    def read(*paragraphs, styles=STYLES):
        parts = {
            "word/document.xml": f"<w:document {WORD}><w:body>{''.join(paragraphs)}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>",
            "word/numbering.xml": f"<w:numbering {WORD}>{NUMBERING}</w:numbering>",
        }
        return read_document(write_zip(tmp_path / "brief.docx", parts))

    return read


def set_off(document):
    return [document.text[p.start : p.end] for p in document.paragraphs if p.set_off]


@pytest.mark.parametrize(
    "properties",
    [
        indent(720),
        indent("1439.9999999999998"),
        indent("1in"),
        indent("2.54cm"),
        '<w:ind w:start="36pt"/>',
        '<w:ind w:leftChars="400"/>',
        use("Two"),
        use("Loop"),
        use("Zitat"),
        listed(0) + indent(1440),
        use("Numbered") + listed(0) + indent(1440),
        listed(3),
        '<w:outlineLvl w:val="9"/>' + indent(1440),
    ],
)
def test_a_block_quotation_however_it_got_its_indent(read, properties):
    assert set_off(read(paragraph(LEAD), paragraph(QUOTED, properties), paragraph(CITATION))) == [QUOTED]


@pytest.mark.parametrize(
    "properties",
    [
        '<w:ind w:firstLine="720"/>',
        '<w:ind w:left="720" w:hanging="720"/>',
        use("Two") + '<w:ind w:left="0"/>',
        use("Numbered"),
        use("Numbered") + listed(0),
        use("ListParagraph"),
        use("Subpoint"),
        use("SignatureBlock"),
        listed(2),
        '<w:jc w:val="center"/>' + indent(1440, 1440),
        indent("wide"),
    ],
)
def test_other_indents_set_nothing_off(read, properties):
    assert set_off(read(paragraph(LEAD), paragraph(PROSE, properties), paragraph(LEAD))) == []


@pytest.mark.parametrize(
    ("body", "styles"),
    [
        (indent(720), ""),
        (listed(1), ""),
        ("", f"<w:docDefaults><w:pPrDefault><w:pPr>{indent(720)}</w:pPr></w:pPrDefault></w:docDefaults>"),
        ("", style("Normal", f"<w:pPr>{indent(720)}</w:pPr>", 'w:type="paragraph" w:default="1"')),
    ],
)
def test_a_block_is_judged_against_the_body(read, body, styles):
    paragraphs = [
        paragraph("COMPLAINT", indent(0)),
        paragraph(PROSE, body),
        paragraph(PROSE, indent(720)),
        paragraph(QUOTED, indent(1440)),
        paragraph(PROSE, body),
        paragraph("Dated this fifth day of May.", indent(0)),
    ]
    assert set_off(read(*paragraphs, styles=styles)) == [QUOTED]


def test_a_long_quotation_does_not_become_the_body(read):
    block = [paragraph(QUOTED, indent(720))] * 5
    assert set_off(read(paragraph("The statute provides:"), *block, paragraph(CITATION))) == [QUOTED] * 5


def test_a_signature_block_and_a_bold_heading_are_not_set_off(read):
    lines = [
        "Respectfully submitted,",
        "/s/ Jane Roe",
        "Roe and Poe LLP",
        "12 Main Street",
        "Counsel for the plaintiff",
    ]
    heading = paragraph(styled("The court erred in holding that the claim was late.", "<w:b/>"), indent(720, 720))
    signature = [paragraph(line, indent(2160)) for line in lines]
    assert set_off(read(paragraph(PROSE), heading, paragraph(PROSE), *signature)) == []


@pytest.mark.parametrize(
    ("paragraph_style", "properties", "shows"),
    [
        ("", '<w:rStyle w:val="Hidden"/>', False),
        ("", '<w:rStyle w:val="Aside"/>', False),
        ("Aside", "", False),
        ("Aside", '<w:rStyle w:val="Hidden"/>', True),
        ("Aside", "<w:vanish/>", False),
        ("", '<w:rStyle w:val="Hidden"/><w:vanish w:val="0"/>', True),
        ("", "<w:webHidden/>", True),
    ],
)
def test_hidden_text_toggles_as_in_word(read, paragraph_style, properties, shows):
    document = read(paragraph(LEAD), paragraph(styled("Weak point.", properties), use(paragraph_style)))
    assert ("Weak point." in document.text) == shows


@pytest.mark.parametrize("raised", ['<w:vertAlign w:val="superscript"/>', '<w:rStyle w:val="Call"/>'])
@pytest.mark.parametrize(
    ("before", "text", "expected"),
    [
        ("§ 1983", "2", "§ 1983"),
        ("§ 1983", "12, 13", "§ 1983"),
        ("§ 1983", "a", "§ 1983"),
        ("§ 1983", "*", "§ 1983"),
        ("(9", "th", "(9th"),
        ("12 F.3", "d", "12 F.3d"),
        ("40 m", "2", "40 m2"),
    ],
)
def test_a_typed_note_number_does_not_lengthen_a_section(read, raised, before, text, expected):
    assert read(paragraph(run(before) + styled(text, raised) + run(" applies."))).text == f"{expected} applies."


def test_symbol_fonts(read):
    def typed(code):
        return styled(code, '<w:rFonts w:ascii="WP TypographicSymbols"/>')

    def inserted(code, font="WP TypographicSymbols"):
        return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'

    pieces = [typed("A"), run("A fee"), typed("="), run("s"), inserted("F040"), inserted("F0BE", "Symbol")]
    pieces += [inserted("0027"), inserted("00A7", "Times"), run(" 3"), inserted("F0A7", "Wingdings"), typed("\uf026")]
    assert read(paragraph("".join(pieces))).text == "“A fee’s”—§§ 3 ¶"
