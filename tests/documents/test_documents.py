import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from files import WORD, run, write_docx, write_pdf, write_zip
from pincite import InputError
from pincite.documents import parse_document, read_document

SENTENCE = "She relies on 42 U.S.C. § 1983 and on the deputies’ “plain” words."


def texts(document):
    return [document.text[paragraph.start : paragraph.end] for paragraph in document.paragraphs]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_as_editors_save_it(encoding):
    assert texts(parse_document(f"{SENTENCE}\r\n".encode(encoding), "brief.TXT")) == [SENTENCE]


def test_form_feeds_number_the_pages_of_a_text_file():
    document = parse_document(b"One.\n\nTwo.\n\fThree.", "brief.txt")
    assert [paragraph.place for paragraph in document.paragraphs] == ["p. 1, ¶ 1", "p. 1, ¶ 2", "p. 2, ¶ 3"]


def test_markdown_loses_its_marks_and_keeps_its_notes():
    source = "# Facts\n\nSee *Lee v. Roe*[^a] [sic] <b>\nhere.\n\n> Set off.\n\n[^a]: 42 U.S.C. § 1983.\n"
    document = parse_document(source.encode(), "brief.md")
    assert texts(document) == ["Facts", "See Lee v. Roe [sic] <b> here.", "Set off.", "42 U.S.C. § 1983."]
    assert [(p.set_off, p.footnote) for p in document.paragraphs[2:]] == [(True, None), (False, "footnote a")]


def test_docx_reads_as_with_changes_accepted(tmp_path):
    call = '<w:r><w:footnoteReference w:id="{}"/></w:r>'
    body = (
        f"<w:p>{run('The claim is ')}<w:ins>{run('not ')}</w:ins>"
        f"<w:del><w:r><w:delText>surely </w:delText></w:r>{call.format(6)}</w:del>"
        f"<w:moveFrom>{run('moved away ')}</w:moveFrom>{run('barred.')}{call.format(7)}</w:p>"
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Two halves ')}</w:p><w:p>{run('joined.')}</w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{run('§ 2000e')}<w:r><w:noBreakHyphen/></w:r>{run('3')}</w:p></w:tc></w:tr></w:tbl>"
        f'<w:p><w:pPr><w:ind w:left="1440" w:right="1440"/></w:pPr>{run("A block.")}</w:p>'
    )
    notes = "".join(
        f'<w:footnote w:id="{number}"><w:p>{run(text)}</w:p></w:footnote>'
        for number, text in ((6, "Deleted note."), (7, "See 42 U.S.C. § 1983."))
    )
    document = read_document(write_docx(tmp_path / "brief.docx", body, notes))
    expected = ["The claim is not barred.", "Two halves joined.", "§ 2000e-3", "A block.", "See 42 U.S.C. § 1983."]
    assert texts(document) == expected
    assert document.paragraphs[3].set_off
    assert document.paragraphs[4].place == "footnote 1"


def test_pdf_paragraphs_run_past_footnotes_heads_and_line_numbers(tmp_path):
    def page(number, lines):
        margin = [(40, 700 - 24 * n, str(n + 1)) for n in range(26)]
        return [(72, 750, "BRIEF FOR THE PLAINTIFF"), *margin, *lines, (300, 40, str(number))]

    first = [
        (108, 700, "The deputies are liable under 42 U.S.C. § 1983^1^ because they entered the home of the plain-"),
        (72, 676, "tiff at night, with no warrant and no emergency, and then they went on to arrest her before"),
        (72, 150, "^1^ The county is sued as well.", 10),
    ]
    second = [(72, 700, "Marsh County's magistrate had been asked."), (108, 676, "She was never charged.")]
    document = read_document(write_pdf(tmp_path / "brief.pdf", [page(1, first), page(2, second)]))
    assert texts(document) == [
        "The deputies are liable under 42 U.S.C. § 1983 because they entered the home of the plaintiff at night, "
        "with no warrant and no emergency, and then they went on to arrest her before Marsh County's magistrate "
        "had been asked.",
        "She was never charged.",
        "The county is sued as well.",
    ]
    assert [p.place for p in document.paragraphs] == ["p. 1, ¶ 1", "p. 2, ¶ 2", "p. 1, footnote 1"]


TYPED = [(72, 500, "Typed words.")]


def test_scanned_pages_are_named(tmp_path):
    with pytest.raises(InputError, match=r"scan.*pages 1–2"):
        read_document(write_pdf(tmp_path / "scan.pdf", [None, None]))
    mixed = read_document(write_pdf(tmp_path / "mixed.pdf", [TYPED, None, None, [], None]))
    assert "pages 2–3, 5" in mixed.unread
    assert texts(mixed) == ["Typed words."]


def test_encrypted_and_cut_off_pdfs_name_the_cause(tmp_path):
    with pytest.raises(InputError, match=r"encrypted.*pages"):
        read_document(write_pdf(tmp_path / "locked.pdf", [TYPED], encrypt="secret"))
    whole = write_pdf(tmp_path / "whole.pdf", [TYPED] * 3).read_bytes()
    with pytest.raises(InputError, match=r"cut off.*pages"):
        parse_document(whole[:-200], "cut.pdf")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.md", b" \n", "empty"),
        ("a.doc", b"\xd0\xcf\x11\xe0...", "old Word file"),
        ("a.rtf", b"{\\rtf1 words}", "RTF"),
        ("a.pdf", b"<html>", "not a PDF"),
        ("a.docx", b"PK\x03\x04 cut", "damaged or cut off"),
        ("a.png", bytes(range(256)) * 4, "not text"),
        ("a.txt", b"word " * 1_000_001, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_cause(name, data, cause):
    with pytest.raises(InputError, match=cause):
        parse_document(data, name)


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (f'<!DOCTYPE d [<!ENTITY a "aa">]><w:document {WORD}>&a;</w:document>', "entities"),
        (f"<w:document {WORD}>{'<w:p>' * 3000}{'</w:p>' * 3000}</w:document>", "nested too deeply"),
        (f"<w:document {WORD}>{' ' * 60_000_000}</w:document>", "expands past the limit"),
    ],
    ids=["entities", "nesting", "expansion"],
)
def test_docx_limits(tmp_path, xml, cause):
    with pytest.raises(InputError, match=cause):
        read_document(write_zip(tmp_path / "brief.docx", {"word/document.xml": xml}))


@pytest.fixture(scope="module")
def whole_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    files = (
        write_pdf(folder / "a.pdf", [TYPED], pageCompression=0),
        write_docx(folder / "a.docx", f"<w:p>{run('x')}</w:p>"),
    )
    return [(file.name, file.read_bytes()) for file in files]


@given(st.integers(0, 1), st.floats(0, 1), st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused_and_nothing_else(whole_files, which, share, junk):
    name, data = whole_files[which]
    place = int(share * len(data))
    with contextlib.suppress(InputError):
        assert all(texts(parse_document(data[:place] + junk + data[place + len(junk) :], name)))


def test_real_pdfs(data):
    for file in sorted((data / "samples/pdf").glob("*.pdf")):
        document = read_document(file)
        body = [text for text, p in zip(texts(document), document.paragraphs, strict=True) if not p.footnote]
        assert len(" ".join(body).split()) / len(body) > 40, file.name
        assert "Document: " not in document.text
        assert bool(document.unread) == (file.name == "cafc-20-1817.pdf")
