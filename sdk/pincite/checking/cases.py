"""Whether a cited case is in the library, under the name that the document gives it."""

from functools import cache

from pincite.checking.findings import Verdict
from pincite.checking.mentions import Mention
from pincite.citations.bluebook import BLANK, case_citation, report_key
from pincite.citations.case_names import names_agree
from pincite.corpus.records import OpinionRow
from pincite.library import Library
from pincite.library.lookup import case_name

_CAPTION_CHARACTERS = 500


class CaseChecker:
    def __init__(self, library: Library | None) -> None:
        self._decision = cache(library.decision if library else lambda _: [])

    def opinions(self, mention: Mention) -> list[OpinionRow]:
        """Of the decision cited. None, if the citation leads to a case of another name."""
        return [opinion for opinion in self._at_citation(mention) if _is_named(opinion, mention.name)]

    def verdict(self, mention: Mention) -> Verdict:
        stored = self._at_citation(mention)
        if not stored:
            why = (
                "The library does not hold this case."
                if report_key(mention.key)
                else "It has no full reporter citation."
            )
            return Verdict("not in the library", why)
        if named := self.opinions(mention):
            unnamed = "" if mention.name else " No name could be read beside the citation."
            return Verdict("found", f"In the library as {case_name(named[0])}.{unnamed}")
        if mention.form != "full":  # the fault is counted once, at the full citation
            return Verdict("not checked", "Its full citation is in doubt.")
        return Verdict("name differs", f"The library has {case_name(stored[0])} at this citation.")

    def _at_citation(self, mention: Mention) -> list[OpinionRow]:
        found = {opinion.id: opinion for cite in (mention.key, *mention.parallel) for opinion in self._decision(cite)}
        return list(found.values())


def cited_as(mention: Mention) -> str:
    """The document's own citation, in Bluebook form."""
    if not report_key(mention.key):
        return ", ".join(filter(None, [mention.name, mention.key]))
    return case_citation(mention.name or BLANK, mention.key, mention.court, mention.year)


def _is_named(opinion: OpinionRow, name: str) -> bool:
    caption = opinion.text[:_CAPTION_CHARACTERS] if opinion.kind == "unsplit" else ""
    return not name or names_agree(name, opinion.name, caption)
