"""Citations of the Constitution, the Federal Rules and the Code of Federal Regulations."""

import random
import time
from itertools import pairwise

import pytest

from pincite import find_citations
from pincite.datasets.records import read_provisions
from pincite.law.bluebook import provision_link, provision_name
from pincite.law.bodies import BODIES, authority_id
from pincite.law.constitution.contents import PROVISIONS
from pincite.law.draft import Draft
from pincite.law.finding import named_provision, provision_id
from pincite.law.rules.sets import SETS

CONSTITUTION = {
    "U.S. Const. amend. IV": "amend. IV",
    "U. S. Const., Amdt. 14, § 1": "amend. XIV, § 1",
    "U.S. CONST. amends. V, XIV.": "amend. V; amend. XIV, § 1",
    "U.S. Const. art. VI, § 2": "art. VI, cl. 2",
    "U.S. Const. art. I, § 8, cls. 3, 18": "art. I, § 8, cl. 3; art. I, § 8, cl. 18",
    "U.S. Const. amend. XXVIII": "amend. XXVIII",
    "U.S. Const. art. I, § 8, cl. 3. It is broad. Id. cl. 18. Id. § 9.": (
        "art. I, § 8, cl. 3; art. I, § 8, cl. 18; art. I, § 9"
    ),
    "U.S. Const. amend. IV; id. amend. V.": "amend. IV; amend. V",
    "U.S. Const. amend. IV. Id.": "amend. IV; amend. IV",
    "Art. I, § 8, cl. 3": "art. I, § 8, cl. 3",
    "Article III": "art. III, § 2",
    "Under the Agreement, she lacks Article III standing.": "art. III, § 2",
    "Section 2 of Article II of the Constitution": "art. II, § 2",
    "the Fourth Amendment": "amend. IV",
    "my 4th amendment rights": "amend. IV",
    "the Twenty-first Amendment": "amend. XXI, § 2",
    "the Fourth and Fourteenth Amendments": "amend. IV; amend. XIV, § 1",
    "the Fifth, Sixth, and Eighth Amendments": "amend. V; amend. VI; amend. VIII",
    "First, Fourth Amendment law is clear.": "amend. IV",
    "§ 5 of the Fourteenth Amendment": "amend. XIV, § 5",
    "It applies the First Amendment to the States.": "amend. I",
    "The Fourth Amendment. Id.": "amend. IV",
    "the Commerce Clause": "art. I, § 8, cl. 3",
    "the Confrontation Clause": "amend. VI",
    "the Free Exercise and Establishment Clauses": "amend. I; amend. I",
    "the Fifth Amendment's Due Process Clause": "amend. V",
    "the Due Process Clause of the Fourteenth Amendment; the Fifth Amendment; the Due Process Clause": (
        "amend. XIV, § 1; amend. V; amend. XIV, § 1"
    ),
    "the Due Process Clauses of the Fifth and Fourteenth Amendments; the Due Process Clause": (
        "amend. V; amend. XIV, § 1"
    ),
    "The city fired her against the Due Process Clause.": "amend. XIV, § 1",
    "Congress is bound by the Ex Post Facto Clause.": "art. I, § 9, cl. 3",
    "the Due Process Clause": "",
    "Cal. Const. art. I, § 7. Article I, § 7 is broad.": "",
    "Article I, Section 8 of the Pennsylvania Constitution": "",
    "Tex. Const. art. III, § 1": "",
    "the Equal Protection Clause of the California Constitution": "",
    "Ohio's Due Process Clause binds the city.": "",
    "the First Amendment to the Lease. The First Amendment raised the rent.": "",
    "The parties signed the Second Amendment.": "",
    "her first amendment of the claims": "",
    "Article III of the Agreement. Article III sets the price.": "",
    "The lease sets the rent in Article III.": "",
    "Article III of the Convention": "",
    "The lease has a Suspension Clause.": "",
    "the article I wrote about Congress": "",
}
RULES = {
    "Fed. R. Civ. P. 12(b)(6)": "Civ. P. 12(b)(6)",
    "Fed.R.Crim.P. 32.1(b)": "Crim. P. 32.1(b)",
    "Fed. Rule Civ. Proc. 56": "Civ. P. 56",
    "FED. R. APP. P. 4(a)(1)(A)": "App. P. 4(a)(1)(A)",
    "FRE 702; FRCP 26(b); F.R.A.P. 28(j); FRCrP 11": "Evid. 702; Civ. P. 26(b); App. P. 28(j); Crim. P. 11",
    "Federal Rule of Evidence 403": "Evid. 403",
    "Rule 56 of the Federal Rules of Civil Procedure": "Civ. P. 56",
    "Rules 8 and 9(b), Fed. R. Civ. P.": "Civ. P. 8; Civ. P. 9(b)",
    "Bankruptcy Rule 7001": "Bankr. P. 7001",
    "Fed. R. Civ. P. 12(b)(1), (6)": "Civ. P. 12(b)(1); Civ. P. 12(b)(6)",
    "Fed. R. Evid. 401-03, 702": "Evid. 401; Evid. 403; Evid. 702",
    "Fed. R. Civ. P. 56, 28 U.S.C.": "Civ. P. 56",
    "the Federal Rules of Civil Procedure, 28 U.S.C.": "",
    "Fed. R. Civ. P. 56.3 The court agreed.": "Civ. P. 56",
    "Fed. R. Civ. P. 56(a). Id. Id. at (c). Id. 12(d). Id. at 5.": (
        "Civ. P. 56(a); Civ. P. 56(a); Civ. P. 56(c); Civ. P. 12(d)"
    ),
    "Fed. R. Civ. P. 56(a); Lee v. Roe, 901 F.3d 1 (2018). Id.": "Civ. P. 56(a)",
    "Fed. R. Evid. 702 advisory committee's note": "Evid. 702 advisory committee's note",
    "Under Rule 12(b)(6), it fails.": "Civ. P. 12(b)(6)",
    "Defendant's Rule 56 motion": "Civ. P. 56",
    "Rule 404(b)": "Evid. 404(b)",
    "Rule 11 sanctions": "Civ. P. 11",
    "Rule 8 is not met. Fed. R. Crim. P. 8.": "Crim. P. 8; Crim. P. 8",
    "Fed. R. Civ. P. 12(c). Nor is Rule 8 met.": "Civ. P. 12(c); Civ. P. 8",
    "Fed. R. Civ. P. 12; Fed. R. Crim. P. 7. Nor is Rule 8 met.": "Civ. P. 12; Crim. P. 7",
    "The complaint violates Rule 8.": "",
    "Rule 10b-5; SEC Rule 403; Rule 10(b)(5)": "",
    "Fed. R. Civ. P. 56; Local Rule 7(b); Local Civil Rule 56.1; this Court's Rule 10": "Civ. P. 56",
    "Mass. R. Civ. P. 12(b)(6). Rule 12(b)(6) and Rule 56 apply.": "",
    "Rule 403 of the Texas Rules of Evidence": "",
    "RCFC 12(b)(1). The Rule 12(b)(6) motion fails.": "",
    "Rule 39 of the Rules of Court; Rule 56 § 2": "",
}
REGULATIONS = {
    "29 C.F.R. § 825.220(c)": "29 C.F.R. § 825.220(c)",
    "29 CFR 825.220": "29 C.F.R. § 825.220",
    "29 C.F.R. §§ 825.100-825.102, 1630.2(j)(1)(i), (ii)": (
        "29 C.F.R. § 825.100; 29 C.F.R. § 825.102; 29 C.F.R. § 1630.2(j)(1)(i); 29 C.F.R. § 1630.2(j)(1)(ii)"
    ),
    "17 C.F.R. § 240.10b–5(b)": "17 C.F.R. § 240.10b-5(b)",
    "41 C.F.R. § 60-1.4": "41 C.F.R. § 60-1.4",
    "Treas. Reg. § 1.61-1": "26 C.F.R. § 1.61-1",
    "26 CFR 1.401(k)-1(a)": "26 C.F.R. § 1.401(k)-1(a)",
    "29 C.F.R. Part 825": "29 C.F.R. pt. 825",
    "29 C.F.R. pt. 1630, App. § 1630.2(j)": "29 C.F.R. pt. 1630, app.",
    "section 825.220 of title 29 of the Code of Federal Regulations": "29 C.F.R. § 825.220",
    "29 C.F.R. § 825.220. But § 825.300(b) differs.": "29 C.F.R. § 825.220; 29 C.F.R. § 825.300(b)",
    "8 C.F.R. § 1.2 (2020). Id. § 214.2(h).": "8 C.F.R. § 1.2; 8 C.F.R. § 214.2(h)",
    "29 C.F.R. § 825.220; Fla. Stat. § 825.103; Section 825.1 of the Lease": "29 C.F.R. § 825.220",
    "§ 825.220": "",
    "Prop. Treas. Reg. § 1.61-1": "",
    "3 CFR 306 (1964-1965 Comp.)": "",
}


