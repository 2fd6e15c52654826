"""The five sets of Federal Rules, as a body of law."""

import re
from collections.abc import Sequence

from pincite.law.body import AuthorityId, Body
from pincite.law.citation import Citation, Scan
from pincite.law.holdings import Finding, Holding, KnownProvisions
from pincite.law.labels import usual_case
from pincite.law.lists import read_list
from pincite.law.repeating import with_repeats
from pincite.law.rules.appendix import APPENDIX
from pincite.law.rules.references import NUMBER
from pincite.law.rules.resolving import rule_citations
from pincite.law.rules.sets import ID, KEY, NUMBERS_AS_OF, SETS, RuleSet, rule_link
from pincite.law.sources import Downloader
from pincite.law.subdivisions import label_of
from pincite.law.us_code.publisher import archives_of

_FIRST_POSITION = 1_100_000_000
_POSITIONS_IN_A_SET = 10**6
_APPENDICES = {
    "The Appellate, Civil and Evidence Rules": "28a",
    "The Criminal Rules": "18a",
    "The Bankruptcy Rules": "11a",
}
_RULE_AFTER_ID = re.compile(r"R\.\s*")


class FederalRules(Body):
    """Its ids are its citations: "Fed. R. Civ. P. 56" and "Fed. R. Evid. 702"."""

    key = KEY
    name = "Federal Rules"
    unit = "rule"
    law = "us"
    kind = "court rule"
    formats = (APPENDIX,)
    is_often_amended = True

    def parse_id(self, text: str) -> AuthorityId | None:
        match = ID.fullmatch(text)
        if match is None:
            return None
        position = _FIRST_POSITION + list(SETS).index(match["set"]) * _POSITIONS_IN_A_SET + int(match["digits"])
        return AuthorityId(text, self, position=position, is_supplement=match["note"] is not None)

    def link(self, authority: AuthorityId) -> str:
        return rule_link(*_parts(authority.text))

    def was_renumbered_after(self, authority: AuthorityId, year: int) -> bool:
        rules, _ = _parts(authority.text)
        return year < rules.first_year

    def scan(self, text: str) -> Scan:
        citations = rule_citations(text)
        taken_out = [(citation.start, citation.end) for citation in citations]
        return Scan(with_repeats(text, citations, _after_id), taken_out)

    def usual_case(self, subsection: str) -> str:
        return usual_case(subsection)

    def absence(self, authority: AuthorityId, held: Holding, known: KnownProvisions) -> Finding:
        if authority.is_supplement:
            return Finding("not checked", "The library holds no advisory committee's notes.")
        rules, number = _parts(authority.text)
        if number in rules.numbers or authority.text in known.ids:
            return super().absence(authority, held, known)
        return Finding("no such section", f"The {rules.subject} Rules have no Rule {number}, as of {NUMBERS_AS_OF}.")

    def published_files(self, downloader: Downloader, titles: Sequence[int]) -> dict[str, str]:
        return archives_of(downloader, _APPENDICES)


def _parts(provision: str) -> tuple[RuleSet, str]:
    match = ID.fullmatch(provision)
    assert match is not None  # it was parsed before
    return SETS[match["set"]], match["number"]


def _after_id(text: str, position: int, last: Citation) -> Citation | None:
    """Read "Id. 56(c)" and "Id. R. 12". A number alone may be a page."""
    word = _RULE_AFTER_ID.match(text, position)
    items = read_list(text, word.end() if word else position, NUMBER, plural=False)
    rules, _ = _parts(last.provision)
    if not items or not (word or items[0].path):
        return None
    return Citation(rules.rule_id(items[0].number), label_of(items[0].path), position, items[0].end)
