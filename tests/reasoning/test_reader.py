"""The reader on whole stories, as lawyers and clients write them."""

import re
from pathlib import Path

import pytest

from pincite import InputError, Memo, write_report
from pincite.packs.reader import Reader

YES, NO, OPEN = "supported", "contradicted", "undetermined"
RENEWAL = "A tenant may renew if the tenant paid the rent on time."
PAID = "Ada, the tenant, paid the rent on time."
DIVERSE = "Al, a citizen of Ohio, sues Bo, a citizen of Utah, for "


def story(name):
    return (Path(__file__).with_name("stories") / f"{name}.txt").read_text("utf-8")


def flattened(elements):
    return [inner for element in elements for inner in (element, *flattened(element.parts))]


def the(result, words):
    return next(element for element in flattened(result.application) if words in element.text)


@pytest.fixture
def readings(monkeypatch):
    made = []
    read = Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: made.append(given[1:]) or read(*given))
    return made


def test_a_timely_charge_is_not_barred_by_a_stray_figure(alone):
    result = alone.reason(story("demand-letter"), provision="29 USC 623")
    deadline = the(result, "more than 300 days")
    assert (result.verdict, deadline.status, deadline.found_by) == (YES, "not met", "arithmetic")
    assert "From April 11 to May 20 is 39 days" in deadline.detail
    assert "900" in the(result, "20 or more").detail
    assert "58" in the(result, "40 years").detail


def test_a_late_charge_bars_the_whole_section_unless_the_time_may_be_extended(alone):
    late = alone.reason(story("late-charge"), provision="29 USC 623")
    assert (late.verdict, "825 days" in the(late, "more than 300 days").detail) == (NO, True)
    misled = story("late-charge") + " Acme's HR manager had falsely told him that he had three years to file."
    assert alone.reason(misled, card=late.card).verdict == OPEN


@pytest.mark.parametrize(
    ("name", "provision", "verdict", "card"),
    [
        ("discharge", "11 USC 523", YES, "financial"),
        ("gun-stop", "18 USC 922(g)", YES, "felon"),
        ("gun-stop", "Fourth Amendment", YES, "Prolonged"),
        ("habeas", "28 USC 2254", OPEN, "abeas"),
    ],
)
def test_the_card_that_the_facts_raise_is_chosen(alone, name, provision, verdict, card):
    result = alone.reason(story(name), provision=provision)
    assert (result.verdict, card in result.card) == (verdict, True)


@pytest.mark.parametrize(
    ("facts", "condition", "status", "figure"),
    [
        (
            "Maria Lopez, 58, worked at Acme. It fired her and hired a 31-year-old.",
            "the employee is at least 40 years old",
            "met",
            "58",
        ),
        ("I worked 55-60 hrs every week.", "the employee worked more than 40 hours in a week", "met", "55 to 60"),
        (
            "She works at a dentist with a staff of nine.",
            "the employer has 15 or more employees",
            "not met",
            "nine",
        ),
    ],
)
def test_the_figure_at_issue_is_read_and_shown(alone, facts, condition, status, figure):
    [element] = alone.reason(facts, f"A claim lies if {condition}.").application
    assert (element.status, element.found_by, figure in element.detail) == (status, "arithmetic", True)


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        (DIVERSE + "the $10,000 still owed on a $200,000 loan.", NO),
        (DIVERSE + "$15,000 under a policy with a $100,000 limit.", NO),
        (DIVERSE + "$80,000, including $10,000 in interest and costs.", NO),
        (DIVERSE + "$1.5mm.", YES),
        ("Two plaintiffs, citizens of Ohio and Utah, each claim $90,000 from Bo, a citizen of Utah.", OPEN),
        (
            "Al, a citizen of Ohio, sues Dune LLC for $90,000. One of its three members is a citizen of Utah. "
            "Nobody knows where the other two are citizens.",
            OPEN,
        ),
        ("Al is from Ohio but has made her home in Utah for twenty years. She sues Bo, of Utah, for $90,000.", NO),
        ("Al, a citizen of Ukraine, sues Bo, a citizen of Utah, for $90,000.", YES),
        ("Al, a citizen of Ukraine, sues Bo, a citizen of Peru, for $90,000.", NO),
        ("Al, an American citizen domiciled in France, sues Bo, a citizen of Texas, for $90,000.", NO),
    ],
)
def test_diversity_goes_by_what_is_claimed_and_by_domicile(alone, facts, verdict):
    assert alone.reason(facts, provision="28 USC 1332").verdict == verdict


