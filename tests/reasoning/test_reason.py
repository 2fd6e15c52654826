import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite import InputError, ModelError, write_report
from pincite.language import ServerModel
from pincite.language.orders import METHODS
from pincite.packs.reader import Reading
from pincite.reasoning.dates import dates
from pincite.reasoning.quantities import quantities
from pincite.reasoning.sentences import read_facts
from pincite.reasoning.splitting.whole import split_rule
from samples import BEES, COLLECTION, RECIPE

YES, NO, OPEN = "supported", "contradicted", "undetermined"
DIVERSITY = "28 U.S.C. § 1332"
LEASE = (
    "A tenant may withhold rent if the heating is broken and the tenant "
    "notified the landlord, unless the tenant caused the damage."
)
FEE = "A buyer may cancel the sale if the price is more than $500."
APPEAL = (
    "An appeal is timely if the appellant filed the notice of appeal within 30 days after the judgment was entered."
)
JUDGED = "The judgment was entered on January 15, 2024. Ngata filed her notice of appeal on February {}, 2024."
CONTRACT = """This Agreement is between Hale Ltd and the Licensee. The Licensee shall pay the fee each quarter.
The Licensee shall not assign this Agreement to any third party. Hale Ltd shall provide updates to the software."""


@pytest.mark.parametrize(
    ("rule", "facts", "verdict"),
    [
        (LEASE, "The heating in Ada's flat is broken. She notified the landlord.", YES),
        (LEASE, "The heating in Ada's flat is broken. She did not notify the landlord.", NO),
        (LEASE, "The heating in Ada's flat is broken.", OPEN),
        (LEASE, "The heating in Ada's flat is broken. She notified the landlord. Ada caused the damage.", NO),
        (LEASE, "The heating in Ada's flat is broken. It is unclear whether she notified the landlord.", OPEN),
        ("A suit lies in the county where the seller lives.", "Ada lives in Kent. Bo sues her in Surrey.", OPEN),
        (FEE, "The price of the sofa was $500.01.", YES),
        (FEE, "The price of the sofa was $500.", NO),
        (FEE, "The price of the sofa was five hundred and ten dollars.", YES),
        (FEE, "The price of the sofa was about $500.", OPEN),
        (FEE, "The price of the sofa was $400. The buyer earns $900 a week.", NO),
        (APPEAL, JUDGED.format(14), YES),
        (APPEAL, JUDGED.format(15), NO),
        (APPEAL, "Ngata filed her notice of appeal on February 14, 2024.", OPEN),
        ("A firm must report if it has 15 or more employees.", "Okoro Tiles has fifteen employees.", YES),
        ("A firm must report if it has 15 or more employees.", "Okoro Tiles has 14 employees.", NO),
        ("A person may vote if the person is at least 18 years old.", "Lior is 17 years old.", NO),
        (
            "A guest may swim if the pool is open or a lifeguard is present.",
            "The pool is closed. A lifeguard is present.",
            YES,
        ),
        (
            "A guest may swim if the pool is open and a lifeguard is present.",
            "The pool is closed. A lifeguard is present.",
            NO,
        ),
    ],
)
def test_one_word_amount_or_date_flips_the_verdict(alone, rule, facts, verdict):
    assert alone.reason(facts, rule).verdict == verdict


def test_a_contracts_capitals_do_not_change_a_figure():
    found = quantities("Within 5 Business Days, ship 15 Or More Crates.")
    assert [(q.relation, q.value, q.unit) for q in found] == [("<=", 5, "business day"), (">=", 15, "")]


def test_threads_share_one_reasoner(with_library):
    questions = [
        {"facts": JUDGED.format(14), "rule": APPEAL},
        {"facts": "The price of the sofa was $500.", "rule": FEE},
        {"facts": "Ivo, a citizen of Utah, sued Pia, a citizen of Iowa, for $80,000.", "provision": DIVERSITY},
        {"facts": BEES, "provision": "7 USC 99901(a)"},
    ]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda question: with_library.reason(**question), questions * 2))
    assert together == [with_library.reason(**question) for question in questions] * 2


def test_an_ipv6_address_without_a_port_is_kept_whole(monkeypatch):
    def refuse(address, *_):
        raise OSError(111, f"refused at {address}")

    monkeypatch.setattr(socket, "create_connection", refuse)
    with pytest.raises(ModelError, match=re.escape("('::1', 80)")):
        ServerModel("http://[::1]/v1").complete("Is it so?", 1)


