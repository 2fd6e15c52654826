import json
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from files import run, write_docx, write_pdf
from pincite import write_report
from pincite.checking.alignment import Source, align
from pincite.documents import parse_document
from samples import COLLECTION, MAJORITY, OPINIONS, PROVISIONS

CASE = "Quillfeather v. Marsh County, 901 F.3d 101, 102 (4th Cir. 2011)"
THREAT = "Threatening a lawsuit that the collector has no plan or no right to bring"
DOOR = "A front door is not a suggestion, and an officer who opens it without leave must show a real emergency"


@pytest.fixture
def check(with_library):
    return lambda text, name="brief.txt": with_library.check(parse_document(text.encode(), name))


@pytest.mark.parametrize(
    ("citation", "status", "outcome"),
    [
        ("15 U.S.C. § 1692e(2)(A)", "found", "ok"),
        ("15 U.S.C. § 1692a(a)(2)", "found", "ok"),
        ("15 U.S.C. § 1692a(b)(7)", "no such subsection", "fault"),
        ("15 U.S.C. § 1692e(2)(C)", "no such subsection", "fault"),
        ("42 U.S.C. § 1983(a)", "no such subsection", "fault"),
        ("15 U.S.C. § 1692e(3)", "repealed", "fault"),
        ("15 U.S.C. § 16920", "no such section", "fault"),
        ("82 U.S.C. § 1983", "no such section", "fault"),
        ("42 U.S.C. § 1994a", "repealed", "fault"),
        ("42 U.S.C. § 1973", "transferred", "fault"),
        ("29 U.S.C. § 99999", "no such section", "fault"),
        ("42 U.S.C. § 1988", "found", "ok"),
        ("42 U.S.C. § 1983 note", "not checked", "not checked"),
        ("Article 8 of the Convention", "not in the library", "not checked"),
        (CASE, "found", "ok"),
        ("Quillfeather v. Marsh Cnty., 901 F. 3d 101 (2011)", "found", "ok"),
        ("Pennywhistle v. Marsh County, 901 F.3d 101 (4th Cir. 2011)", "name differs", "fault"),
        ("Lee v. Roe, 903 F.3d 7 (4th Cir. 2018)", "not in the library", "not checked"),
        ("Lee v. Roe, 903 F.3d 7 (4th Cir. 2012)", "doubtful year", "warning"),
        ("Lee v. Roe, No. 21-1234, 2022 WL 123456 (D. Md. Jan. 3, 2022)", "not in the library", "not checked"),
        ("29 C.F.R. § 1630.2(g)", "not checked", "not checked"),
        ("Fed. R. Civ. P. 112", "no such section", "fault"),
        ("Local Rule 7.1", "not checked", "not checked"),
        ("Cal. Civ. Code § 1714", "not checked", "not checked"),
        ("U.S. Const. art. III, § 2", "found", "ok"),
        ("Cal. Const. art. I, § 7", "not checked", "not checked"),
        ("§ 12(b)", "not checked", "not checked"),
    ],
)
def test_every_authority_gets_a_status(check, citation, status, outcome):
    report = check(f"It is so. See {citation}.")
    [found] = report.citations
    assert (found.text, found.verdict.status, found.verdict.outcome) == (citation, status, outcome)
    assert report.text[found.start : found.end] == citation
    assert report.faults == (outcome == "fault")
    assert report.citation_totals.not_checked == (outcome == "not checked")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f"It bars “{THREAT}.” 15 U.S.C. § 1692e(5).", "matches"),
        ('It bars "[t]hreatening a lawsuit that [it] has no . . . right to bring." 15 U.S.C. § 1692e(5).', "matches"),
        ("One may not “[t]hreaten[] a lawsuit that [it] has no plan.” 15 U.S.C. § 1692e.", "matches"),
        ("It bars “[m]isstating the size or the age of the debt.” 15 U.S.C. § 1692e(2)(A).", "matches"),
        ("He answers “in a nonjury or jury action.” 42 U.S.C. § 1983.", "matches"),
        (f"See 15 U.S.C. § 1692e (barring “{THREAT}”).", "matches"),
        (f"It bars “{THREAT.replace('no plan', 'no wish')}.” 15 U.S.C. § 1692e(5).", "differs"),
        (f"It bars “{THREAT.replace(' or no right', '')}.” 15 U.S.C. § 1692e(5).", "differs"),
        (f"Under 15 U.S.C. § 1692e, “{THREAT.replace('has', 'never has')}” is barred.", "differs"),
        (f"See 15 U.S.C. § 1692e(5). It bars “{THREAT.replace('bring', 'file')}.” Id.", "differs"),
        (f"It bars “{THREAT}.” 15 U.S.C. § 1692e(4).", "in another subsection"),
        ("It bars “every unkind telephone call after dark.” 15 U.S.C. § 1692e.", "not in the source"),
        (f"“{DOOR}.” {CASE}.", "matches"),
        (f"See {CASE}. So too here. “{DOOR.replace('is not', 'is')}.” Quillfeather, 901 F.3d at 102.", "differs"),
        (f"See {CASE}. “{DOOR.replace('real', 'grave')}.” Id. at 102.", "differs"),
        (f"They “must show a real emergency. The deputies showed none.” {CASE} (citation omitted).", "matches"),
        (f"They “must show a real emergency. The deputies showed none.” {CASE}.", "differs"),
        (f"“Warrants are a mere formality in rural places.” {CASE}.", "not in the source"),
        ("“Warrants are a mere formality.” Lee v. Roe, 903 F.3d 7, 9 (4th Cir. 2012).", "not in the library"),
        ("See 15 U.S.C. § 1692e. He said “pay or go to jail.” Compl. ¶ 12.", "not checked"),
        (f"15 U.S.C. § 1692e(4) bars “{THREAT}.”", "in another subsection"),
        (f"It bars “{THREAT}.” See 15 U.S.C. § 1692e(4); see also 15 U.S.C. § 1692e(1).", "in another subsection"),
        ("It is “money owed under paragraph (8) of a household contract.” 15 U.S.C. § 1692a(b).", "differs"),
        (f"Courts are concurrent. “Warrants are a mere formality here.” See {CASE} (quoting it).", "not in the source"),
        (f"It held that “{DOOR.replace('real', 'grave')}. {CASE}.", "differs"),
        (f"See {CASE}. She was fired. (Ex. A.) It said “you are dismissed from today.” (Id.)", "not checked"),
        ("He shouted “pay or go to jail” and hung up.", "source unclear"),
    ],
)
def test_every_quotation_gets_a_status(check, text, status):
    [quotation] = check(text).quotations
    assert quotation.verdict.status == status
    assert any((quotation.source_text or "") in row["text"] for row in PROVISIONS + OPINIONS)