@pytest.mark.parametrize("claim", ["Bo is liable to Al.", "The case must be dismissed for want of jurisdiction."])
def test_a_card_does_not_decide_another_claim(alone, claim):
    assert alone.reason(DIVERSE + "$90,000.", claim=claim, provision="28 USC 1332").verdict == OPEN


@pytest.mark.parametrize(
    ("rule", "facts", "claim", "verdict"),
    [
        (RENEWAL, PAID, "Ada may renew.", YES),
        (RENEWAL, PAID, "The landlord may evict the tenant.", OPEN),
        (RENEWAL, "If the tenant paid the rent on time, all is well.", None, OPEN),
        (RENEWAL, "The tenant will pay the rent on time.", None, OPEN),
        (
            f"{RENEWAL} The right to renew is lost if the tenant damaged the premises.",
            f"{PAID} She damaged the premises.",
            "Ada may renew.",
            NO,
        ),
        (
            RENEWAL,
            f"{PAID} She shall clean, shall mow, shall insure and shall mend.",
            "Ada may renew.",
            YES,
        ),
        ("A driver must not park on the bridge.", "Ivo parked his van on the bridge.", "Ivo violated the rule.", YES),
    ],
)
def test_a_pasted_rule_decides_only_its_own_outcome_on_what_happened(alone, rule, facts, claim, verdict):
    assert alone.reason(facts, rule, claim).verdict == verdict


def test_too_many_conditions_are_refused(alone):
    items = "".join(f"\n({number}) the guest signs form {number};" for number in range(1, 102))
    with pytest.raises(InputError, match="limit of 100 conditions"):
        alone.reason("The guest signed.", f"A guest may enter if:{items}")


def test_the_evidence_is_the_fewest_sentences(alone):
    facts = "The weather was foul. Ada rents a flat in Leeds. Her boiler has been dead since May. She has a cat."
    [element] = alone.reason(facts, "A tenant may leave if the heating is broken.").application
    assert [quote.text for quote in element.evidence] == ["Her boiler has been dead since May."]


def test_a_long_story_is_read_in_parts_and_an_edit_rereads_only_its_own(alone, readings):
    filler = " ".join(f"On day {day} the survey team measured the northern field again." for day in range(1, 48))
    facts = f"Ada is the tenant. She is happy. She paid the rent on time. {filler} Ada never paid the rent at all."
    memo = Memo()
    [element] = alone.reason(facts, RENEWAL, memo=memo).application
    assert (element.status, "both ways" in element.detail) == ("not addressed", True)
    assert [quote.text[:9] for quote in element.evidence] == ["She paid ", "Ada never"]
    readings.clear()
    alone.reason(facts.replace("day 47", "the last day"), RENEWAL, memo=memo)
    assert readings
    assert not any("She paid the rent on time." in sentences for sentences, _ in readings)


def test_the_lawyers_findings_win_and_are_marked(alone, cli, tmp_path):
    paid = "The tenant paid the rent on time."
    result = alone.reason(PAID, RENEWAL, findings={paid: "not met"})
    assert (result.verdict, result.application[0].found_by, result.application[0].evidence) == (NO, "lawyer", ())
    write_report(result, tmp_path / "r.html")
    assert "(your finding)" in (tmp_path / "r.html").read_text("utf-8")
    shown = cli("reason", "--rule", RENEWAL, "--met", paid, stdin=b"Ada rents a flat.").out
    assert re.search(r"Met \(your finding\).*Supported", shown, re.DOTALL)
    for findings in ({"The tenant is kind.": "met"}, {paid: "yes"}, [paid]):
        with pytest.raises(InputError, match=r"[Ff]inding"):
            alone.reason(PAID, RENEWAL, findings=findings)


def test_elements_arrive_as_they_are_read_and_the_rest_can_be_cancelled(alone):
    arrived = []

    def progress(*_):
        if arrived:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        alone.reason(story("late-charge"), provision="29 USC 623", on_element=arrived.append, progress=progress)
    assert [element.status for element in arrived] == ["met"]
