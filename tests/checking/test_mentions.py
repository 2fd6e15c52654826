import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite import Library, import_files
from pincite.checking.brief import Brief
from pincite.checking.cases import CaseChecker, cited_as
from pincite.checking.mentions import find_mentions
from pincite.checking.provisions import ProvisionChecker
from pincite.documents import parse_document
from pincite.law.holdings import KnownProvisions
from samples import opinion, provision, write_rows

IQBAL = "Ashcroft v. Iqbal, 556 U.S. 662, 678 (2009)"
ABSENT = "title not in the library"
SUBSECTIONS = "(a) One.\n(1) First.\n(A) Inner.\n(b) Two."


def mentions(text):
    return find_mentions(Brief.of(parse_document(text.encode(), "brief.txt")))


@pytest.fixture(scope="module")
def statuses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mentions")
    cases = [
        opinion("556 U.S. 662", "Ashcroft v. Iqbal", "Words.") | {"year": 2009, "parallel": ["129 S. Ct. 1937"]},
        opinion("550 U.S. 544", "Bell Atlantic Corp. v. Twombly", "Other words.") | {"year": 2007},
        opinion("17 U.S. 316", "McCulloch v. Maryland", "Old words.") | {"year": 1819},
    ]
    numbers = ["42 U.S.C. § 1988", "42 U.S.C. § 402", "42 U.S.C. § 602", "8 U.S.C. § 1231", "15 U.S.C. § 1692k"]
    sections = [
        *(provision(number, "Heading", SUBSECTIONS) for number in numbers),
        provision("42 U.S.C. § 1983", "Heading", "Words."),
        provision("15 U.S.C. § 1114", "Heading", "(1) Any person who—\n(a) uses a mark; or\n(b) copies one."),
        provision("8 U.S.C. § 1251", "Transferred", "", "transferred"),
    ]
    files = [write_rows(folder / "c.jsonl", [case | {"court": "U.S."} for case in cases])]
    import_files([*files, write_rows(folder / "p.jsonl", sections)], folder / "library.sqlite")
    with Library(folder / "library.sqlite") as library:
        check_case = CaseChecker(library).verdict
        check_section = ProvisionChecker(library, library.status(), KnownProvisions()).check
        checks = {"case": check_case, "statute": check_section}
        yield lambda text: [checks[m.kind](m).status if m.kind in checks else m.kind for m in mentions(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ashcroft v. Iqbal, 556 U.S. 662, 129 S. Ct. 1937, 173 L. Ed. 2d 868 (2009)", ["found"]),
        ("Ashcroft v. Iqbal, 550 U.S. 544, 556 U.S. 662 (2009)", ["name differs"]),
        ("Ashcroft v. Iqbal, 556 U.S. 662, 129 S. Ct. 1973 (2009)", ["parallel differs"]),
        ("Hollis v. Harbor Transit (556 U.S. 662 [2009])", ["name differs"]),
        ("Hollis v. Harbor Transit, — U.S. —, 129 S. Ct. 1937 (2009)", ["name differs"]),
        ("Twombly, 556 U.S. 662", ["name differs"]),
        (f"{IQBAL} (“Pleading Case”). See Pleading Case, 556 U.S. 662", ["found", "found"]),
        ("Ashcroft v. Iqbal, 556 U.S. 662, 999 (9th Cir. 1987). Iqbal at 678", ["year differs", "found"]),
        ("Ashcroft v. Iqbal (2008) 556 U.S. 662", ["year differs"]),
        ("Ashcroft v. Iqbal, 556 U.S. 662 (9th Cir. 2009)", ["court differs"]),
        ("McCulloch v. Maryland, 17 U.S. (4 Wheat.) 316 (1818)", ["found"]),
        ("Ashcroft v. Iqbal, 556 U.S.\n\n662, 678 (2009)", ["found"]),
        ("Ashcroft v.\n\nIqbal, 550 U.S. 544", ["name differs"]),
        ("Marsh v. Pine, LLC, No. 6:30-cv-00012-ADA (W.D. Tex. June 2, 2030)", ["not in the library"]),
        ("Marsh v. Pine (5th Cir. 2010)", ["not in the library"]),
        ("Ashcroft v. Iqbal, 55b U.S. 662 (2009)", ["not checked"]),
        ("Salduz v. Turkey [GC], no. 36391/02, § 55, ECHR 2008; Salduz, cited above, § 56", ["not checked"] * 2),
        ("42 U.S.C. § 1983ab. See 42 U.S.C. § l983. See 42 U.S.C. $ 19830", ["no such section"] * 3),
        ("42 U.S.C. § 1983.5. See 42 U.S.C. § 1988(ab)", ["no such section", "no such subsection"]),
        ("42 U.S.C. §§ 1983, l988", ["found", "no such section"]),
        (
            "\n\n40 U.S.C. § 1\n41 U.S.C. § 2\n42 U.S.C. § 99999\n43 U.S.C. § 4",
            [ABSENT, ABSENT, "no such section", ABSENT],
        ),
        ("80 F. Spp. 2d 200 (D. Md. 2000); 80 F. Spp. 2d at 204; 5 Zed Q. 9 (1990)", ["not checked", "other", "other"]),
        ("\n\nANN MARSH v. PINE, LLC, No. 6:30-cv-00012-ADA", []),
        ("42 U.S.C. § 1,983", ["no such section"]),
        ("42 U.S.C. § ___; 42 U.S.C. ch. 21; § l983", ["other"] * 3),
        ("42 U.S.C. § 1988(b). So may costs. Id. at (z)", ["found", "no such subsection"]),
        ("42 U.S.C. § 1988(B)", ["no such subsection"]),
        ("\n\nII. FEES ARE DUE UNDER 42 U.S.C. § 1988(B) AND 15 U.S.C. § 1692K(A)(1)(A)", ["found"] * 2),
        ("\n\nIII. THE MARK IS SAFE UNDER 15 U.S.C. § 1114(1)(A)", ["found"]),
        ("\n\nCOUNT I\n\n(42 U.S.C. § 1988(B))", ["found"]),
        ("42 U.S.C. § 1988(b). Id., subsection (z) says so", ["found", "no such subsection"]),
        ("\n\nIV. FEES ARE DUE UNDER 42 U.S.C. § 1988(Z)", ["no such subsection"]),
        ("section 402(a) of the Social Security Act", ["not checked"]),
        ("section 402(z) of the Social Security Act", ["no such subsection"]),
        ("INA § 241(a)(1)", ["found"]),
        ("INA § 241(a)(11)", ["not checked"]),
        ("U.S. Patent No. 9,000,001", ["record"]),
    ],
)
def test_each_citation_gets_its_verdict(statuses, text, expected):
    assert statuses(f"It is so. See {text}.") == expected


