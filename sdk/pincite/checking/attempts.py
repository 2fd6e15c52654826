"""Look for a quotation's words in the stored texts of some authorities, and name the place where they are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from pincite.checking.alignment import Alignment, Context, align
from pincite.checking.cases import CaseChecker
from pincite.checking.mentions import Mention
from pincite.checking.provisions import ProvisionChecker
from pincite.checking.tokens import Source
from pincite.law.bluebook import provision_name
from pincite.law.cases.bluebook import pin_pages
from pincite.law.cases.opinion_parts import part_at
from pincite.law.cases.records import OpinionRow, case_labels
from pincite.law.records import IN_FORCE, ProvisionRow
from pincite.law.subdivisions import label_of
from pincite.library.lookup import case_name, part_name
from pincite.text.cleaning import Span

Stored = ProvisionRow | OpinionRow

# The share of wrong words up to which a passage can still be recognised.
RECOGNISABLE = 0.5

# One or two words turn up anywhere.
_FEWEST_WORDS_TO_FIND = 3
_FEWEST_RIGHT_WORDS = 2
_SOURCES_KEPT = 64
_MOST_SEARCHES = 30
# A scanned opinion may have a page's footnotes in the middle of a sentence, or may have lost the rest of it.
_BREAK = re.compile(r"[a-z,-]\n\n|\n\n[a-z]")
_BREAK_REACH = 15
_MOST_WRONG_AT_A_BREAK = 0.6
_SEPARATE_OPINION = re.compile(r"dissent|concurr|opinion of|plurality")


@dataclass(frozen=True)
class Attempt:
    """A quotation set against one stored text."""

    mention: Mention
    stored: Stored
    alignment: Alignment

    @property
    def is_exact(self) -> bool:
        """Whether all its words are there, and are too many to be there by chance."""
        return not self.alignment.wrong and self.alignment.words >= _FEWEST_WORDS_TO_FIND

    def is_within(self, share: float) -> bool:
        """Whether at most this share of its words is wrong."""
        right = self.alignment.words - self.alignment.wrong
        return self.alignment.wrong <= share * self.alignment.words and right >= _FEWEST_RIGHT_WORDS

    @property
    def meets_a_break(self) -> bool:
        """Whether the words match up to a place where a stored opinion breaks off, and differ only past it."""
        alignment = self.alignment
        if not isinstance(self.stored, OpinionRow) or not alignment.differences or alignment.reverses_sense:
            return False
        if not self.is_within(_MOST_WRONG_AT_A_BREAK):
            return False
        # The part that matches may lie before the break, or after it.
        _, (first, _) = alignment.differences[0]
        _, (_, last) = alignment.differences[-1]
        start, end = alignment.span
        start_matches = first - start > _BREAK_REACH
        end_matches = end - last > _BREAK_REACH
        if start_matches == end_matches:
            return False
        return self._breaks_near(first if start_matches else last)

    def _breaks_near(self, position: int) -> bool:
        return _BREAK.search(self.stored.text, max(position - _BREAK_REACH, 0), position + _BREAK_REACH) is not None


class Finder:
    """Finds words in the library's texts, for one document."""

    def __init__(self, provisions: ProvisionChecker, cases: CaseChecker) -> None:
        self._provisions = provisions
        self._cases = cases
        self._source = lru_cache(maxsize=_SOURCES_KEPT)(Source)

    def stored(self, mention: Mention) -> Sequence[Stored]:
        """The texts that the library holds for a citation."""
        if mention.kind == "case":
            return self._cases.opinions(mention)
        if mention.body is None:
            return []
        provisions = mention.body.sections_of(mention.whole) if mention.whole else [mention.key]
        rows = [self._provisions.row(provision) for provision in provisions]
        return [row for row in rows if row and row.status == IN_FORCE and row.text]

    def best(self, words: str, mentions: list[Mention], context: Context) -> Attempt | None:
        """The attempt with the fewest wrong words; of equals, the first. None if no text is stored."""
        best = None
        for mention, stored in self._texts(mentions, context):
            attempt = self.attempt(words, mention, stored, context)
            if attempt and (best is None or attempt.alignment.wrong < best.alignment.wrong):
                best = attempt
            if best and not best.alignment.wrong:
                break
        return best

    def attempt(
        self, words: str, mention: Mention, stored: Stored, context: Context, within: Span | None = None
    ) -> Attempt | None:
        """Set the words against one text, or a part of it. None if either has no words."""
        source = self._source(stored.text, scanned=isinstance(stored, OpinionRow))
        alignment = align(words, source, context, within)
        return Attempt(mention, stored, alignment) if alignment else None

    def occurrences(self, words: str, mention: Mention, context: Context) -> Iterator[Attempt]:
        """Each place where an authority's texts have the very words."""
        for stored in self.stored(mention):
            unsearched = [(0, len(stored.text))]
            for _ in range(_MOST_SEARCHES):
                if not unsearched:
                    break
                start, end = unsearched.pop()
                attempt = self.attempt(words, mention, stored, context, (start, end))
                if attempt and not attempt.alignment.wrong:
                    yield attempt
                    first, last = attempt.alignment.span
                    unsearched += [(start, first), (last, end)]

    def citation(self, attempt: Attempt) -> str:
        """Where the words are, in Bluebook form, with their pin pages or subsection."""
        stored = attempt.stored
        start, end = attempt.alignment.span
        if isinstance(stored, OpinionRow):
            writing = part_at(stored, end)
            labels = "".join(f" [{label}]" for label in case_labels(writing.kind, stored.unpublished))
            return part_name(stored, writing, pin_pages(stored.text, stored.citation, start, end)) + labels
        touched = [part.path for part in self._provisions.tree(stored.id) if part.overlaps(start, end)]
        return provision_name(stored.id, label_of(_shared_prefix(touched)))

    def edition(self, attempt: Attempt) -> str:
        """Which text the words were compared with, for the middle of a sentence."""
        stored = attempt.stored
        if isinstance(stored, OpinionRow):
            return f"the library's text of {case_name(stored)}"
        name = self.citation(attempt) if attempt.is_within(RECOGNISABLE) else provision_name(stored.id)
        dated = f"as of {stored.as_of}" if stored.as_of else "undated"
        return f"{name} ({stored.edition or dated})"

    def _texts(self, mentions: list[Mention], context: Context) -> Iterator[tuple[Mention, Stored]]:
        """Each authority's texts once, with the kind of opinion that is cited first."""
        wants_majority = not _SEPARATE_OPINION.search(context.remarks)
        seen = set()
        for mention in mentions:
            if (mention.whole or mention.key) not in seen:
                seen.add(mention.whole or mention.key)
                for stored in sorted(self.stored(mention), key=lambda text: _is_majority(text) != wants_majority):
                    yield mention, stored


def _is_majority(stored: Stored) -> bool:
    return isinstance(stored, OpinionRow) and stored.kind == "majority"


def _shared_prefix(paths: list[tuple[str, ...]]) -> Iterator[str]:
    for labels in zip(*paths, strict=False):
        if len(set(labels)) > 1:
            return
        yield labels[0]
