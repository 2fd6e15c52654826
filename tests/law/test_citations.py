import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite import find_citations
from pincite.law.cases.bluebook import case_citation, pin_pages
from pincite.law.cases.names import names_agree
from pincite.law.cases.parties import name_before
from pincite.law.finding import take_citations
from pincite.text.cleaning import clean

SPELLINGS = [json.loads(line) for line in Path(__file__).with_name("citations.jsonl").read_text("utf-8").splitlines()]


def read(text):
    return [citation.provision + citation.subsection for citation in find_citations(text)]


@pytest.mark.parametrize("row", SPELLINGS, ids=lambda row: row["text"][:40])
def test_each_kind_of_spelling(row):
    found = find_citations(row["text"])
    assert [{"provision": c.provision, "subsection": c.subsection} for c in found] == row["citations"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("28 U.S.C. § 1350 note", ["28 U.S.C. § 1350 note"]),
        ("5 U.S.C. app. § 2", ["5 U.S.C. app. § 2"]),
        ("28 U.S.C. §§ 2201-02", ["28 U.S.C. § 2201", "28 U.S.C. § 2202"]),
        ("section 704(a) of Title VII", ["42 U.S.C. § 2000e-3(a)"]),
        ("ERISA § 502(a)(1)(B)", ["29 U.S.C. § 1132(a)(1)(B)"]),
        ("29 U.S.C. § 207(a). Id.", ["29 U.S.C. § 207(a)", "29 U.S.C. § 207(a)"]),
        ("29 U.S.C. § 207. Lee v. Roe, 9 F.3d 1 (1993). Id. at 4.", ["29 U.S.C. § 207"]),
        ("section 12 of the lease", []),
        ("the California Consumer Credit Protection Act", []),
        ("42\u00a0U.S.C.\u00ad \x1b[1m§\r\n1983", ["42 U.S.C. § 1983"]),
    ],
)
def test_readings(text, expected):
    assert read(text) == expected


titles = st.sampled_from([5, 7, 12, 15, 20, 29, 42])
sections = st.from_regex(r"[1-9][0-9]{1,3}([a-k](-[1-9])?)?", fullmatch=True)
subsections = st.from_regex(r"(\([a-h]\)(\([1-9]\)(\([A-H]\))?)?)?", fullmatch=True)
codes = st.sampled_from(["U.S.C. § ", "U. S. C. §", "USC ", "U.S.C.A. § ", "u.s.c. sec. ", "U.S.C.\n§\u00a0"])


@given(titles, codes, sections, subsections, st.sampled_from(["", "😀 See ", "ﬁrst\r\nunder "]))
def test_any_full_citation_is_read_with_its_span_and_taken_out(title, code, section, subsection, lead):
    written = f"{title} {code}{section}{subsection}"
    text = f"{lead}{written}, which applies."
    [citation], stripped = take_citations(clean(text))
    assert (citation.provision, citation.subsection) == (f"{title} U.S.C. § {section}", subsection)
    assert text[citation.start : citation.end] == written
    assert not any(character.isdigit() for character in stripped.text)


PIECES = ["42", " U.S.C.", " §", "§§ ", "1983", "(a)", "(1)", ", ", "-", " Id.", "Article 8", " ECHR", "\n", "\0", "e"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_spans_are_in_order_and_within_any_text(text):
    found = find_citations(text)
    assert all(0 <= citation.start < citation.end <= len(text) for citation in found)
    assert [citation.start for citation in found] == sorted(citation.start for citation in found)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (("A v. B", "1 U.S. 2", "U.S.", 1990, "5"), "A v. B, 1 U.S. 2, 5 (1990)"),
        (("A v. B", "No. 05-1", "Fed. Cir.", 2006), "A v. B, No. 05-1 (Fed. Cir. ___ __, 2006)"),
        (("A v. B", None, None, None), "A v. B, ___ (___ ___)"),
    ],
)
def test_bluebook_form_leaves_blanks_for_what_is_unknown(fields, expected):
    assert case_citation(*fields) == expected


def test_pin_pages_come_only_from_the_reporters_own_markers():
    text = "one *102 two *103 three, citing 2001 WL 5, at *4 four"
    pages = [pin_pages(text, "9 F.3d 101", text.index(word), text.index(word) + 3) for word in ("one", "two", "four")]
    assert pages == ["101", "102", "103"]
    assert pin_pages(text, "9 F.3d 101", 0, text.index("three") + 5) == "101–03"
    assert pin_pages("one, citing 2001 WL 5, at *4 two", "9 F.3d 1", 29, 32) == ""
    assert pin_pages(text, "No. 05-1", 0, 3) == ""


@pytest.mark.parametrize(
    ("lead", "name"),
    [
        ("It is settled. See Ames v. Dep't of Soc. Servs., ", "Ames v. Dep't of Soc. Servs."),
        ("In Acme Tool, Inc. v. Board of Trade, ", "Acme Tool, Inc. v. Board of Trade"),
        ("a claim under the Constitution. Lee v. United States, ", "Lee v. United States"),
        ("as we held in In re Okafor, ", "In re Okafor"),
    ],
)
def test_a_case_name_is_read_without_the_words_before_it(lead, name):
    assert name_before(lead + "1 U.S. 2", len(lead)) == (lead.index(name), name)


@pytest.mark.parametrize(
    ("written", "stored", "agree"),
    [
        ("Ames v. Dep't of Soc. Servs.", "Ames v. Department of Social Services of New York", True),
        ("NLRB v. Orchard Mfg. Co.", "National Labor Relations Board v. Orchard Manufacturing", True),
        ("Greene v. United States", "Green v. U.S.", True),
        ("In re Okafor", "Okafor v. First Bank", True),
        ("Smith v. United States", "Jones v. United States", False),
        ("Ames v. Brown", "Ames v. Tolliver", False),
    ],
)
def test_names_agree_through_abbreviation_but_not_across_parties(written, stored, agree):
    assert names_agree(written, stored) is agree
