"""Put a document's citations, quotations and omissions together as a report."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import get_args

from pincite.checking.attribution import Attributor
from pincite.checking.brief import Brief
from pincite.checking.cases import CaseChecker, cited_as
from pincite.checking.comparing import Comparison, QuotationChecker
from pincite.checking.findings import (
    Authority,
    AuthorityKind,
    CheckedCitation,
    CheckedParagraph,
    CheckedQuotation,
    Difference,
    Omission,
    Report,
    Totals,
    Verdict,
)
from pincite.checking.mentions import Mention, find_mentions
from pincite.checking.provisions import KnownCode, ProvisionChecker
from pincite.checking.quotations import Quotation, find_quotations
from pincite.citations.bluebook import BLANK, provision_name
from pincite.documents import Document
from pincite.library.store import HOW_TO_GET_TEXT, Library, Status
from pincite.progress import Progress
from pincite.results import LATER_HISTORY

_LIMITS = (
    "“Found” means that the authority exists, not that it supports the point. "
    "Quotations are compared by their words, not their punctuation or capitals."
)
_NOT_CHECKED = {
    "regulation": "Pincite does not check regulations.",
    "court rule": "Pincite does not check court rules.",
    "constitution": "Pincite does not check constitutions.",
    "state law": "Pincite does not check state law.",
    "other": "Pincite does not check this kind of source, or could not tell which law it is.",
}
_SEVERITY = {"fault": 0, "not checked": 1, "ok": 2}
_FEWEST_WORDS_TO_RANK = 12


def check_document(
    document: Document,
    library: Library | None,
    known: KnownCode,
    missed: Callable[[str, set[str]], list[Omission]],
    versions: dict[str, str],
    progress: Progress,
) -> Report:
    """`missed` gives the provisions that suit a paragraph, other than those that are cited."""
    brief = Brief.of(document)
    holdings = library.status() if library else Status()
    provisions, cases = ProvisionChecker(library, holdings, known), CaseChecker(library)
    mentions = find_mentions(brief)
    cited = [(m, _citation(brief, m, provisions, cases)) for m in mentions if m.form != "id" and m.kind != "record"]
    citations, quotations = defaultdict(list), defaultdict(list)
    for mention, citation in cited:
        citations[brief.paragraph_at(mention.start)].append(citation)
    for number, quotation in _quotations(brief, mentions, QuotationChecker(provisions, cases), progress):
        quotations[number].append(quotation)

    named = {mention.key for mention in mentions}
    paragraphs = []
    for number, (paragraph, span) in enumerate(zip(document.paragraphs, brief.paragraphs, strict=True)):
        words = brief.text[slice(*span)]
        omissions = tuple(missed(words, named) if _is_prose(words) else ())
        place = (paragraph.number, paragraph.page, paragraph.place, paragraph.start, paragraph.end)
        paragraphs.append(CheckedParagraph(*place, tuple(citations[number]), tuple(quotations[number]), omissions))
        progress("Looking for missed provisions", number + 1, len(brief.paragraphs))

    citation_totals = Totals.of(citation.verdict for _, citation in cited)
    quotation_totals = Totals.of(quotation.verdict for found in quotations.values() for quotation in found)
    no_text = f"There is no library, so nothing could be checked. Get the law's text with: {HOW_TO_GET_TEXT}"
    return Report(
        document=document.name,
        faults=citation_totals.faults + quotation_totals.faults + bool(document.unread),
        citation_totals=citation_totals,
        quotation_totals=quotation_totals,
        unread=document.unread,
        notes=(*([] if library else [no_text]), LATER_HISTORY, _LIMITS),
        versions=versions | {"library": _library_version(holdings) if library else "none"},
        authorities=_authorities(brief, cited),
        paragraphs=tuple(paragraphs),
        text=document.text,
        has_library=library is not None,
    )


def _is_prose(words: str) -> bool:
    """Captions, headings and tables of authorities are mostly capitals and numbers."""
    return sum(word.islower() for word in words.split()) >= max(_FEWEST_WORDS_TO_RANK, len(words.split()) / 2)


def _citation(brief: Brief, mention: Mention, provisions: ProvisionChecker, cases: CaseChecker) -> CheckedCitation:
    assert mention.kind != "record"
    if mention.kind == "case":
        authority, verdict = cited_as(mention), cases.verdict(mention)
    elif mention.kind in ("statute", "convention"):
        authority = provision_name(mention.key, mention.subsection)
        verdict = provisions.check(mention)
    else:
        authority, verdict = mention.key, Verdict("not checked", _NOT_CHECKED[mention.kind])
    start, end = brief.traced.original(mention.start, mention.end)
    return CheckedCitation(brief.document.text[start:end], start, end, mention.kind, authority, verdict)


def _quotations(
    brief: Brief, mentions: list[Mention], checker: QuotationChecker, progress: Progress
) -> Iterator[tuple[int, CheckedQuotation]]:
    attributor, found = Attributor(brief, mentions), find_quotations(brief, mentions)
    covered = 0
    for done, quotation in enumerate(found, start=1):
        if quotation.start >= covered:
            comparison = checker.compare(brief.text[quotation.start : quotation.end], attributor.of(quotation))
            # An unmarked paragraph is a quotation only if its source bears that out.
            if quotation.marked or comparison.alignment:
                covered = quotation.end
                yield brief.paragraph_at(quotation.start), _quotation(brief, quotation, comparison)
        progress("Comparing quotations", done, len(found))


def _quotation(brief: Brief, quotation: Quotation, comparison: Comparison) -> CheckedQuotation:
    start, end = brief.traced.original(quotation.start, quotation.end)
    text, alignment = brief.document.text[start:end], comparison.alignment
    if alignment is None:
        return CheckedQuotation(text, start, end, comparison.verdict, comparison.source)
    first, last = alignment.span
    # A word's span leaves out the bracket that opens it.
    first -= comparison.text[first - 1 : first] in ("(", "[")
    differences = []
    for (begins, ends), source_span in alignment.differences:
        ours = brief.traced.original(quotation.start + min(begins, ends - 1), quotation.start + ends)
        theirs = (min(max(offset, first), last) - first for offset in source_span)
        differences.append(Difference(ours[begins == ends], ours[1], *theirs))
    source_text = comparison.text[first:last]
    return CheckedQuotation(text, start, end, comparison.verdict, comparison.source, source_text, tuple(differences))


def _authorities(brief: Brief, cited: list[tuple[Mention, CheckedCitation]]) -> tuple[Authority, ...]:
    groups: dict[tuple[str, str], list[tuple[Mention, CheckedCitation]]] = defaultdict(list)
    for mention, citation in cited:
        groups[mention.key, mention.subsection].append((mention, citation))
    authorities = []
    for group in groups.values():
        fullest = min((citation for _, citation in group), key=lambda citation: citation.authority.count(BLANK))
        verdict = min((citation.verdict for _, citation in group), key=lambda verdict: _SEVERITY[verdict.outcome])
        paragraphs = [brief.document.paragraphs[brief.paragraph_at(mention.start)] for mention, _ in group]
        pages = sorted(paragraph.page for paragraph in paragraphs if paragraph.page)
        places = [f"p. {page}" for page in pages] or [paragraph.place for paragraph in paragraphs]
        authorities.append(Authority(fullest.kind, fullest.authority, verdict, tuple(dict.fromkeys(places))))
    kinds = get_args(AuthorityKind)
    return tuple(sorted(authorities, key=lambda row: (kinds.index(row.kind), _in_number_order(row.citation))))


def _in_number_order(citation: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(8), citation.casefold())


def _library_version(holdings: Status) -> str:
    code = f"U.S. Code as of {holdings.code_as_of or 'an unknown date'}, {len(holdings.titles)} of its titles"
    return f"format {holdings.format}; {code if holdings.titles else 'no U.S. Code'}; {holdings.decisions:,} decisions"
