"""Briefs in the forms in which they are filed give the same findings as clean text.

The briefs in `briefs/` are model-written. The library here is invented around the phrases that they quote.
"""

import io
import json
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from driving import opened, until
from pincite import InputError, Pincite, import_files
from pincite.documents import parse_document
from samples import opinion, provision, write_rows

pytestmark = pytest.mark.model

BRIEFS = Path(__file__).parent / "briefs"

PLAUSIBLE = (
    "A claim has facial plausibility when the plaintiff pleads factual content that allows the court to draw the "
    "reasonable inference that the defendant is liable for the misconduct alleged."
)
PROVISIONS = [
    provision(
        "42 U.S.C. § 1983",
        "Suits against state officers",
        "Every person who, under color of any statute, ordinance, regulation, custom, or usage, of any State or "
        "Territory or the capital, subjects any citizen to a wrong must answer for it.",
    ),
    provision(
        "42 U.S.C. § 1988",
        "Fees",
        "(a) State law fills any gap.\n(b) At the end of a suit, the court, in its discretion, may allow the winning "
        "party, other than the United States, a modest attorney’s fee as part of the costs.",
    ),
    provision(
        "15 U.S.C. § 1692e",
        "Misleading collectors",
        "A debt collector may not use any false, deceptive, or misleading representation or means in connection with "
        "the collection of any debt.",
    ),
    provision("15 U.S.C. § 1692k", "Damages", "(a) A collector pays—\n(1) losses;\n(2) a penalty; and\n(3) fees."),
    provision("42 U.S.C. § 2000e-2", "Employers", "(a) No employer may—\n(1) hire unfairly; or\n(2) pay unfairly."),
    provision("28 U.S.C. § 1332", "Diversity", "(a) Citizens of two States may sue.\n(b) The loser may pay."),
    *(provision(section, "Stand-in", "It is so.") for section in ("26 U.S.C. § 61", "27 U.S.C. § 205")),
    *(provision(section, "Stand-in", "It is so.") for section in ("28 U.S.C. § 1331", "29 U.S.C. § 1")),
]
IQBAL = f"""{PLAUSIBLE} A complaint must contain sufficient factual matter, accepted as true.

Tbe clerk must stamp eacb page of it. The judge may then read the com-

4 Nobody doubts that a clerk may rest on Sundays and on holidays.

5 The parties agree on this.

plaint aloud in open court."""
OPINIONS = [
    opinion("556 U.S. 662", "Ashcroft v. Iqbal", IQBAL, court="U.S.", year=2009),
    opinion("436 U.S. 658", "Monell v. Department of Social Services", "Towns may be sued.", court="U.S.", year=1978),
]
CITE = "Ashcroft v. Iqbal, 556 U.S. 662, 678 (2009)."