def test_every_step_is_tied_to_text_and_the_gaps_are_listed(alone, monkeypatch):
    facts = "Ada rents a flat. The hea\xadting in her flat\r\nis broken."
    monkeypatch.setattr(socket, "socket", None)
    result = alone.reason(facts, LEASE, "Ada may withhold rent.")
    broken, notified, caused = result.application
    assert [(e.status, e.is_exception) for e in result.application] == [
        ("met", 0),
        ("not addressed", 0),
        ("not addressed", 1),
    ]
    assert facts[broken.evidence[0].start : broken.evidence[0].end] == broken.evidence[0].text == facts[18:]
    assert (LEASE[caused.source.start : caused.source.end], result.rule) == ("the tenant caused the damage", LEASE)
    assert result.needed == (notified.text,) == ("The tenant notified the landlord.",)
    assert "Ada" not in repr(result)


def test_an_allegation_counts_only_when_taken_as_true(alone):
    facts = "The heating in Ada's flat is broken. Ada alleges that she notified the landlord. The landlord denies it."
    assert [alone.reason(facts, LEASE, allegations_true=taken).verdict for taken in (False, True)] == [OPEN, YES]


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [("Ada may withhold rent.", YES), ("Ada may not withhold rent.", NO), ("Ada owns the piano.", OPEN)],
)
def test_the_claim_is_read_against_the_outcome(alone, claim, verdict):
    assert (
        alone.reason("The heating in Ada's flat is broken. She notified the landlord.", LEASE, claim).verdict == verdict
    )


def test_what_someone_else_did_is_not_what_the_claimant_did(alone):
    rule, facts = "A member may vote if the member has paid the dues.", "Ada has paid the dues. Boris joined in May."
    assert [alone.reason(facts, rule, f"{name} may vote.").verdict for name in ("Ada", "Boris")] == [YES, OPEN]


def test_a_sum_in_the_claim_is_worked_out(alone):
    rule = "The fee is $50 plus 10% of the excess over $1,000 if the price is over $1,000."
    verdicts = [alone.reason("The price is $1,500.", rule, f"The fee is ${fee}.").verdict for fee in (100, 150)]
    assert verdicts == [YES, NO]


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        ("Ivo, a citizen of Utah, sued Pia, a citizen of Iowa, for $75,000.01.", YES),
        ("Ivo, a citizen of Utah, sued Pia, a citizen of Iowa, for $75,000.", NO),
        ("Ivo lives in Utah. Pia lives in Iowa. Ivo sues Pia for fraud for $40,000 and trespass for $40,000.", YES),
        ("Ivo and Una live in Utah. Pia lives in Iowa. Ivo sues Pia for $40,000. Una sues Pia for $40,000.", NO),
        ("Ivo, of Utah, was sued for $1 million by Rook, Inc., a Delaware corporation based in Provo, Utah.", NO),
        ("Ivo, of Utah, was sued for $1 million by Rook, Inc., a Delaware corporation based in Reno, Nevada.", YES),
        ("Ivo, a citizen of Utah, sued Rook, Inc., a Delaware corporation, for $90,000.", OPEN),
        ("Ivo, a citizen of Utah, sued Rook LLC, based in Reno, Nevada, for $90,000.", OPEN),
        ("Ivo, a citizen of Utah, sued Pia, a citizen of Iowa, and Zed for $90,000.", OPEN),
    ],
)
def test_diversity_goes_by_every_party_and_by_one_plaintiffs_claims(alone, facts, verdict):
    assert alone.reason(facts, provision=DIVERSITY).verdict == verdict


def test_with_no_rule_the_top_suggestion_is_used_and_its_card_says_what_it_is(with_library):
    result = with_library.reason(COLLECTION)
    assert (result.provision.id, result.rule.startswith("Model-written summary")) == ("15 U.S.C. § 1692e", True)
    assert result.excerpts[0] in result.provision.text
    assert all(element.cite or element.judge_made for element in result.application)
    assert with_library.reason(RECIPE).verdict == OPEN


def test_a_provision_without_a_card_is_split_from_its_text(alone, with_library):
    result = with_library.reason(BEES, provision="7 USC 99901(a)")
    assert (result.rule in result.provision.text, "no card" in result.notes[0]) == (True, True)
    with pytest.raises(InputError, match="neither a card nor the text"):
        alone.reason(BEES, provision="7 USC 99901")
    with pytest.raises(InputError, match="repealed"):
        with_library.reason(BEES, provision="42 U.S.C. § 1994a")


def test_a_claim_about_a_contract_finds_its_clause(alone):
    claim = "The Licensee may assign the Agreement."
    for result in (
        alone.reason("", CONTRACT, claim),
        alone.reason(CONTRACT, claim=claim),
    ):
        assert (result.verdict, "shall not assign" in result.application[0].evidence[0].text) == (NO, True)


def test_a_users_own_card(alone, own_home):
    card = '[[card]]\nprovision = "7 USC 99901"\ntitle = "Mites"\nclaim = "The keeper is liable."\n[[card.element]]\n'
    (own_home / "cards").mkdir()
    (own_home / "cards/bees.toml").write_text(
        card + 'text = "A beekeeper carried a hive across a State line."', "utf-8-sig"
    )
    result = alone.reason(BEES, provision="7 U.S.C. § 99901")
    assert (result.verdict, result.rule.startswith("Your own summary")) == (YES, True)
    (own_home / "cards/bees.toml").write_text(card + 'txet = "A hive."', "utf-8")
    with pytest.raises(InputError, match=r"bees\.toml.*text"):
        alone.reason(BEES, provision="7 U.S.C. § 99901")


