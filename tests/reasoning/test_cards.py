"""The cards' logic and their authorities. benchmarks/stories.py gives the same stories to the reader."""

import json
import lzma
import re
import tomllib
from pathlib import Path

import pytest

from pincite import InputError, Library, find_citations, import_files
from pincite.law.bluebook import provision_name
from pincite.law.finding import named_provision
from pincite.reasoning.cards import starter_cards
from pincite.reasoning.figures import bounds_in

CARDS = {card.title: card for card in starter_cards()}
FEDERAL = r"U\.S\.C\.|Fed\. R\.|U\.S\. Const\."
STORIES = [
    story
    for file in sorted(Path(__file__).with_name("card_stories").glob("*.toml"))
    for story in tomllib.loads(file.read_text("utf-8"))["story"]
]
CASE = re.compile(r"(?P<name>.+), (?:(?P<reported>\d+ U\.S\. \d+)|No\. (?P<docket>[\w-]+)) \((?P<year>\d{4})\)")


def findings(card, met=(), not_met=()):
    """A finding on every leaf, so that only the logic is left to decide."""
    silent = {condition.text: "not addressed" for condition in card.walk() if not condition.parts}
    return silent | dict.fromkeys(met, "met") | dict.fromkeys(not_met, "not met")


@pytest.mark.parametrize("story", STORIES, ids=lambda story: story["card"])
def test_a_cards_logic_gives_the_verdict_that_its_story_calls_for(scripted, story):
    pincite = scripted(findings(CARDS[story["card"]], story.get("met", ()), story.get("not_met", ())))
    assert pincite.reason(story["facts"], card=story["card"]).verdict == story["verdict"]


@pytest.fixture
def scripted(alone, monkeypatch):
    """Pincite with a reader that finds what it is told to."""
    from pincite.packs.reader import Reading
    from pincite.reasoning.applying import Application
    from pincite.reasoning.findings import Finding

    class Silent:
        window = 512
        tokens = staticmethod(len)
        read = staticmethod(lambda sentences, statement: Reading())

    def with_statuses(statuses):
        def judge(self, condition, *_):
            status = statuses.get(condition.text, "not addressed")
            return Finding(status, leaning=float(status == "met"))

        monkeypatch.setattr(Application, "_judge", judge)
        monkeypatch.setattr(type(alone.pack), "reader", lambda *_: Silent())
        return alone

    return with_statuses


def test_part_of_a_section_never_contradicts_the_whole(scripted):
    [card] = [card for card in CARDS.values() if (card.provision, card.subsection) == ("11 U.S.C. § 523", "(a)(6)")]
    pincite = scripted({condition.text: "not met" for condition in card.elements[0].walk()})
    facts = "The debtor injured nobody."
    whole = pincite.reason(facts, provision="11 USC 523", findings={card.elements[0].text: "not met"})
    assert (whole.verdict, "student loan" in whole.conclusion.lower()) == ("undetermined", True)
    assert pincite.reason(facts, provision="11 USC 523(a)(6)").verdict == "contradicted"


def test_a_card_is_found_by_its_title_or_by_a_rules_name(scripted, cli):
    pincite = scripted({})
    assert (
        pincite.reason("He moved.", provision="Fed R Civ P 56").card
        == pincite.reason("He moved.", card="summary judg").card
    )
    with pytest.raises(InputError, match="More than one card"):
        pincite.reason("He moved.", card="a")
    assert "Fed. R. Civ. P. 56" in cli("cards", "summary").out


@pytest.mark.parametrize(
    ("spelling", "provision"),
    [
        ("Rule 56", "Fed. R. Civ. P. 56"),
        ("Fourth Amendment", "U.S. Const. amend. IV"),
        ("FRE 702", "Fed. R. Evid. 702"),
    ],
)
def test_a_card_is_found_by_a_short_name(scripted, spelling, provision):
    assert CARDS[scripted({}).reason("He moved.", provision=spelling).card].provision == provision


def test_every_cards_provision_is_read_by_a_grammar():
    provisions = {card.provision for card in starter_cards()}
    assert {named_provision(provision).provision for provision in provisions} == provisions


def test_the_cards_cover_the_main_law_and_each_has_a_story():
    provisions = {card.provision for card in starter_cards()}
    assert sum("U.S.C." in provision for provision in provisions) >= 80
    assert provisions >= {"2", "3", "5", "6", "8", "9", "10", "11", "13", "14", "P1-1"}
    assert len(CARDS) == len(starter_cards())
    assert CARDS.keys() == {story["card"] for story in STORIES}
    assert all(condition.cite for card in starter_cards() for condition in card.elements + card.exceptions)


def test_every_period_has_a_bound_that_arithmetic_can_read():
    periods = [condition.text for card in starter_cards() for condition in card.walk() if condition.starts]
    assert [text for text in periods if [bound.kind for bound in bounds_in(text)] != ["duration"]] == []


def test_every_judge_made_element_names_a_real_case(data):
    with lzma.open(data / "us/supreme-cases.jsonl.xz", "rt", encoding="utf-8") as file:
        cases = [json.loads(line) for line in file]

    def words(name):
        return set(re.findall(r"[a-z]{3,}", name.lower())) - {"united", "states", "inc", "the", "and", "corp"}

    def exists(cite):
        if not (named := CASE.fullmatch(cite or "")):
            return False
        is_listed_by_docket = named["reported"] and int(named["reported"].split()[0]) >= 575
        return any(
            case["year"] == int(named["year"])
            and (is_listed_by_docket or case["citation"] in (named["reported"], f"No. {named['docket']}"))
            and words(case["name"]) & words(named["name"])
            for case in cases
        )

    american = [card for card in starter_cards() if not re.fullmatch(r"[P\d-]+", card.provision)]
    cites = {condition.cite for card in american for condition in card.walk() if condition.judge_made}
    assert len(cites) > 100
    assert [cite for cite in cites if not exists(cite)] == []


def test_every_subsection_that_a_card_names_exists(data, alone, tmp_path):
    cites = {condition.cite for card in starter_cards() for condition in card.walk() if condition.cite}
    cites |= {card.provision + card.subsection for card in starter_cards()}
    found = [citation for cite in cites if re.search(FEDERAL, cite) for citation in find_citations(cite)]
    wanted = {citation.provision for citation in found}
    with lzma.open(data / "us/provisions.jsonl.xz", "rt", encoding="utf-8") as file:
        rows = [line for line in file if json.loads(line)["id"] in wanted]
    (tmp_path / "cited.jsonl").write_text("".join(rows), "utf-8")
    import_files(
        [tmp_path / "cited.jsonl", data / "us/rules.jsonl.xz", data / "echr/convention.jsonl"], tmp_path / "library"
    )
    named = {provision_name(citation.provision, citation.subsection) for citation in found}
    assert {"Fed. R. Evid. 804(b)(6)", "U.S. Const. amend. IV"} <= named
    (tmp_path / "cites.txt").write_text("\n\n".join(f"See {cite}." for cite in sorted(named)), "utf-8")
    report = type(alone)(alone.pack, Library(tmp_path / "library")).check(tmp_path / "cites.txt")
    assert len(report.citations) == len(named)
    assert [citation.text for citation in report.citations if citation.verdict.status != "found"] == []