# Each brief: its faults, and how many quotations it has.
BASE = (["differs", "no such section", "no such subsection"], 3)
LONG = (["differs"] * 6, 12)
BLOCK = (["differs"], 1)
EXPECTED = {
    "base.txt": BASE,
    "long_onecol.pdf": LONG,
    "long_twocol.pdf": LONG,
    "long_pleading_none.pdf": LONG,
    "long_pleading_rot.pdf": LONG,
    "plain.pdf": (["no such section"], 1),
    "rotated.pdf": (["no such section"], 1),
    "noexhibit.pdf": (["differs"], 1),
    "exhibit.pdf": (["differs"], 1),
    "indent_all.docx": BASE,
    "listparagraph.docx": BASE,
    "bq_direct.docx": BLOCK,
    "bq_basedon.docx": BLOCK,
    "bq_float.docx": BLOCK,
    "bq_numid0.docx": BLOCK,
    "bq2_spaces.txt": BLOCK,
    "bq2_tab.txt": BLOCK,
    "bq_oneline.txt": BLOCK,
    "wp_font.docx": BASE,
    "hiddenstyle.docx": BASE,
    "superscript.docx": BASE,
    "word_saved.htm": BASE,
    "entities.html": BASE,
    "base64.eml": BASE,
    "enc_one_bad_byte.txt": BASE,
    "toa.txt": (["no such section"], 0),
    "typos.txt": (["no such section"] * 3, 0),
    "typos_found.txt": (["no such section", "no such subsection"], 0),
    "caps.txt": ([], 0),
    "bracket.txt": (["differs"], 1),
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("briefs")
    files = [write_rows(folder / "provisions.jsonl", PROVISIONS), write_rows(folder / "opinions.jsonl", OPINIONS)]
    import_files(files, folder / "library.sqlite")
    return folder / "library.sqlite"


@pytest.fixture(scope="module")
def pincite(home, library):
    return Pincite.load("us", library=library)


def faults(report):
    findings = (*report.citations, *report.quotations)
    return sorted(item.verdict.status for item in findings if item.verdict.outcome == "fault")


@pytest.mark.parametrize("name", EXPECTED)
def test_every_fault_is_found_and_nothing_else(pincite, name):
    report = pincite.check(BRIEFS / name)
    assert (faults(report), len(report.quotations)) == EXPECTED[name]
    assert "Not checked" not in report.summary
    assert report.unread is None


def test_pages_without_usable_text_are_named(pincite):
    summary = pincite.check(BRIEFS / "outlines_page2.pdf").summary
    assert summary.startswith("Not all of it could be read.")
    assert "page 2" in summary
    with pytest.raises(InputError, match="pages 1–4"):
        pincite.check(BRIEFS / "garbled.pdf")


def test_a_pdf_on_standard_input(cli, library):
    result = cli("check", "-", "--json", "--library", library, stdin=(BRIEFS / "exhibit.pdf").read_bytes())
    assert (result.code, json.loads(result.out)["faults"]) == (1, 1)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f"It must “contain su\ufffdcient factual matter, accepted as true.” {CITE}", "matches"),
        (f"It must “contain sucient factual matter, accepted as true.” {CITE}", "matches"),
        (f"“The clerk must stamp each page.” {CITE}", "matches"),
        (f"“The clerk may stamp each page.” {CITE}", "differs"),
        (f"“The judge may then read the complaint aloud in open court.” {CITE}", "not checked"),
        (f"“The judge must then read the complaint aloud.” {CITE}", "differs"),
        (f"{CITE} The Complaint says that it was “left broken all winter long.” Id. ¶ 24.", "not checked"),
        (f"{CITE} She wrote twice. ROA.114. It was “left broken all winter long.” Id.", "not checked"),
        (f"{CITE} He testified. Smith Dep., passim. It was “left broken all winter long.” Id. at 24.", "not checked"),
        (f"{CITE} It was “left broken all winter long.” Id.", "not in the source"),
    ],
)
def test_an_alarm_is_raised_only_for_the_writers_own_fault(pincite, text, status):
    [quotation] = pincite.check(parse_document(text.encode(), "brief.txt")).quotations
    assert quotation.verdict.status == status


def test_a_running_footer_does_not_cut_a_citation(pincite):

    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(612, 792))
    subjects = ["tenant", "owner", "agent", "clerk"]
    for page, subject in enumerate(subjects, start=1):
        lines = [f"the {subject} wrote about the boiler on day {day} of the winter, and so" for day in range(2, 26)]
        if page > 1:
            lines.insert(0, f"U.S.C. § 1983{page} is said by the {subject} to give a remedy, since")
        if page < len(subjects):
            lines.append(f"the {subject} has asked this court for damages and for costs under 42")
        for number, line in enumerate(lines):
            canvas.drawString(72, 720 - 24 * number, line)
        canvas.drawString(72, 50, f"MOTION TO DISMISS - {page}")
        canvas.drawString(72, 38, "Example Lawyers, 12 Sample Road, Dover")
        canvas.showPage()
    canvas.save()
    report = pincite.check(parse_document(file.getvalue(), "motion.pdf"))
    assert [citation.authority for citation in report.citations] == [f"42 U.S.C. § 1983{page}" for page in (2, 3, 4)]
    assert "Sample Road" not in report.text


def test_a_table_of_authorities_gives_clean_names_and_no_quotations(pincite):
    text = (
        "TABLE OF AUTHORITIES\n\n"
        "        Shaw v. Reno, 509 U.S. 630 (1993)……………………6, 13, 27\n"
        "        Mathews v. Diaz, 426 U.S. 67 (1976)……………………11, 16\n\n"
        "The tenant sues for the broken boiler, and the owner has moved\nto dismiss her complaint."
    )
    report = pincite.check(parse_document(text.encode(), "brief.txt"))
    assert [row.citation.split(",")[0] for row in report.authorities] == ["Mathews v. Diaz", "Shaw v. Reno"]
    assert not report.quotations


async def test_the_app_says_first_how_much_was_not_checked(pincite):
    async with opened(pincite, "The tenant sues. See 42 U.S.C. § 1983; Ohio Rev. Code § 5321.04.") as pilot:
        await pilot.press("f5")
        await until(pilot, "Not checked: 1 of 2 citations and quotations.")
