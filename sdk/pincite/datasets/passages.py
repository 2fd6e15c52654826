"""Cut an opinion into passages: a citing sentence with two sentences on each side."""

import hashlib
import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from pincite.datasets.records import JudgmentRow
from pincite.law.bodies import authority_id
from pincite.law.cases.opinion_parts import part_at
from pincite.law.cases.records import Kind, OpinionRow
from pincite.law.citation import Citation
from pincite.law.draft import Draft
from pincite.law.finding import take_citations
from pincite.text.cleaning import Span, clean
from pincite.text.segments import paragraphs, sentences_within

CONTEXT_SENTENCES = 2
NEGATIVE_SENTENCES = 15
# Tables and unpunctuated scans make "sentences" of many pages.
_MOST_CHARACTERS_A_SENTENCE = 600
_FINGERPRINT_BYTES = 6


@dataclass(frozen=True)
class Passage:
    """A sentence of an opinion that cites a provision, with the sentences around it."""

    start: int
    end: int
    text: str
    """The opinion's text from start to end, with citations taken out."""
    focus: Span
    """Where the citing sentence and the one before it stand in `text`."""
    cites: tuple[tuple[str, str], ...]
    """The provision and subsection of each citation in the citing sentence."""
    in_full: bool
    """Whether the citing sentence spells a citation out, rather than using a short form."""
    kind: Kind

    @property
    def labels(self) -> tuple[str, ...]:
        """The provisions that the citing sentence cites, each once."""
        return tuple(dict.fromkeys(provision for provision, _ in self.cites))

    @property
    def fingerprint(self) -> int:
        """A hash of its letters."""
        return fingerprint(self.text)


def fingerprint(text: str) -> int:
    """Lets a pack recognise a passage in a library without holding its text."""
    letters = re.sub(r"[\W\d_]+", "", text).lower()
    return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=_FINGERPRINT_BYTES).digest())


class CutOpinion:
    """An opinion whose citations have been read, ready to be cut."""

    def __init__(self, opinion: OpinionRow) -> None:
        self._opinion = opinion
        self._cleaned = clean(opinion.text)
        citations, self._stripped = take_citations(self._cleaned)
        self._citations = [citation for citation in citations if _is_label(citation, opinion.year)]

    def passages(self, context: int = CONTEXT_SENTENCES) -> list[Passage]:
        """Return a passage for each citing sentence, with `context` sentences on each side."""
        sentences = self._sentences(self._citations, context)
        starts = [start for start, _ in sentences]
        by_sentence = defaultdict(list)
        for citation in self._citations:
            by_sentence[_place_of(citation.start, starts)].append(citation)
        return [self._passage(sentences, place, citations, context) for place, citations in by_sentence.items()]

    def random_sentences(self, random: np.random.Generator) -> str:
        """Return the paper's negative example, for an opinion that cites none of the labels. Empty for a short one."""
        sentences = self._sentences(near=None)
        if len(sentences) < NEGATIVE_SENTENCES:
            return ""
        texts = []
        for place in sorted(random.choice(len(sentences), NEGATIVE_SENTENCES, replace=False)):
            first, last = self._stripped.positions(*sentences[place])
            texts.append(self._stripped.text[first:last])
        return " ".join(texts)

    def _passage(self, sentences: list[Span], place: int, citations: list[Citation], context: int) -> Passage:
        """The passage around the sentence at `place`, which holds the citations."""
        reach = _MOST_CHARACTERS_A_SENTENCE * max(context, 1)
        start, _ = sentences[max(place - context, 0)]
        _, end = sentences[min(place + context, len(sentences) - 1)]
        start = max(start, citations[0].start - reach)
        end = min(end, citations[-1].end + reach)

        focus_start, _ = sentences[max(place - 1, 0)]
        _, focus_end = sentences[place]
        first, last, focus_first, focus_last = self._stripped.positions(
            start, end, max(focus_start, start), min(focus_end, end)
        )
        return Passage(
            start=start,
            end=end,
            text=self._stripped.text[first:last],
            focus=(focus_first - first, focus_last - first),
            cites=tuple(dict.fromkeys((citation.provision, citation.subsection) for citation in citations)),
            in_full=any(citation.form == "full" for citation in citations),
            kind=kind_at(self._opinion, end),
        )

    def _sentences(self, near: list[Citation] | None, context: int = 0) -> list[Span]:
        """Splitting is the slow part of an import, so a paragraph out of every citation's reach is left whole."""
        cleaned = self._cleaned
        blocks = paragraphs(cleaned.text)
        wanted: set[int] = set()
        if near is None:
            wanted.update(range(len(blocks)))
        else:
            starts = [start for start, _ in blocks]
            for position in cleaned.positions(*(citation.start for citation in near)):
                place = _place_of(position, starts)
                wanted.update(range(place - context, place + context + 1))

        spans: list[Span] = []
        for place, block in enumerate(blocks):
            spans += sentences_within(cleaned.text, *block) if place in wanted else [block]
        return [cleaned.original(*span) for span in spans]


def fact_passages(judgment: JudgmentRow) -> list[Passage]:
    """Each paragraph of a Strasbourg case's facts, under the articles that were alleged."""
    cites = tuple((article, "") for article in dict.fromkeys(judgment.allegedly_violated_articles))
    return [
        Passage(paragraph.start, paragraph.end, paragraph.words.text, (0, 0), cites, True, "facts")
        for paragraph in Draft.of_paragraphs(judgment.facts).paragraphs
    ]


def names_a_provision(citation: Citation) -> bool:
    """Whether a citation is a name for one provision, as "the Fourth Amendment" is. An act's name is not."""
    authority = authority_id(citation.provision)
    return citation.form == "name" and authority is not None and authority.body.kind == "constitution"


def _is_label(citation: Citation, year: int | None) -> bool:
    """An act's name is only words, and a number from before its title was renumbered meant another law."""
    if citation.form == "name":
        return names_a_provision(citation)
    authority = authority_id(citation.provision)
    return not (authority and year and authority.body.was_renumbered_after(authority, year))


def _place_of(position: int, starts: list[int]) -> int:
    """Which of the spans with these starts holds the position."""
    return max(bisect_right(starts, position) - 1, 0)


def kind_at(opinion: OpinionRow, position: int) -> Kind:
    """The part of the decision in which a span that ends at `position` stands."""
    return part_at(opinion, position).kind