def read(text):
    return [provision_name(found.provision, found.subsection) for found in find_citations(text)]


@pytest.mark.parametrize(
    ("spellings", "prefix"), [(CONSTITUTION, "U.S. Const. "), (RULES, "Fed. R. "), (REGULATIONS, "")]
)
def test_spellings(spellings, prefix):
    got = {text: "; ".join(name.removeprefix(prefix) for name in read(text)) for text in spellings}
    assert {text: reading for text, reading in got.items() if reading != spellings[text]} == {}


def test_numbers_are_taken_out_and_names_stay():
    text = (
        "The Fourth Amendment, the Commerce Clause and Article III apply; U.S. Const. amend. V; "
        "Fed. R. Civ. P. 56(a); Rule 12(b)(6); 29 CFR 825.220(c); Rule 10b-5."
    )
    words = " ".join(Draft.read(text).stripped.text.split())
    assert words == "The Fourth Amendment, the Commerce Clause and Article III apply; ; ; ; ; Rule 10b-5."


def test_a_whole_amendment_is_read_as_its_usual_section_and_says_so():
    [whole, section] = find_citations("U.S. Const. amend. XIV; U.S. Const. amend. XIV, § 1")
    assert (whole.provision, whole.whole) == ("U.S. Const. amend. XIV, § 1", "U.S. Const. amend. XIV")
    assert (section.provision, section.whole) == ("U.S. Const. amend. XIV, § 1", "")