@pytest.mark.parametrize(
    "after",
    [
        "The Amended Complaint alleges that it was “left broken.” Id. ¶ 24.",
        "It was “left broken.” Id. at ¶¶ 24-25.",
        "The tenant wrote twice. ROA.114. It was “left broken.” Id.",
        "The tenant wrote twice. 2-ER-114. It was “left broken.” Id.",
        "The manager spoke. Smith Dep., passim. It was “left broken.” Id. at 24.",
        "The manager spoke. Hr’g Tr. vol. II. It was “left broken.” Id.",
        "It was “left broken.” Id. at 24:3-10.",
        "It was “left broken.” Id., Ex. B.",
        "The county relies on Housing Bulletin 40. It was “left broken.” Id.",
        "It was “left broken.” Id. § 4.",
    ],
)
def test_an_id_that_points_elsewhere_is_not_the_case(after):
    assert [mention.kind for mention in mentions(f"It needs facts. {IQBAL}. {after}")].count("case") == 1


@pytest.mark.parametrize(
    ("after", "doubtful"),
    [
        ("It must be “plausible.” Id.", False),
        ("In March 2009 it was “plausible.” Id. at 679.", False),
        ("The Complaint must be “plausible.” Id. at 679.", False),
        ("It must be “plausible.” Id., at 679, 129 S. Ct. 1937.", False),
        ("It must be “plausible.” Id. at ___, 173 L. Ed. 2d at 884.", False),
        ("The Complaint says that it was “left broken.” Id.", True),
        ("She alleges that it was “left broken.” Id.", True),
        ("It was “left broken.” Id. at 24.", True),
    ],
)
def test_an_id_repeats_the_case_firmly_only_if_nothing_tells_against_it(after, doubtful):
    [_, repeat] = mentions(f"It needs facts. Ashcroft v. Iqbal, 556 U.S. 662, 129 S. Ct. 1937 (2009). {after}")
    assert (repeat.key, repeat.form, repeat.doubtful) == ("556 U.S. 662", "id", doubtful)


@pytest.mark.parametrize(
    "short",
    [
        "14 Iqbal, 556 U.S. at 679",
        "Iqbal, supra, 556 U.S. at p. 679",
        "Iqbal, supra, at 679",
        "Iqbal, supra, at 679, 129 S. Ct. 1937",
        "Iqbal, 129 S. Ct. at 1949",
        "Iqbal at 679",
        "556 U.S., at 679",
    ],
)
def test_a_short_form_leads_to_its_full_citation(short):
    full = "Ashcroft v. Iqbal, 556 U.S. 662, 129 S. Ct. 1937 (2009); Lee v. Roe, 556 U.S. 1 (2009)"
    [_, _, found] = mentions(f"See {full}. So too here. {short}.")
    assert (cited_as(found), found.form) == ("Ashcroft v. Iqbal, 556 U.S. 662 (2009)", "short")


@pytest.mark.parametrize(
    "citation",
    [
        "Marsh v. Pine, No. 6:30-cv-00012-ADA (W.D. Tex. June 2, 2030)",
        "Marsh v. Pine, 2030 WL 123456 (D. Md. Jan. 3, 2030)",
        "Marsh v. Pine, 556 U.S. l62 (2009)",
        "Marsh v. Pine, No. 30-12",
    ],
)
def test_a_case_with_no_page_to_look_up_is_shown_as_written(citation):
    [found] = mentions(f"See {citation}.")
    assert cited_as(found) == citation


def test_an_id_in_californias_style_repeats_the_case():
    found = mentions("It is so. (People v. Ott (1999) 20 Cal.4th 1, 5.) It is “plain.” (Id. at p. 7.)")
    assert [(mention.key, mention.pin) for mention in found] == [("20 Cal. 4th 1", 5), ("20 Cal. 4th 1", 7)]


PIECES = [IQBAL, "42 U.S.C.", " § ", "1983", "l", ".5", " Id.", " at ", "(z)", ", ", "\n\n", " v. ", "ADA", "no. 1/02"]


@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_mentions_never_overlap_and_no_section_sign_vanishes(text):
    brief = Brief.of(parse_document(f"So {text}".encode(), "brief.txt"))
    found = find_mentions(brief)
    offsets = [offset for mention in found for offset in (mention.start, mention.end)]
    assert offsets == sorted(offsets)
    for place, character in enumerate(brief.text):
        assert character != "§" or any(mention.start <= place < mention.end for mention in found)