class Unread:
    """Stands in for the models where only the grammar is under test."""

    def read(self, text, statement):
        return Reading()

    def closeness(self, statement, texts):
        return [0.0] * len(texts)


def shape(condition):
    return (condition.logic, *map(shape, condition.parts)) if condition.parts else condition.text


@pytest.mark.parametrize(
    ("rule", "elements", "exceptions"),
    [
        ("No refund is due unless the buyer returns the goods and keeps the receipt.",
         ["The buyer returns the goods.", "The buyer keeps the receipt."], []),
        ("A person who takes labor or materials and fails to pay is liable. This does not apply if the owner consents.",
         ["A person takes labor or materials.", "A person fails to pay."], ["The owner consents."]),
        ("A dog may enter if it is leashed and it (a) is a guide dog; or (b) has a permit.",
         ["It is leashed.", ("any", "It is a guide dog.", "It has a permit.")], []),
        ("A member is suspended if the member has not paid dues or attended a meeting.",
         ["The member has not paid dues.", "The member has not attended a meeting."], []),
        ("If the roof leaks, the tenant may leave, unless the tenant broke it or the landlord has repaired it.",
         ["The roof leaks."], ["The tenant broke it.", "The landlord has repaired it."]),
    ],
)  # fmt: skip
def test_splitting_keeps_and_or_and_unless(rule, elements, exceptions):
    split = split_rule(rule, "", "", Unread())
    assert ([*map(shape, split.elements)], [*map(shape, split.exceptions)]) == (elements, exceptions)


WORDS = (
    "if unless and or the tenant who pays is not No , ; . : ( ) (a) "
    "(b) \n $5 within 30 days after May 3 means shall either"
)


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=30).map(" ".join))
def test_the_parsers_keep_their_spans_inside_any_text(words):
    text = f"The rule holds {words}"
    rule = split_rule(text, "He violated it.", "", Unread())
    spans = [leaf.span for leaf in rule.walk() if leaf.span]
    spans += [(item.start, item.end) for item in (*quantities(text), *dates(text))] + [
        s.span for s in read_facts(text, False)
    ]
    assert rule.elements
    assert all(0 <= start < end <= len(text) for start, end in spans)


@pytest.mark.parametrize(
    "arguments",
    [
        {"facts": " "},
        {"facts": 3},
        {"rule": "."},
        {"rule": "x y", "provision": "8"},
        {"provision": "the act"},
        {"approach": "guess"},
    ],
)
def test_an_unusable_question_is_refused(alone, arguments):
    with pytest.raises(InputError):
        alone.reason(**{"facts": "He paid."} | arguments)


@pytest.mark.parametrize("order", METHODS)
def test_each_order_of_presentation_has_its_headings(alone, order, tmp_path):
    write_report(alone.reason("The price was <b>$600</b>.", FEE), tmp_path / "r.html", order=order)
    page = (tmp_path / "r.html").read_text("utf-8")
    assert (tuple(re.findall("<h2>(.*)</h2>", page)), "<b>" in page) == (METHODS[order], False)


def test_the_command_line_reasons_and_evaluates(cli, alone, tmp_path):
    shown = cli("reason", "--rule", APPEAL, "--order", "TRRAC", stdin=JUDGED.format(15).encode())
    assert all(words in shown.out for words in ("Thesis", "Contradicted", "is 31 days"))
    assert json.loads(cli("reason", "--rule", FEE, "--json", stdin=b"The price was $600.").out)["verdict"] == YES
    assert cli("reason", "--order", "haiku", stdin=b"He paid.").code == 2
    pairs = f'<pair id="1" label="N"><t1>{CONTRACT}</t1><t2>The Licensee may assign the Agreement.</t2></pair>'
    (tmp_path / "coliee.xml").write_text(f"<dataset>{pairs}</dataset>", "utf-8")
    [scores] = json.loads(cli("evaluate", tmp_path / "coliee.xml", "--json").out)
    assert (scores["accuracy"]["value"], 0.1 < scores["accuracy"]["low"] < 0.3) == (1, True)


def test_the_real_sets_are_read(data, cli, alone):
    folder = data / "entailment"
    for path, more in (
        (folder / "legalbench/diversity_5/train.tsv", ("--provision", DIVERSITY)),
        (folder / "contractnli/dev.json", ()),
    ):
        [scores] = json.loads(cli("evaluate", path, "--limit", 6, "--json", *more).out)
        assert (scores["problems"], scores["accuracy"]["value"] > 0.6) == (6, True)
