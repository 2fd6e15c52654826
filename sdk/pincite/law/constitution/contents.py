"""The Constitution's articles, amendments and sections, with their ids."""

import re
from dataclasses import dataclass
from typing import Literal

KEY = "constitution"
LINK = "https://constitution.congress.gov/constitution/"

Kind = Literal["art.", "amend."]

ID = re.compile(r"U\.S\. Const\. (?P<kind>art\.|amend\.) (?P<numeral>[IVXL]+)(?:, § (?P<section>\d+))?")
NUMERALS = [
    tens + units
    for tens in ("", "X", "XX", "XXX", "XL", "L")
    for units in ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
]
"""Each Roman numeral, at the index that is its value."""


@dataclass(frozen=True)
class Provision:
    """What is known of a provision without its text."""

    heading: str
    """The Constitution has no headings. These are model-written."""
    clauses: int = 0
    """How many clauses the print numbers."""


_PROVISIONS = {
    "art. I, § 1": Provision("Legislative power"),
    "art. I, § 2": Provision("The House of Representatives; apportionment", 5),
    "art. I, § 3": Provision("The Senate; trial of impeachments", 7),
    "art. I, § 4": Provision("Congressional elections and meetings", 2),
    "art. I, § 5": Provision("Proceedings of each House", 4),
    "art. I, § 6": Provision("Members' pay and privileges; speech or debate", 2),
    "art. I, § 7": Provision("Revenue bills; presentment and veto", 3),
    "art. I, § 8": Provision("Powers of Congress: taxing, spending, commerce and others", 18),
    "art. I, § 9": Provision("Limits on Congress: habeas corpus, ex post facto laws, appropriations", 8),
    "art. I, § 10": Provision("Limits on the States: contracts, ex post facto laws, imposts, compacts", 3),
    "art. II, § 1": Provision("Executive power; election of the President", 8),
    "art. II, § 2": Provision("Commander in chief; pardons, treaties and appointments", 3),
    "art. II, § 3": Provision("The President's duties; faithful execution of the laws"),
    "art. II, § 4": Provision("Impeachment"),
    "art. III, § 1": Provision("Judicial power; judges' tenure and pay"),
    "art. III, § 2": Provision("Cases and controversies; jurisdiction of the federal courts", 3),
    "art. III, § 3": Provision("Treason", 2),
    "art. IV, § 1": Provision("Full faith and credit"),
    "art. IV, § 2": Provision("Privileges and immunities; extradition", 3),
    "art. IV, § 3": Provision("New States; territory and federal property", 2),
    "art. IV, § 4": Provision("Guarantee of republican government"),
    "art. V": Provision("Amending the Constitution"),
    "art. VI": Provision("Supremacy of federal law; debts and oaths", 3),
    "art. VII": Provision("Ratification"),
    "amend. I": Provision("Religion, speech, press, assembly and petition"),
    "amend. II": Provision("Right to keep and bear arms"),
    "amend. III": Provision("Quartering of soldiers"),
    "amend. IV": Provision("Searches and seizures"),
    "amend. V": Provision("Grand jury, double jeopardy, self-incrimination, due process and takings"),
    "amend. VI": Provision("Rights of the accused: speedy trial, jury, confrontation and counsel"),
    "amend. VII": Provision("Jury trial in civil cases"),
    "amend. VIII": Provision("Excessive bail and fines; cruel and unusual punishments"),
    "amend. IX": Provision("Rights retained by the people"),
    "amend. X": Provision("Powers reserved to the States"),
    "amend. XI": Provision("Suits against a State"),
    "amend. XII": Provision("Election of the President and Vice President"),
    "amend. XIII, § 1": Provision("Slavery and involuntary servitude"),
    "amend. XIII, § 2": Provision("Power to enforce the ban on slavery"),
    "amend. XIV, § 1": Provision("Citizenship, due process and equal protection"),
    "amend. XIV, § 2": Provision("Apportionment of Representatives"),
    "amend. XIV, § 3": Provision("Disqualification for insurrection"),
    "amend. XIV, § 4": Provision("Validity of the public debt"),
    "amend. XIV, § 5": Provision("Power to enforce the Fourteenth Amendment"),
    "amend. XV, § 1": Provision("Right to vote regardless of race"),
    "amend. XV, § 2": Provision("Power to enforce the right to vote regardless of race"),
    "amend. XVI": Provision("Income tax"),
    "amend. XVII": Provision("Popular election of Senators"),
    "amend. XVIII, § 1": Provision("Prohibition of liquor"),
    "amend. XVIII, § 2": Provision("Power to enforce prohibition"),
    "amend. XVIII, § 3": Provision("Time for ratifying prohibition"),
    "amend. XIX": Provision("Right to vote regardless of sex"),
    "amend. XX, § 1": Provision("End of terms of office"),
    "amend. XX, § 2": Provision("Annual meeting of Congress"),
    "amend. XX, § 3": Provision("Death of a President-elect, or failure to qualify"),
    "amend. XX, § 4": Provision("Death of a candidate when Congress chooses"),
    "amend. XX, § 5": Provision("Effective date of the Twentieth Amendment"),
    "amend. XX, § 6": Provision("Time for ratifying the Twentieth Amendment"),
    "amend. XXI, § 1": Provision("Repeal of prohibition"),
    "amend. XXI, § 2": Provision("State control of liquor"),
    "amend. XXI, § 3": Provision("Time for ratifying the repeal of prohibition"),
    "amend. XXII, § 1": Provision("Limit on a President's terms"),
    "amend. XXII, § 2": Provision("Time for ratifying the limit on terms"),
    "amend. XXIII, § 1": Provision("Electors for the District of Columbia"),
    "amend. XXIII, § 2": Provision("Power to enforce the District's vote"),
    "amend. XXIV, § 1": Provision("Ban on poll taxes"),
    "amend. XXIV, § 2": Provision("Power to enforce the ban on poll taxes"),
    "amend. XXV, § 1": Provision("Succession to the presidency"),
    "amend. XXV, § 2": Provision("Vacancy in the vice presidency"),
    "amend. XXV, § 3": Provision("Inability declared by the President"),
    "amend. XXV, § 4": Provision("Inability declared by others"),
    "amend. XXVI, § 1": Provision("Right to vote at eighteen"),
    "amend. XXVI, § 2": Provision("Power to enforce the right to vote at eighteen"),
    "amend. XXVII": Provision("Changes in congressional pay"),
}
PROVISIONS = {f"U.S. Const. {name}": provision for name, provision in _PROVISIONS.items()}
"""Every provision, by its id."""
REPEALED = "U.S. Const. amend. XVIII"

# Where a whole article or amendment is cited, the section most often meant is its first, except in these.
_USUAL_SECTIONS = {"U.S. Const. art. I": 8, "U.S. Const. art. III": 2, "U.S. Const. amend. XXI": 2}


def provision_id(kind: Kind, numeral: str, section: int | None = None) -> str:
    """Return the id of a section, or of a whole article or amendment."""
    whole = f"U.S. Const. {kind} {numeral}"
    return whole if section is None else f"{whole}, § {section}"


def sections_of(whole: str) -> list[str]:
    """Return the ids of the sections of an article or amendment. Some have none."""
    return [provision for provision in PROVISIONS if provision.startswith(f"{whole}, §")]


def usual_section(whole: str) -> str | None:
    """Return the id of the section that is most often meant by an article or amendment, if it has sections."""
    section = f"{whole}, § {_USUAL_SECTIONS.get(whole, 1)}"
    return section if section in PROVISIONS else None


def clause_label(number: int | None) -> str:
    """Return a clause as a subsection, such as "cl. 3"."""
    return "" if number is None else f"cl. {number}"
