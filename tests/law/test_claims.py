import pytest

from pincite.law.claims import act_of, claim_of


@pytest.mark.parametrize(
    ("provision", "act"),
    [
        ("29 U.S.C. § 2615", "Family and Medical Leave Act"),
        ("29 C.F.R. § 825.220", "Family and Medical Leave Act"),
        ("29 U.S.C. § 623", "Age Discrimination in Employment Act"),
        ("42 U.S.C. § 2000e-2", "Title VII"),
        ("42 U.S.C. § 2000e-16", "Title VII"),
        ("42 U.S.C. § 2000ff-1", "Genetic Information Nondiscrimination Act"),
        ("15 U.S.C. § 77aa", "Securities Act"),
        ("15 U.S.C. § 77ppp", "Trust Indenture Act"),
        ("5 U.S.C. § 553", "Administrative Procedure Act"),
        ("5 U.S.C. § 552", "Freedom of Information Act"),
        ("42 U.S.C. § 1395y", "Medicare Act"),
        ("42 U.S.C. § 1395dd", "Emergency Medical Treatment and Active Labor Act"),
        ("28 U.S.C. § 1331", ""),
        ("U.S. Const. amend. XIV, § 1", ""),
        ("Fed. R. Civ. P. 56", ""),
        ("8", ""),
    ],
)
def test_a_provision_has_the_narrowest_act_that_holds_it(provision, act):
    assert act_of(provision) == act


def test_provisions_of_no_known_act_are_claims_of_their_own():
    assert claim_of("15 U.S.C. § 1692d") == claim_of("15 U.S.C. § 1692e")
    assert claim_of("Fed. R. Civ. P. 56") != claim_of("Fed. R. Evid. 702")
