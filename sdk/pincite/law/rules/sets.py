"""The five sets of Federal Rules, and the spelling of a rule's id."""

import re
from dataclasses import dataclass

KEY = "rules"
NUMBERS_AS_OF = "2025-12-01"
NOTE = " advisory committee's note"
"""It ends the id of the note to a rule."""


@dataclass(frozen=True)
class RuleSet:
    """One set of Federal Rules."""

    abbreviation: str
    subject: str
    """The word that tells it from the others, such as "Civil"."""
    first_year: int
    """The year in which it took effect."""
    link_folder: str
    numbers: frozenset[str]
    """Its rules, in force or not, as of `NUMBERS_AS_OF`."""

    def rule_id(self, number: str) -> str:
        """Return the id of one of its rules."""
        return f"{self.abbreviation} {number}"


def _numbers(listed: str) -> frozenset[str]:
    numbers: set[str] = set()
    for item in listed.split():
        first, _, last = item.partition("-")
        if last:
            numbers.update(map(str, range(int(first), int(last) + 1)))
        else:
            numbers.add(first)
    return frozenset(numbers)


_APPELLATE = "1-48 3.1 5.1 12.1 15.1 26.1 28.1 32.1"
_BANKRUPTCY = """
    1001-1021 2001-2020 3001-3022 4001-4008 5001-5012 6001-6011 7001-7005 7007-7010 7012-7037 7040-7042 7052 7054-7056
    7058 7062 7064 7065 7067-7071 7087 8001-8028 9001-9038 1004.1 1004.2 2007.1 2007.2 2015.1 2015.2 2015.3 3002.1
    3015.1 3017.1 3017.2 7007.1 7023.1 7023.2 8018.1 8023.1 9005.1"""
_CIVIL = "1-87 4.1 5.1 5.2 7.1 16.1 23.1 23.2 44.1 62.1 65.1 71.1 71A"
_CRIMINAL = "1-62 4.1 5.1 12.1 12.2 12.3 12.4 16.1 17.1 26.1 26.2 26.3 29.1 32.1 32.2 49.1"
_EVIDENCE = "101-107 201 301 302 401-415 501 502 601-615 701-706 801-807 901-903 1001-1008 1101-1103"

APPELLATE = RuleSet("Fed. R. App. P.", "Appellate", 1968, "frap", _numbers(_APPELLATE))
BANKRUPTCY = RuleSet("Fed. R. Bankr. P.", "Bankruptcy", 1983, "frbp", _numbers(_BANKRUPTCY))
CIVIL = RuleSet("Fed. R. Civ. P.", "Civil", 1938, "frcp", _numbers(_CIVIL))
CRIMINAL = RuleSet("Fed. R. Crim. P.", "Criminal", 1946, "frcrmp", _numbers(_CRIMINAL))
EVIDENCE = RuleSet("Fed. R. Evid.", "Evidence", 1975, "fre", _numbers(_EVIDENCE))
SETS = {rules.abbreviation: rules for rules in (APPELLATE, BANKRUPTCY, CIVIL, CRIMINAL, EVIDENCE)}
"""Each set, by its abbreviation."""

ID = re.compile(rf"(?P<set>{'|'.join(map(re.escape, SETS))}) (?P<number>(?P<digits>\d+)(?:\.\d+|A)?)(?P<note>{NOTE})?")


def rule_link(rules: RuleSet, number: str) -> str:
    """Return the address at which a rule can be read."""
    return f"https://www.law.cornell.edu/rules/{rules.link_folder}/rule_{number}"
