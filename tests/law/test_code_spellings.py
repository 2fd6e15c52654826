import json
import lzma
import tomllib

import pytest

from pincite import find_citations
from pincite.common.paths import ASSETS
from pincite.law.us_code.slips import misprinted_sections

ACTS = tomllib.loads((ASSETS / "law/acts.toml").read_text("utf-8"))["act"]


def read(text):
    return [citation.provision + citation.subsection for citation in find_citations(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("section 9999, title 28, United States Code", ["28 U.S.C. § 9999"]),
        ("sections 1341 and 1343, Title 18, U.S.C.", ["18 U.S.C. § 1341", "18 U.S.C. § 1343"]),
        ("Section 9998(a) of 28 U.S.C.", ["28 U.S.C. § 9998(a)"]),
        ("U.S. Code, Title 42, section 1983", ["42 U.S.C. § 1983"]),
        ("U.S.C. tit. 42, § 1983", ["42 U.S.C. § 1983"]),
        ("title 28, section 1331 of the United States Code", ["28 U.S.C. § 1331"]),
        ("section 1331 of the United States Code, title 28", ["28 U.S.C. § 1331"]),
        ("42 U.S.C. § 12101(XYZ)", ["42 U.S.C. § 12101"]),
        ("46 App. U.S.C. § 688", ["46 U.S.C. app. § 688"]),
        ("42 U.S.C. $ 1983", ["42 U.S.C. § 1983"]),
        ("28 *69 U.S.C. § *70 1331", ["28 U.S.C. § 1331"]),
        ("under 42 U.S.C. § 1983and no more", ["42 U.S.C. § 1983"]),
        ("under 42 U.S.C. § 1983.5 The court agreed.", ["42 U.S.C. § 1983"]),
        ("42 U.S.C. §§ 1981 AND 1983 ARE BARRED", ["42 U.S.C. § 1981", "42 U.S.C. § 1983"]),
        ("§ 301, 33 U.S.C. § 1311", ["33 U.S.C. § 1311"]),
        ("42 U.S.C. § 1983ab; 42 U.S.C. § 1983.5; and so on", []),
    ],
)
def test_spellings_of_the_code(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("So may costs. Id. at (z).", "42 U.S.C. § 1988(z)"),
        ("So may costs. Id. at (2).", "42 U.S.C. § 1988(b)(2)"),
        ("So may costs. Id. (c)(3).", "42 U.S.C. § 1988(c)(3)"),
        ("So may costs. Id. (2) The second reason is plain.", "42 U.S.C. § 1988(b)(1)"),
        ("The Complaint pleads a conspiracy. Id. § 1985(3).", "42 U.S.C. § 1985(3)"),
        ("The county relies on Elec. Bd. Order 7-12. It is plain. Id. § 4.", None),
        ("The Services Agreement says otherwise. Id. § 4.", None),
        ("The lease forbids pets. Id. § 12.", None),
        ("The tenant wrote twice. ROA.114. Id. at (z).", None),
    ],
)
def test_id_leans_on_the_code_only_if_nothing_came_between(after, expected):
    assert read(f"42 U.S.C. § 1988(b)(1) (2018). {after}")[1:] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Robinson-Patman Act § 2(a)", "15 U.S.C. § 13(a)"),
        ("APA § 10(e)", "5 U.S.C. § 706"),
        ("LHWCA § 5(b)", "33 U.S.C. § 905(b)"),
        ("Taft-Hartley Act § 8(a)(1)", "29 U.S.C. § 158(a)(1)"),
        ("the Equal Pay Act", "29 U.S.C. § 206(d)"),
        ("the Hobbs Act", "18 U.S.C. § 1951"),
        ("the Jones Act", "46 U.S.C. § 30104"),
        ("AEDPA", "28 U.S.C. § 2254"),
        ("AEDPA § 2244(d)", "28 U.S.C. § 2244(d)"),
        ("the Prison Litigation Reform Act", "42 U.S.C. § 1997e"),
        ("the Class Action Fairness Act", "28 U.S.C. § 1332(d)"),
        ("Affordable Care Act § 1557", "42 U.S.C. § 18116"),
        ("the Medicaid Act", "42 U.S.C. § 1396a"),
        ("section 107 of the Copyright Act of 1976", "17 U.S.C. § 107"),
        ("section 61 of the Internal Revenue Code of 1954", "26 U.S.C. § 61"),
        ("an FLSA Plaintiff may sue", "29 U.S.C. § 201"),
        ("ADA attorneys' fees", "42 U.S.C. § 12101"),
    ],
)
def test_acts(text, expected):
    assert read(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "section 1 of the Patent Act of 1793",
        "section 101 of the Copyright Act of 1909",
        "the 1909 Copyright Act, § 101",
        "section 22 of the Internal Revenue Code of 1939",
        "section 10 of the APA",
        "the Mutual Educational and Cultural Exchange Act of 1961",
        "No. 6:30-cv-00012-ADA",
        "Case No. 30-cv-12 (ADA)",
        "EXAMPLE FCRA LAWYERS",
        "The ERISA Law Group, LLP",
        "intake@FDCPA.example, or www.ADA.gov",
        "ADA MARSH, Plaintiff,",
    ],
)
def test_what_is_not_todays_act(text):
    assert read(text) == []


@pytest.mark.parametrize(
    ("text", "provision", "alternative"),
    [
        ("section 402(a) of the Social Security Act", "42 U.S.C. § 602", "42 U.S.C. § 402"),
        ("section 405(g) of the Social Security Act", "42 U.S.C. § 405", "42 U.S.C. § 605"),
        ("section 205(g) of the Social Security Act", "42 U.S.C. § 405", ""),
        ("section 402(a) of the Social Security Act. See 42 U.S.C. § 402.", "42 U.S.C. § 402", ""),
        ("INA § 241(a)(2)", "8 U.S.C. § 1231", "8 U.S.C. § 1251"),
        ("INA § 244, 8 U.S.C. § 1254", "8 U.S.C. § 1254", ""),
        ("the Hobbs Act's review. See 28 U.S.C. § 2342.", "28 U.S.C. § 2342", ""),
    ],
)
def test_an_ambiguous_number_gives_both_readings_unless_the_text_settles_it(text, provision, alternative):
    first = find_citations(text)[0]
    assert (first.provision, first.alternative) == (provision, alternative)


def test_the_real_code_has_every_target_and_no_misprint(data):
    with lzma.open(data / "us/provisions.jsonl.xz", "rt", encoding="utf-8") as rows:
        status = {row["id"]: row["status"] for row in map(json.loads, rows)}
    for act in ACTS:
        for target in filter(None, [act.get("first"), *act.get("sections", {}).values()]):
            title, _, section = target.rpartition(":")
            assert status[f"{title or act['title']} U.S.C. § {section}"] == "in force"
    in_force = "; ".join(provision for provision in status if status[provision] == "in force")
    assert [slip.number for slip in misprinted_sections(in_force)] == []
