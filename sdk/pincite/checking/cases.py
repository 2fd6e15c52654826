"""Whether a cited case is in the library, as the document describes it."""

from functools import cache

from pincite.checking.findings import Verdict
from pincite.checking.mention import Mention
from pincite.law.cases.bluebook import BLANK, case_citation, report_key
from pincite.law.cases.courts import courts_differ
from pincite.law.cases.names import names_agree
from pincite.law.cases.records import OpinionRow
from pincite.law.cases.strasbourg import COURT as STRASBOURG
from pincite.library import Library
from pincite.library.lookup import case_name

_CAPTION_CHARACTERS = 500
# The early reports give only a term, so a case may be dated by the term's year or by its decision's.
_FIRST_YEAR_OF_EXACT_DATES = 1900


class CaseChecker:
    """Compares each citation of a case with the library's record of it."""

    def __init__(self, library: Library | None) -> None:
        self._decision = cache(library.decision if library else lambda _: [])

    def opinions(self, mention: Mention) -> list[OpinionRow]:
        """Of the decision cited. None, if the citation leads to a case of another name."""
        return [opinion for opinion in self._at_citations(mention) if _is_named(opinion, mention.name)]

    def verdict(self, mention: Mention) -> Verdict:
        """The first thing about the citation that the library contradicts, or else that it was found."""
        stored = self._at_citations(mention)
        if not stored:
            return _absent(mention)
        named = self.opinions(mention)
        # A fault is counted once, at the full citation.
        if not named and mention.form != "full":
            return Verdict("not checked", "Its full citation is in doubt.")
        if not named:
            return Verdict("name differs", f"The library has {case_name(stored[0])} at this citation.")
        if mention.form == "full" and (fault := self._wrong_parallel(mention, named) or _wrong_date(mention, named)):
            return fault
        unnamed = "" if mention.name else " No name could be read beside the citation."
        return Verdict("found", f"In the library as {case_name(named[0])}.{unnamed}")

    def _at_citations(self, mention: Mention) -> list[OpinionRow]:
        found = {opinion.id: opinion for citation in _citations(mention) for opinion in self._decision(citation)}
        return list(found.values())

    def _wrong_parallel(self, mention: Mention, named: list[OpinionRow]) -> Verdict | None:
        case = named[0]
        for citation in _citations(mention):
            there = self._decision(citation)
            if there and not any(_is_named(opinion, mention.name or case.name) for opinion in there):
                return Verdict("name differs", f"The library has {case_name(there[0])} at {citation}.")
            if not there and (right := _in_same_reporter(case, citation)):
                return Verdict("parallel differs", f"The library has {case.name} at {right}, not {citation}.")
        return None


def cited_as(mention: Mention) -> str:
    """The document's own citation, in Bluebook form."""
    # A case with no number is known by its name, which its key then begins with.
    citation = mention.key.removeprefix(f"{mention.name}, ")
    has_full_date = mention.court.endswith(",")  # "D. Md. Jan. 3,"
    if report_key(citation) and not has_full_date and mention.court != STRASBOURG:
        return case_citation(mention.name or BLANK, citation, mention.court, mention.year)
    written = f"{mention.name}, {citation}" if mention.name else citation
    if mention.year is None:
        return written
    parenthetical = f"{mention.court} {mention.year}".strip()
    return f"{written} ({parenthetical})"


def _citations(mention: Mention) -> tuple[str, ...]:
    return (mention.key, *mention.parallel)


def _absent(mention: Mention) -> Verdict:
    if mention.court == STRASBOURG:
        return Verdict("not checked", "Pincite does not check judgments of the European Court of Human Rights.")
    if mention.unreadable:
        return Verdict("not checked", "It could not be read: its volume, reporter or page is misprinted or unknown.")
    if not report_key(mention.key):
        return Verdict("not in the library", "It has no full reporter citation.")
    return Verdict("not in the library", "The library does not hold this case.")


def _wrong_date(mention: Mention, named: list[OpinionRow]) -> Verdict | None:
    """What the court-and-year parenthetical gets wrong."""
    record = f"The library has this case as {case_name(named[0])}."
    if all(_years_differ(mention.year, opinion.year) for opinion in named):
        return Verdict("year differs", record)
    if all(courts_differ(mention.court, opinion.court or "") for opinion in named):
        return Verdict("court differs", f"{record} Its court is {named[0].court}")
    return None


def _years_differ(written: int | None, stored: int | None) -> bool:
    if written is None or stored is None:
        return False
    allowed = 1 if stored < _FIRST_YEAR_OF_EXACT_DATES else 0
    return abs(written - stored) > allowed


def _in_same_reporter(case: OpinionRow, citation: str) -> str | None:
    """The case's own citation in the reporter that `citation` names."""
    reporter = _reporter(citation)
    stored = (case.citation or "", *case.parallel)
    return next((other for other in stored if reporter and _reporter(other) == reporter), None)


def _reporter(citation: str) -> str | None:
    key = report_key(citation)
    return key.split()[1] if key else None


def _is_named(opinion: OpinionRow, name: str) -> bool:
    caption = opinion.text[:_CAPTION_CHARACTERS] if opinion.kind == "unsplit" else ""
    return not name or names_agree(name, opinion.name, caption)