def test_a_difference_is_shown_on_both_sides_with_its_pin_page(check):
    report = check(f"It is \x1b[1mso\xa0here.\r\n\r\n“{DOOR.replace('real', 'grave')}.” {CASE}.")
    [quotation] = report.quotations
    [difference] = quotation.differences
    assert report.text[difference.start : difference.end] == "grave"
    assert quotation.source_text[difference.source_start : difference.source_end] == "real"
    assert quotation.source == CASE


def test_words_from_a_dissent_are_not_passed_as_the_courts(check):
    words = "“Smoke from a chimney in July is emergency enough.”"
    [unlabelled] = check(f"{words} {CASE}.").quotations
    [labelled] = check(f"{words} {CASE} (Ott, J., dissenting).").quotations
    assert (unlabelled.verdict.status, labelled.verdict.status) == ("in a separate opinion", "matches")
    assert labelled.source.endswith("[dissent]")


def test_block_quotations_and_footnotes_of_a_docx(with_library, tmp_path):
    body = (
        f'<w:p>{run("The court wrote:")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
        f'<w:p><w:pPr><w:pStyle w:val="Quote"/></w:pPr>{run(DOOR.replace("must", "may") + ".")}</w:p>'
        f"<w:p>{run(CASE + '.')}</w:p>"
    )
    note = f'<w:footnote w:id="2"><w:p>{run("See 15 U.S.C. § 1692e(9).")}</w:p></w:footnote>'
    report = with_library.check(write_docx(tmp_path / "brief.docx", body, note))
    faults = [(p.place, i.verdict.status) for p in report.paragraphs for i in p.quotations + p.citations]
    assert faults == [("¶ 2", "differs"), ("¶ 3", "found"), ("footnote 1", "no such subsection")]


