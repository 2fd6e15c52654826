"""What a quotation may change in its source: brackets, ellipses, OCR slips and lost ligatures."""

import pytest

from pincite.checking.alignment import Context, align
from pincite.checking.slips import loses_ligatures
from pincite.checking.tokens import Source

BAN = "A carrier may not load any hive onto an open truck."
SEARCH = "An officer who does not knock, and who has no warrant, must answer for the damage."
NOTICE = "The owner shall, no later than 30 days after the sale, file a notice with the clerk."
THINK = "The hives were sound. We do not think that the statute reaches a hobby keeper."
UNLAWFUL = "It is unlawful to move a hive without a permit from the inspector."
PLAIN = "A keeper may move a hive in the winter, and such a move is lawful in every State."


@pytest.mark.parametrize(
    ("source", "quotation"),
    [
        (BAN, "A carrier [may] load any hive"),
        (BAN, "A carrier [may not fail to] load any hive"),
        (BAN, "A carrier may . . . load any hive"),
        (BAN, "A carrier may … load any hive"),
        (BAN, "A carrier may * * * load any hive"),
        (BAN, "A carrier may [] load any hive"),
        (BAN, "A carrier . . . load[s] any hive"),
        (BAN, "[may] load any hive onto an open truck"),
        (BAN, "[A trucker may] load any hive"),
        (BAN, ". . . load any hive onto an open truck"),
        (BAN, "A carrier may . . . ."),
        (BAN, "A carrier may [load hives]"),
        ("Hives that are old, or weak, do not travel.", "Hives that are old, or weak, [travel]"),
        ("A carrier shall not, in any season, load a hive.", "A carrier shall . . . load a hive"),
        ("A carrier shall, in any season, never load a hive.", "A carrier shall . . . load a hive"),
        ("A carrier shall in no event load a hive.", "A carrier shall . . . load a hive"),
        ("A carrier shall not knowingly and willfully load a hive.", "A carrier shall . . . load a hive"),
        ("A carrier may not—\n(1) open a hive; or\n(2) load a hive.", "A carrier may . . . load a hive"),
        ("A carrier cannot load any hive.", "A carrier can[] load any hive"),
        ("A carrier cannot load any hive.", "A carrier [can] load any hive"),
        ("A carrier doesn't need a permit.", "A carrier [does] need a permit"),
        ("No carrier may load any hive.", "[A] carrier may load any hive"),
        ("No carrier may load any hive.", "[Anyone] may load any hive"),
        ("The carrier has no right to load a hive.", "The carrier has [a] right to load a hive"),
        (SEARCH, "An officer who does . . . knock"),
        (THINK, "The hives were sound. . . . [T]he statute reaches a hobby keeper"),
        (UNLAWFUL, "It is [lawful] to move a hive"),
        (UNLAWFUL, "to move a hive [with] a permit"),
        (PLAIN, "A keeper may [not] move a hive"),
        (PLAIN, "A keeper may (not) move a hive"),
        (PLAIN, "A keeper [cannot] move a hive"),
        (PLAIN, "[No] keeper may move a hive"),
        (PLAIN, "such a move is [un]lawful in every State"),
        ("A keeper can move a hive.", "A keeper can[not] move a hive"),
    ],
)
def test_a_negation_that_is_dropped_or_added_is_wrong(source, quotation):
    assert align(quotation, Source(source)).wrong == 1


@pytest.mark.parametrize(
    ("source", "quotation"),
    [
        (BAN, "[The defendant] may not load any hive"),
        (BAN, "A carrier [cannot] load any hive"),
        (BAN, "A carrier [is forbidden to] load any hive"),
        (BAN, "A carrier may not . . . onto an open truck"),
        (
            f"The hive, {'old and grey ' * 5}as it is, did not need a roof {'or a wall ' * 5}to stand.",
            "The hive . . . to stand",
        ),
        ("So 7. Nonparty keepers must pay.", "non-party keepers must pay"),
        (BAN, "(a)ny hive onto an open truck"),
        (BAN, "[loading] any hive onto an open truck"),
        (SEARCH, "An officer . . . must answer for the damage"),
        (SEARCH, "[Deputy Ott] must answer for the damage"),
        (NOTICE, "The owner shall . . . file a notice"),
        ("A keeper not licensed in the State must pay the fee.", "A keeper . . . must pay the fee"),
        ("A keeper, whether or not licensed, must pay the fee.", "A keeper . . . must pay the fee"),
        ("Any stock, including but not limited to bees, is covered.", "Any stock, including . . . bees, is covered"),
        ("A keeper (but not a child) must pay the fee.", "A keeper . . . must pay the fee"),
        ("The door is not a suggestion but a barrier to entry.", "The door is . . . a barrier to entry"),
        ("The hive was sound. It was not moved. The fee was paid.", "The hive was sound. . . . The fee was paid"),
        ("He has no plan or no right to sue.", "He has no . . . right to sue"),
        ("The keeper fails to pay the fee.", "The keeper [does not] pay the fee"),
        ("Nothing shows that the keeper did pay the fee.", "the keeper did [not] pay the fee"),
        ("Under Order No. 12 the fee is due.", "Under Order . . . the fee is due"),
        (UNLAWFUL, "It is [not lawful] to move a hive"),
        (UNLAWFUL, "It is unlawful to move a hive . . . ."),
        (PLAIN, "A keeper may[, with exceptions not relevant here,] move a hive"),
        (PLAIN, "A keeper may [sic] move a hive"),
        ("The statute does not reach him.", "The statute [of 1990]"),
    ],
)
def test_an_honest_bracket_or_ellipsis_passes(source, quotation):
    assert align(quotation, Source(source)).wrong == 0