def test_what_a_user_gives_as_a_provision_needs_no_context():
    given = {"Rule 56": "Fed. R. Civ. P. 56", "amend. IV": "U.S. Const. amend. IV", "Article 6": "6"}
    assert {spelling: named_provision(spelling).provision for spelling in given} == given
    assert named_provision("Rule 8") is None


def test_links():
    assert provision_link("Fed. R. Crim. P. 32.1") == "https://www.law.cornell.edu/rules/frcrmp/rule_32.1"
    assert provision_link("29 C.F.R. § 825.220") == "https://www.ecfr.gov/current/title-29/section-825.220"


def every_id():
    rules = [rules.rule_id(number) for rules in SETS.values() for number in sorted(rules.numbers)]
    return [*PROVISIONS, *rules, "29 C.F.R. § 825.220", "26 C.F.R. § 301.6231(a)(3)-1", "29 C.F.R. pt. 825"]


def test_each_id_is_one_bodys_and_reads_as_itself():
    for provision in every_id():
        assert [found.provision for found in find_citations(provision)] == [provision]
        assert sum(body.parse_id(provision) is not None for body in BODIES.values()) == 1


@pytest.mark.parametrize("seed", range(3))
def test_citations_among_prose_are_found_at_their_offsets(seed):
    chance = random.Random(seed)
    provisions = chance.choices([*every_id(), *["42 U.S.C. § 1983"] * 30], k=150)
    text = "The\u00ad court ruled."
    expected = []
    for provision in provisions:
        subsection = "" if "Const" in provision or "pt." in provision else chance.choice(["", "(b)", "(a)(2)(B)"])
        text += chance.choice([" See ", " It relied on ", "\n\nBut see "])
        written = (provision + subsection).replace(" ", chance.choice([" ", "\u00a0"]))
        expected.append((provision, subsection, len(text), len(text) + len(written)))
        text += written + chance.choice([".", ", which governs.", " (applying it)."])
    assert [(found.provision, found.subsection, found.start, found.end) for found in find_citations(text)] == expected


@pytest.mark.parametrize("seed", range(3))
def test_any_jumble_gives_known_ids_in_order(seed):
    chance = random.Random(seed)
    words = " ".join([*CONSTITUTION, *RULES, *REGULATIONS]).split()
    for _ in range(150):
        starts = chance.choices(range(len(words)), k=12)
        text = " ".join(" ".join(words[start : start + chance.randint(1, 5)]) for start in starts)
        found = find_citations(text)
        assert all(authority_id(cited.provision) and 0 <= cited.start < cited.end <= len(text) for cited in found), text
        assert all(first.start <= second.start for first, second in pairwise(found)), text


@pytest.mark.parametrize(
    "piece", ["Rule 1, ", "Fed. R. Civ. P. 1. Id. ", "Art. I, § 1 ", "First and Second Amendments' Due Process Clause "]
)
def test_a_long_run_of_citations_takes_no_undue_time(piece):
    started = time.process_time()
    find_citations(piece * 3000)
    assert time.process_time() - started < 5


def test_the_real_ids_are_known(data):
    rules = [row.id for row in read_provisions(data / "us/rules.jsonl.xz")]
    assert set(rules) == {rules.rule_id(number) for rules in SETS.values() for number in rules.numbers}
    constitution = list(read_provisions(data / "us/constitution.jsonl"))
    assert [row.id for row in constitution] == list(PROVISIONS)
    for row in constitution:
        assert len(BODIES["constitution"].subdivisions(row.text)) == PROVISIONS[row.id].clauses
        assert row.heading
        assert provision_id(row.id) == row.id