def test_a_quotation_is_tied_to_the_footnote_that_it_calls(check):
    text = f"“{DOOR}.”[^1] “Warrants are a formality.”[^2]\n\n[^1]: {CASE}.\n\n[^2]: 42 U.S.C. § 1983."
    assert [q.verdict.status for q in check(text, "brief.md").quotations] == ["matches", "not in the source"]


def test_every_paragraph_of_a_block_is_checked_but_not_the_writers_own_list(check):
    text = f"It wrote:\n\n> “Warrants” are a mere formality here.\n>\n> {DOOR}.\n\n{CASE}."
    assert [q.verdict.status for q in check(text, "brief.md").quotations] == ["not in the source", "matches"]
    assert not check("She asks for:\n\n> An end to the calls and letters. 15 U.S.C. § 1692e.", "brief.md").faults


def test_short_forms_and_names_in_other_styles(check):
    assert len(check("See Lee, 903 F.3d at 9. See Ames, 904 F.3d at 12.").citations) == 2
    assert check("See Pennywhistle v. Ott (2011) 901 F.3d 101, 102.").citations[0].verdict.status == "name differs"
    listed = check("Lee v. Roe, 903 F.3d 7 (2012) ....... 3 Ames v. Ott, 904 F.3d 9 (2012) ....... 4")
    assert [row.citation[:4] for row in listed.authorities] == ["Ames", "Lee "]


def test_an_amount_is_one_word():
    assert align("not over $1", Source("It is not over $1,000.")).wrong == 1
    assert align("within days", Source("Act at once and within, 30 days.")).wrong == 1


def test_the_table_of_authorities_gathers_short_forms(check):
    report = check(f"See {CASE}; 42 U.S.C. § 1983.\n\nSo too Quillfeather, 901 F.3d at 103, under § 1983.")
    assert [(row.citation, row.places) for row in report.authorities] == [
        ("Quillfeather v. Marsh County, 901 F.3d 101 (4th Cir. 2011)", ("¶ 1", "¶ 2")),
        ("42 U.S.C. § 1983", ("¶ 1", "¶ 2")),
    ]


def test_a_likely_provision_is_missed_only_if_cited_nowhere(check):
    def missed(text):
        return [omission.provision for omission in check(text).paragraphs[0].omissions]

    assert "15 U.S.C. § 1692e" in missed(COLLECTION)
    assert "15 U.S.C. § 1692e" not in missed(f"{COLLECTION}\n\nSee 15 U.S.C. § 1692e.")


def test_without_a_library_nothing_is_passed_as_checked(alone):
    case = CASE.replace("2011", "2018")  # the year of that volume
    report = alone.check(parse_document(f"“{DOOR}.” {case}; 29 C.F.R. § 825.220.".encode(), "brief.txt"))
    assert (report.faults, report.citation_totals.not_checked, report.quotation_totals.not_checked) == (0, 2, 1)
    assert "nothing could be checked" in report.notes[0]


WORDS = MAJORITY.split("\n\n")[0].split()


@given(st.integers(0, len(WORDS) - 8), st.integers(0, 7), st.booleans())
def test_any_span_matches_and_any_changed_word_is_found(first, place, dropped):
    words = WORDS[first : first + 8]
    assert align(" ".join(words), Source(MAJORITY)).wrong == 0
    if words[place] != "§":
        words[place] = "…" if dropped else "zebra"
        assert (align(" ".join(words), Source(MAJORITY)).wrong == 0) is dropped