def test_the_writers_own_sentence_may_supply_the_negation():
    quotation = "[a trucker to] load any hive"
    assert align(quotation, Source(BAN), Context(lead_in="The Act forbids “")).wrong == 0
    assert align(quotation, Source(BAN), Context(lead_in="It is not so. The Act allows “")).wrong == 1


def test_omitted_citations_take_no_negation_with_them():
    source = Source("The rule is old. Lee v. Roe, 9 F.3d 7 (2012). No carrier may load a hive.")
    assert align("The rule is old. Carrier may load a hive", source, Context("(citation omitted)")).wrong == 1


def compare_one_word(quoted, stored, scanned=True, **context):
    source = Source(f"Every keeper knows {stored} rule about hives.", scanned)
    return align(f"Every keeper knows {quoted} rule about hives", source, Context(**context))


@pytest.mark.parametrize(
    ("quoted", "stored"),
    [
        ("the", "tbe"),
        ("the", "tlie"),
        ("the", "Ihe"),
        ("which", "wliicb"),
        ("his", "bis"),
        ("and", "arid"),
        ("of", "oí"),
        ("school", "schoo1"),
        ("government", "govemment"),
        ("carrier", "carier"),
        ("1104", "1l04"),
    ],
)
def test_an_ocr_slip_passes_in_an_opinion_but_not_in_the_code(quoted, stored):
    alignment = compare_one_word(quoted, stored)
    assert (alignment.wrong, alignment.slips) == (0, ((quoted, stored.lower()),))
    assert compare_one_word(quoted, stored, scanned=False).wrong == 1


@pytest.mark.parametrize(
    ("quoted", "stored"),
    [
        ("had", "bad"),
        ("hear", "bear"),
        ("he", "be"),
        ("not", "net"),
        ("not", "now"),
        ("fail", "fall"),
        ("modern", "modem"),
        ("this", "tbe"),
        ("tbe", "the"),
        ("1983", "1988"),
        ("1692c", "1692e"),
        ("appellee", "appellees"),
        ("textual", "atextual"),
        ("Smith", "Smyth"),
        ("our", "flour"),
        ("insucient", "sufficient"),
    ],
)
def test_a_changed_word_is_no_slip(quoted, stored):
    assert compare_one_word(quoted, stored).wrong == 1


@pytest.mark.parametrize(
    ("quoted", "stored"),
    [
        ("sucient", "sufficient"),
        ("su\ufffdcient", "sufficient"),
        ("su cient", "sufficient"),
        ("suicient", "sufficient"),
        ("\ufffdled", "filed"),
        ("plainti\ufffd", "plaintiff"),
        ("plainti's", "plaintiff's"),
        ("nocaon", "notification"),
        ("keeper\ufffds", "keeper’s"),
    ],
)
def test_a_word_that_lost_its_ligature_matches(quoted, stored):
    assert compare_one_word(quoted, stored, scanned=False).wrong == 0


def test_a_real_word_is_taken_for_a_damaged_one_only_in_a_damaged_document():
    def wrong(document):
        return compare_one_word("led", "filed", loses_ligatures=lambda: loses_ligatures(document)).wrong

    assert wrong("The movant showed no scienter, and so the pleading is insufficient.") == 1
    assert wrong("The movant showed no scienter, and so the pleading is insucient.") == 0


def test_a_slip_does_not_excuse_a_changed_word_beside_it():
    alignment = align("the keeper must burn the hive", Source("Then tbe keeper may burn tbe hive.", scanned=True))
    assert [ours for ours, _ in alignment.differences] == [(11, 15)]
