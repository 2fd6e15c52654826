"""Give a quotation its verdict, from its attribution and from how it aligns with the stored text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from pincite.checking.alignment import Alignment, Source, align
from pincite.checking.attribution import Attribution
from pincite.checking.cases import CaseChecker, cited_as
from pincite.checking.findings import Verdict
from pincite.checking.mentions import Mention
from pincite.checking.provisions import ProvisionChecker
from pincite.citations.bluebook import pin_pages, provision_name
from pincite.corpus.passages import kind_at
from pincite.corpus.records import IN_FORCE, OpinionRow, ProvisionRow, case_labels
from pincite.library.lookup import case_name
from pincite.library.subdivisions import label_of, path_of

MAX_QUOTATION_CHARACTERS = 12_000

_FEWEST_WORDS = 3
_FEWEST_TELLING_WORDS = 5
# The share of wrong words up to which a text is surely the one being quoted.
_CLOSE = 0.2
_SECOND_HAND = re.compile(r"quoting|citing")
_SEPARATE_OPINION = re.compile(r"dissent|concurr|opinion of|plurality")


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    source: str | None = None
    text: str = ""
    """The whole stored text that the alignment is with."""
    alignment: Alignment | None = None


@dataclass(frozen=True)
class _Attempt:
    mention: Mention
    stored: ProvisionRow | OpinionRow
    alignment: Alignment


class QuotationChecker:
    def __init__(self, provisions: ProvisionChecker, cases: CaseChecker) -> None:
        self._provisions, self._cases = provisions, cases
        self._source = lru_cache(maxsize=64)(Source)

    def compare(self, words: str, attribution: Attribution) -> Comparison:
        if len(words) > MAX_QUOTATION_CHARACTERS:
            return Comparison(
                Verdict("not checked", f"It is over the limit of {MAX_QUOTATION_CHARACTERS:,} characters.")
            )
        cited, remarks, firm = attribution.cited, attribution.remarks, attribution.firm
        best = self._best(words, cited, remarks)
        if best and not best.alignment.wrong:
            return self._matched(words, best, attribution)
        if cited and not self._is_whole(cited[0], attribution):
            # Words said to come from a text that is not here may still be close to another that is cited for them.
            claimed = best and (best.mention == cited[0] or _SECOND_HAND.search(remarks))
            if best and claimed and _is_near(best.alignment, _CLOSE):
                return self._differing(best)
            other = None if firm else self._best(words, attribution.nearby, remarks)
            return self._shown(other, Verdict("matches")) if other and _is_exact(other) else self._unchecked(cited[0])

        # Another authority close by may be the real source, unless the document says plainly that it is not.
        other = self._best(words, attribution.nearby, remarks) if len(words.split()) >= _FEWEST_WORDS else None
        if other and _is_exact(other) and not firm:
            return self._shown(other, Verdict("matches"))
        if best and _is_near(best.alignment, 0.5 if firm else 0.25):
            return self._differing(best)
        if best and firm and self._should_be_there(best, attribution):
            elsewhere = f" They are in {self._name(other)}." if other and _is_exact(other) else ""
            detail = f"These words are not in {self._described(best)}.{elsewhere}"
            return Comparison(Verdict("not in the source", detail), _cited_as(cited[0]))
        if other and not firm and other.alignment.words > _FEWEST_TELLING_WORDS and _is_near(other.alignment, _CLOSE):
            return self._differing(other)
        looked = f"It is not in {_cited_as(cited[0])}, but may be quoting something else." if cited else ""
        return Comparison(Verdict("source unclear", looked or "No citation ties it to a text in the library."))

    def _should_be_there(self, best: _Attempt, attribution: Attribution) -> bool:
        """A case that quotes another has the words itself. In a string of citations, any one may have them."""
        sources = attribution.cited[:1] if _SECOND_HAND.search(attribution.remarks) else attribution.cited
        return best.alignment.words > 1 and all(self._is_whole(mention, attribution) for mention in sources)

    def _stored(self, mention: Mention) -> Sequence[ProvisionRow | OpinionRow]:
        if mention.kind == "case":
            return self._cases.opinions(mention)
        row = self._provisions.row(mention.key) if mention.kind in ("statute", "convention") else None
        return [row] if row and row.status == IN_FORCE else []

    def _is_whole(self, mention: Mention, attribution: Attribution) -> bool:
        """Whether the library holds the very text that is cited, and not only another opinion in the same case."""
        kinds = {stored.kind if isinstance(stored, OpinionRow) else "unsplit" for stored in self._stored(mention)}
        wanted = {"unsplit"} if attribution.names_a_judge else {"unsplit", "majority"}
        return bool(kinds & wanted) and mention.form != "name"

    def _best(self, words: str, mentions: list[Mention], remarks: str) -> _Attempt | None:
        best = None
        for attempt in self._attempts(words, mentions, remarks):
            if best is None or attempt.alignment.wrong < best.alignment.wrong:
                best = attempt
            if not best.alignment.wrong:
                break
        return best

    def _attempts(self, words: str, mentions: list[Mention], remarks: str) -> Iterator[_Attempt]:
        wants_majority = not _SEPARATE_OPINION.search(remarks)
        firsts: dict[str, Mention] = {}
        for mention in mentions:
            firsts.setdefault(mention.key, mention)
        for mention in firsts.values():
            for stored in sorted(
                self._stored(mention), key=lambda s: (getattr(s, "kind", "") == "majority") != wants_majority
            ):
                if alignment := align(words, self._source(stored.text), remarks):
                    yield _Attempt(mention, stored, alignment)

    def _matched(self, words: str, best: _Attempt, attribution: Attribution) -> Comparison:
        """The words are in the authority; they must also be in the part of it that is cited for them."""
        if isinstance(best.stored, OpinionRow):
            return self._shown(best, self._in_opinion(best, best.stored, attribution))
        return self._in_provision(words, best, best.stored, attribution)

    def _in_opinion(self, best: _Attempt, opinion: OpinionRow, attribution: Attribution) -> Verdict:
        separate = kind_at(opinion, best.alignment.span[1]) in ("dissent", "concurrence")
        plain = attribution.firm and not attribution.names_a_judge and best.alignment.words >= _FEWEST_TELLING_WORDS
        if separate and plain and self._is_whole(best.mention, attribution):
            detail = f"The words are only in {self._name(best)}, and the citation does not say so."
            return Verdict("in a separate opinion", detail)
        if opinion.kind == "majority" and re.search("dissenting|concurring", attribution.remarks):
            return Verdict("source unclear", "It is cited to a separate opinion, but is the court's.")
        return Verdict("matches")

    def _in_provision(self, words: str, best: _Attempt, row: ProvisionRow, attribution: Attribution) -> Comparison:
        # A list or a range of subsections may take in any that lies between.
        subsections = {mention.subsection for mention in attribution.cited if mention.key == best.mention.key}
        if best.mention.kind != "statute" or len(subsections) > 1:
            return self._shown(best, Verdict("matches"))
        path = path_of(best.mention.subsection)
        parts = self._provisions.locate(row, path)[1]
        leading = [part for part in self._provisions.tree(row.id) if part.leads_to(path)]
        start, end = best.alignment.span
        if not parts or any(part.overlaps(start, end) for part in parts + leading):
            return self._shown(best, Verdict("matches"))
        # The same words may stand twice in a section.
        for part in (parts[0], *leading):
            span = (part.start, max(part.end, parts[-1].end))
            alignment = align(words, self._source(row.text), attribution.remarks, span)
            if alignment and not alignment.wrong:
                return self._shown(_Attempt(best.mention, row, alignment), Verdict("matches"))
        if not attribution.firm or best.alignment.words < _FEWEST_TELLING_WORDS:
            return self._shown(best, Verdict("matches"))
        detail = f"The words are in {self._described(best)}, not in {best.mention.subsection}."
        return self._shown(best, Verdict("in another subsection", detail))

    def _differing(self, attempt: _Attempt) -> Comparison:
        return self._shown(attempt, Verdict("differs", f"Compared with {self._described(attempt)}."))

    def _unchecked(self, mention: Mention) -> Comparison:
        if mention.kind not in ("case", "statute", "convention"):
            what = "the record, or a source that could not be told" if mention.kind == "record" else mention.key
            return Comparison(Verdict("not checked", f"It quotes {what}."))
        lacking = "all the text of" if self._stored(mention) else "the text of"
        verdict = Verdict("not in the library", f"The library does not hold {lacking} {_cited_as(mention)}.")
        return Comparison(verdict, _cited_as(mention))

    def _shown(self, attempt: _Attempt, verdict: Verdict) -> Comparison:
        return Comparison(verdict, self._name(attempt), attempt.stored.text, attempt.alignment)

    def _described(self, attempt: _Attempt) -> str:
        stored = attempt.stored
        if isinstance(stored, OpinionRow):
            return f"the library's text of {case_name(stored)}"
        name = self._name(attempt) if _is_near(attempt.alignment, 0.5) else provision_name(stored.id)
        return f"{name} ({stored.edition or f'as of {stored.as_of}' if stored.as_of else 'undated'})"

    def _name(self, attempt: _Attempt) -> str:
        stored, (start, end) = attempt.stored, attempt.alignment.span
        if isinstance(stored, OpinionRow):
            labels = "".join(f" [{label}]" for label in case_labels(kind_at(stored, end), stored.unpublished))
            return case_name(stored, pin_pages(stored.text, stored.citation, start, end)) + labels
        touched = [part.path for part in self._provisions.tree(stored.id) if part.overlaps(start, end)]
        return provision_name(stored.id, label_of(_shared_prefix(touched)) if attempt.mention.kind == "statute" else "")


def _shared_prefix(paths: list[tuple[str, ...]]) -> Iterator[str]:
    for labels in zip(*paths, strict=False):
        if len(set(labels)) > 1:
            return
        yield labels[0]


def _is_exact(attempt: _Attempt) -> bool:
    """One or two words turn up anywhere."""
    return not attempt.alignment.wrong and attempt.alignment.words >= _FEWEST_WORDS


def _is_near(alignment: Alignment, share: float) -> bool:
    return alignment.wrong <= share * alignment.words and alignment.words - alignment.wrong >= 2


def _cited_as(mention: Mention) -> str:
    return cited_as(mention) if mention.kind == "case" else provision_name(mention.key)