PIECES = [
    "“",
    "”",
    '"',
    "[",
    "]",
    "(",
    ")",
    ". . .",
    " ",
    "\n\n",
    ":",
    "Id.",
    CASE,
    DOOR,
    "15 U.S.C. § 1692e",
    "(5)",
    "supra",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_findings_that_are_exact_spans(with_library, text):
    report = with_library.check(parse_document(f"So {text}".encode(), "brief.txt"))
    assert all(report.text[item.start : item.end] == item.text for item in report.citations + report.quotations)


AWKWARD = "[t]he court [sic] held [/] that [b <script>x</script> *stars* _a_ | `c` &amp; ![i](http://a.example/i)"


def test_reports_show_text_as_typed_with_totals_first(check, tmp_path):
    report = check(f"1. {AWKWARD} \x1b[31m\x00“{DOOR.replace('real', 'grave')}.” {CASE}.", "<i>brief.txt")
    for suffix in ("html", "md", "docx", "json"):
        write_report(report, tmp_path / f"report.{suffix}")
    assert json.loads((tmp_path / "report.json").read_text("utf-8")) == report.to_dict()
    pages = [
        BeautifulSoup((tmp_path / "report.html").read_text("utf-8"), "lxml"),
        BeautifulSoup(MarkdownIt().enable("table").render((tmp_path / "report.md").read_text("utf-8")), "lxml"),
    ]
    for page in pages:
        assert not page.select("script, img, a, link, i, ol")
        assert {"grave", "real"} <= {mark.get_text() for mark in page.select("mark")}
    word = "\n".join(paragraph.text for paragraph in docx.Document(tmp_path / "report.docx").paragraphs)
    for text in (*(page.get_text() for page in pages), word):
        assert f"1. {AWKWARD}" in text
        assert (
            text.index("1 fault found")
            < text.index("Later history")
            < text.index("Faults\n" if text is word else "grave")
        )
        assert report.versions["pack"] in text
        assert "as of 2025-06-01" in text
        assert "\x1b" not in text


def test_threads_share_one_pincite_to_check_pdfs(with_library, tmp_path):
    texts = [f'"{DOOR}."', f"See {CASE}.", "See 15 U.S.C. § 1692e(9).", COLLECTION[:90]]
    pages = [[(20, 500, text, 9), (20, 480, f"{CASE}.", 9)] for text in texts]
    files = [write_pdf(tmp_path / f"{number}.pdf", [page] * 2) for number, page in enumerate(pages)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(with_library.check, files * 3))
    assert together == [with_library.check(file) for file in files] * 3
    assert together[2].faults == 2


def test_exit_codes(cli, library_file, tmp_path):
    def code(text, *more):
        (tmp_path / "brief.md").write_text(text, "utf-8")
        return cli("check", tmp_path / "brief.md", "--library", library_file, *more).code

    assert code("See 42 U.S.C. § 1983 and 29 C.F.R. § 1630.2.") == 0
    assert code("See 42 U.S.C. § 19830.") == 1
    assert code("") == 2
    assert code("See 42 U.S.C. § 1983.", "--out", tmp_path / "report.pdf") == 2
    assert code("Mine.", "--out", tmp_path / "brief.md", "--overwrite") == 2
    assert (tmp_path / "brief.md").read_text("utf-8") == "Mine."
    partly_scanned = write_pdf(tmp_path / "brief.pdf", [[(72, 500, "Typed words.")], None])
    result = cli("check", partly_scanned, "--library", library_file)
    assert (result.code, "page 2" in result.out) == (1, True)


def test_a_real_pdf(with_library, data):
    report = with_library.check(data / "samples/pdf/cafc-05-1238.pdf")
    kinds = [authority.kind for authority in report.authorities]
    assert kinds.count("case") > 40
    assert any(row.citation.startswith("28 U.S.C. § 1367") and len(row.places) > 3 for row in report.authorities)
    assert report.citation_totals.ok > 150
    assert report.citation_totals.not_checked > 40
    # The opinion dates Sabbatino to 1963, and it was decided in 1964.
    [fault] = [citation for citation in report.citations if citation.verdict.outcome == "fault"]
    assert (report.faults, fault.verdict.status) == (1, "year differs")
    assert "376 U.S. 398" in report.text[fault.start : fault.end]
