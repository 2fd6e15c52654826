"""Check each quotation of a document, and settle which of two that overlap is the real one."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from pincite.checking.alignment import Alignment, Context
from pincite.checking.blocks import block_quotations
from pincite.checking.brief import Brief
from pincite.checking.comparing import Comparison, QuotationChecker
from pincite.checking.findings import CheckedQuotation, Difference, Verdict
from pincite.checking.front_matter import FrontMatter
from pincite.checking.marks import marked_quotations
from pincite.checking.mentions import Mention
from pincite.checking.quotations import Quotation, word_count
from pincite.checking.slips import loses_ligatures
from pincite.checking.sourcing import Attribution, Attributor
from pincite.common.progress import Progress

_UNOPENED = "Its opening quotation mark is missing, so its start cannot be told."
_UNCLOSED = "Its closing quotation mark is missing, so its end cannot be told."
_MAY_BE_PROSE = "It is set off like a quotation, but may be the writer's own paragraph."
_LEAD_IN_CHARACTERS = 200
_FEWEST_WORDS_TO_RESUME = 3


def check_quotations(
    brief: Brief, mentions: list[Mention], checker: QuotationChecker, progress: Progress
) -> Iterator[tuple[int, CheckedQuotation]]:
    """Each quotation with its verdict, after the number of its paragraph, counted from 0."""
    marked = marked_quotations(brief, mentions)
    marked_starts = [quotation.start for quotation in marked]
    front_matter = FrontMatter(brief)
    found = [*block_quotations(brief, mentions, marked), *marked]
    found.sort(key=lambda quotation: (quotation.start, -quotation.end))

    attributor = Attributor(brief, mentions)
    lost_ligatures = cache(lambda: loses_ligatures(brief.text))
    compared_to = 0
    for done, quotation in enumerate(found, start=1):
        progress("Comparing quotations", done, len(found))
        if quotation.end <= compared_to:  # it was compared as part of its block
            continue
        attribution = attributor.of(quotation)
        if front_matter.holds(quotation.start) and not _plainly_quotes_law(brief, quotation, attribution):
            continue
        lead_in = brief.text[max(quotation.start - _LEAD_IN_CHARACTERS, 0) : quotation.start]
        context = Context(attribution.remarks, lead_in, lost_ligatures)
        words = brief.text[quotation.start : quotation.end]
        if quotation.form == "unopened":
            comparison = Comparison(Verdict("not checked", _UNOPENED))
        else:
            comparison = checker.compare(words, attribution, context)

        inner = marked[bisect_left(marked_starts, quotation.start + 1) : bisect_left(marked_starts, quotation.end)]
        if quotation.form == "unclosed" and not _matches_to_the_end(words, comparison):
            comparison = Comparison(Verdict("not checked", _UNCLOSED))
        elif comparison.alignment and _bears_out(brief, quotation, inner, comparison.alignment):
            compared_to = quotation.end
        elif quotation.form == "possible":
            continue
        elif quotation.form == "doubtful" and comparison.alignment:
            comparison = Comparison(Verdict("source unclear", _MAY_BE_PROSE))
        yield brief.paragraph_at(quotation.start), _checked(brief, quotation, comparison)


def _plainly_quotes_law(brief: Brief, quotation: Quotation, attribution: Attribution) -> bool:
    """Such a quotation counts wherever it stands, so that text wrongly taken for a table or a caption hides nothing."""
    paragraph_start, _ = brief.paragraphs[brief.paragraph_at(quotation.start)]
    is_block = quotation.start == paragraph_start
    return not is_block and attribution.firm and attribution.cited[0].can_be_checked


def _matches_to_the_end(words: str, comparison: Comparison) -> bool:
    """With no closing mark, words that differ at the end may be the writer's own."""
    if comparison.alignment is None:
        return False
    for (start, end), _ in comparison.alignment.differences:
        # After several wrong words, one or two may match by chance.
        needed = 1 if word_count(words[start:end]) == 1 else _FEWEST_WORDS_TO_RESUME
        if word_count(words[end:]) < needed:
            return False
    return True


def _bears_out(brief: Brief, block: Quotation, inner: list[Quotation], alignment: Alignment) -> bool:
    """Whether the source has a block's own words, and not only those of the quotations inside it."""
    if not inner:
        return True
    text = list(brief.text[block.start : block.end])
    for quotation in inner:
        _blank(text, quotation.start - block.start, quotation.end - block.start)
    outside = word_count("".join(text))
    for (start, end), _ in alignment.differences:
        _blank(text, start, end)
    matching = word_count("".join(text))
    return 2 * matching > outside


def _blank(characters: list[str], start: int, end: int) -> None:
    characters[start:end] = " " * len(characters[start:end])


def _checked(brief: Brief, quotation: Quotation, comparison: Comparison) -> CheckedQuotation:
    """The result, with offsets into the document as it was given."""
    start, end = brief.traced.original(quotation.start, quotation.end)
    text = brief.document.text[start:end]
    alignment = comparison.alignment
    if alignment is None:
        return CheckedQuotation(text, start, end, comparison.verdict, comparison.source)

    first, last = alignment.span
    # A word's span leaves out the bracket that opens it.
    if comparison.text[first - 1 : first] in ("(", "["):
        first -= 1
    differences = []
    for (our_start, our_end), source_span in alignment.differences:
        ours = _original_span(brief, quotation.start + our_start, quotation.start + our_end)
        theirs = [min(max(offset, first), last) - first for offset in source_span]
        differences.append(Difference(*ours, *theirs))
    source_text = comparison.text[first:last]
    return CheckedQuotation(text, start, end, comparison.verdict, comparison.source, source_text, tuple(differences))


def _original_span(brief: Brief, start: int, end: int) -> tuple[int, int]:
    """An empty span, where words were left out, stands after the character before it."""
    if start < end:
        return brief.traced.original(start, end)
    _, place = brief.traced.original(end - 1, end)
    return place, place
