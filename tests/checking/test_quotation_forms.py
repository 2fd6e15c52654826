"""Whatever looks like a quotation is counted, and what only shares its layout is not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.documents import Document
from pincite.documents.document import Block

CITE = "15 U.S.C. § 1692e(5)."
TRUE = "Threatening a lawsuit that the collector has no plan or no right to bring"
FALSE = TRUE.replace("lawsuit", "boycott")


@pytest.fixture
def check(with_library):
    def run(*paragraphs):
        """A paragraph that starts with ">" is set off."""
        blocks = [Block(text.removeprefix(">"), set_off=text.startswith(">")) for text in paragraphs]
        return with_library.check(Document.of("brief", blocks))

    return run


@pytest.fixture
def statuses(check):
    return lambda *paragraphs: [quotation.verdict.status for quotation in check(*paragraphs).quotations]


@pytest.mark.parametrize("marks", ["“”", '""', "‘’", "''", "`'", "«»", "””", '“"'])
def test_every_kind_of_mark_is_read(statuses, marks):
    opening, closing = marks
    assert statuses(f"It bars {opening}{TRUE}.{closing} {CITE}") == ["matches"]
    assert statuses(f"It bars {opening}{FALSE}.{closing} {CITE}") == ["differs"]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("He said ‘the officers’ dog isn’t in the yard’ and left.", ["the officers’ dog isn’t in the yard"]),
        (
            "He wrote ‘we will call the “sheriff of the county” today.’",
            ["we will call the “sheriff of the county” today."],
        ),
        (
            "He wrote “we will call the ‘sheriff of the county’ today.”",
            ["we will call the ‘sheriff of the county’ today."],
        ),
        ("The '482 patent and the plaintiffs' claims are from the '90s, as Defs.' brief says.", []),
        ('The pipe in the north wall was 12" wide.', []),
        ("The so-called “late fee” was a “one time charge” to them.", []),
        (f"It bars “[t]hreaten[ing] . . . a lawsuit.” {CITE}", []),
    ],
)
def test_apostrophes_and_short_phrases_are_not_quotations(check, text, quoted):
    assert [quotation.text for quotation in check(text).quotations] == quoted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"It bars “{TRUE}. {CITE}", ["matches"]),
        (f"It bars “{FALSE}. {CITE}", ["differs"]),
        (f"It bars ‘{FALSE}. {CITE}", ["differs"]),
        (f"It bars “{TRUE} and so we win. {CITE}", ["not checked"]),
        (f"It bars {FALSE}.” {CITE}", ["not checked"]),
        (f"It bars {FALSE}.’ {CITE}", ["not checked"]),
        (f"He said “pay or go to jail. It bars “{FALSE}.” {CITE}", ["not checked", "differs"]),
        (f"It bars “{FALSE}.” {CITE} He said “pay or go to jail.", ["differs", "not checked"]),
    ],
)
def test_a_quotation_with_a_mark_missing_is_counted(check, text, expected):
    quotations = check(text).quotations
    assert [quotation.verdict.status for quotation in quotations] == expected
    assert all(
        "mark is missing" in found.verdict.detail for found in quotations if found.verdict.status == "not checked"
    )


def test_a_quotation_may_run_over_paragraphs(statuses):
    first = "Telling the consumer that an unpaid debt will lead to ruin or jail."
    assert statuses(f"It bars: “{first}", f"“{TRUE}.” 15 U.S.C. § 1692e.") == ["differs", "matches"]
    assert statuses("It bars “Threatening a lawsuit that the", f"Collector has no plan.” {CITE}") == ["matches"]


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (["It bars:", f">{FALSE}.", CITE], ["differs"]),
        (["The statute is plain.", f">{FALSE}.", CITE], ["differs"]),
        (["It bars:", f">“{FALSE}.”", CITE], ["differs"]),
        (["It bars:", f">{FALSE.upper()}.", CITE], ["differs"]),
        (["It bars:", f">{FALSE}. {CITE}"], ["differs"]),
        (["It bars:", f"{FALSE}.", CITE], ["differs"]),
        (
            ["It bars:", ">Any call that says “pay or go to jail” after dark.", CITE],
            ["not in the source", "source unclear"],
        ),
        (["It bars:", f">{TRUE.replace('no plan or no right', '“no plan or no right”')}.", CITE], ["matches"]),
        (["It says:", ">Every hive must be marked. 29 U.S.C. § 623."], ["not in the library"]),
        (["It says:", f"{FALSE}.", "29 U.S.C. § 623."], ["not in the library"]),
        (["His letter was blunt.", ">You will pay by Friday or go to jail."], ["source unclear"]),
    ],
)
def test_a_block_is_counted(statuses, paragraphs, expected):
    assert statuses(*paragraphs) == expected


@pytest.mark.parametrize("lead", ["The law is plain.", "She argues as follows:"])
@pytest.mark.parametrize("ending", ["", " The letter did just that."])
@pytest.mark.parametrize(("words", "faults"), [(TRUE, 0), (FALSE, 1)])
def test_a_paragraph_wrongly_taken_for_a_block_hides_nothing(check, lead, ending, words, faults):
    report = check(lead, f">Congress has outlawed “{words}.” {CITE}{ending}", "So she wins.")
    assert words + "." in [quotation.text for quotation in report.quotations]
    assert report.faults == faults


CAPTION = [
    ">IN THE UNITED STATES DISTRICT COURT",
    ">ANN MARSH, individually and on behalf of all others similarly situated,",
    ">Plaintiff,",
    "v.",
    ">PINE, LLC, doing business as “The Pine Tree Collection Company”, Defendant.",
]
CONTENTS = [
    "TABLE OF CONTENTS",
    ">I. The letter was a “threat to take an unlawful action” ........ 3",
    ">A. The words “pay or go to jail” are a threat",
    ">and the collector knew that they were 4",
    "TABLE OF AUTHORITIES",
    ">Ann Lee, “How collectors write their letters,” 9 Hive L. Rev. 1 (2011) passim",
]
UNHEADED = [">B. A collector cannot say “pay or go to jail” . . . . . . . . 12, 14"]
SIGNATURE = [
    "The motion should be denied. It was served on:",
    ">Respectfully submitted this third day of June,",
    ">/s/ Bo Reed",
    ">EXAMPLE LAWYERS, 12 Sample Road, Suite 5, Dover, Delaware",
    ">Counsel for the plaintiff and the proposed class",
]


@pytest.mark.parametrize("part", [CAPTION, CONTENTS, UNHEADED, SIGNATURE])
def test_captions_tables_and_signatures_are_not_quotations(statuses, part):
    assert statuses(*part, "ARGUMENT", f"It bars “{FALSE}.” {CITE}", "She has asked 3") == ["differs"]


@pytest.mark.parametrize(("before", "after"), [("INDEX", "See Ex. 3"), ("MEMO", "So the Act says, Plaintiff.")])
def test_text_wrongly_taken_for_a_table_or_a_caption_hides_nothing(statuses, before, after):
    assert statuses(before, f"It bars “{FALSE}.” {CITE} {after}") == ["differs"]


def test_a_reversed_negation_is_shown_on_both_sides(check):
    report = check("“A debt collector [may] mislead a consumer.” 15 U.S.C. § 1692e.")
    [quotation] = report.quotations
    [difference] = quotation.differences
    assert "negation" in quotation.verdict.detail
    assert report.text[difference.start : difference.end] == "[may]"
    assert quotation.source_text[difference.source_start : difference.source_end] == "must not"


def test_a_match_names_the_slip_that_it_forgave(check):
    [quotation] = check("“Filming an ocer from one's own porch.” 901 F.3d 101.").quotations
    assert quotation.verdict.status == "matches"
    assert "“ocer” for the library's “officer”" in quotation.verdict.detail


PIECES = [
    "“",
    "”",
    '"',
    "‘",
    "’",
    "'",
    " ",
    " ",
    "\n",
    "\n>",
    ":",
    "[not]",
    ". . .",
    "\ufffd",
    TRUE,
    CITE,
    "Plaintiff,",
]


@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_any_marks_give_quotations_that_are_exact_spans(with_library, text):
    blocks = [Block(line.removeprefix(">"), set_off=line.startswith(">")) for line in f"{text} so".split("\n")]
    report = with_library.check(Document.of("brief", blocks))
    assert all(report.text[found.start : found.end] == found.text for found in report.quotations)
    assert all(len(found.text.split()) > 3 for found in report.quotations)
