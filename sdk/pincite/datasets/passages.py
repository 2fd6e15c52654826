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
_REACH_A_SENTENCE = 600


@dataclass(frozen=True)
class Passage:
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
        return tuple(dict.fromkeys(provision for provision, _ in self.cites))

    @property
    def fingerprint(self) -> int:
        return fingerprint(self.text)


def fingerprint(text: str) -> int:
    """Lets a pack recognise a passage in a library without holding its text."""
    letters = re.sub(r"[\W\d_]+", "", text).lower()
    return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=6).digest())


class CutOpinion:
    def __init__(self, opinion: OpinionRow) -> None:
        self._opinion = opinion
        self._cleaned = clean(opinion.text)
        citations, self._stripped = take_citations(self._cleaned)
        self._citations = [c for c in citations if c.form != "name" and not _is_outdated(c, opinion.year)]

    def passages(self, context: int = CONTEXT_SENTENCES) -> list[Passage]:
        sentences, reach = self._sentences(self._citations, context), _REACH_A_SENTENCE * max(context, 1)
        starts = [start for start, _ in sentences]
        by_sentence = defaultdict(list)
        for citation in self._citations:
            by_sentence[max(bisect_right(starts, citation.start) - 1, 0)].append(citation)
        passages = []
        for index, citations in by_sentence.items():
            start = max(starts[max(index - context, 0)], citations[0].start - reach)
            end = sentences[min(index + context, len(starts) - 1)][1]
            end = min(end, citations[-1].end + reach)
            focus = (max(starts[max(index - 1, 0)], start), min(sentences[index][1], end))
            first, last, focus_first, focus_last = self._stripped.positions(start, end, *focus)
            passages.append(
                Passage(
                    start,
                    end,
                    self._stripped.text[first:last],
                    (focus_first - first, focus_last - first),
                    tuple(dict.fromkeys((citation.provision, citation.subsection) for citation in citations)),
                    any(citation.form == "full" for citation in citations),
                    kind_at(self._opinion, end),
                )
            )
        return passages

    def random_sentences(self, random: np.random.Generator) -> str:
        """The paper's negative example, for an opinion that cites none of the labels. Empty for a short one."""
        sentences = self._sentences(near=None)
        if len(sentences) < NEGATIVE_SENTENCES:
            return ""
        chosen = sorted(random.choice(len(sentences), NEGATIVE_SENTENCES, replace=False))
        return " ".join(self._stripped.text[slice(*self._stripped.positions(*sentences[i]))] for i in chosen)

    def _sentences(self, near: list[Citation] | None, context: int = 0) -> list[Span]:
        """Splitting is the slow part of an import, so a paragraph out of every citation's reach is left whole."""
        cleaned = self._cleaned
        blocks = paragraphs(cleaned.text)
        starts = [start for start, _ in blocks]
        wanted = set(range(len(blocks)) if near is None else ())
        for place in cleaned.positions(*(citation.start for citation in near or ())):
            own = max(bisect_right(starts, place) - 1, 0)
            wanted.update(range(own - context, own + context + 1))
        return [
            cleaned.original(*span)
            for number, block in enumerate(blocks)
            for span in (sentences_within(cleaned.text, *block) if number in wanted else [block])
        ]


def fact_passages(judgment: JudgmentRow) -> list[Passage]:
    """Each paragraph of a Strasbourg case's facts, under the articles that were alleged."""
    cites = tuple((article, "") for article in dict.fromkeys(judgment.allegedly_violated_articles))
    return [
        Passage(paragraph.start, paragraph.end, paragraph.words.text, (0, 0), cites, True, "facts")
        for paragraph in Draft.of_paragraphs(judgment.facts).paragraphs
    ]


def _is_outdated(citation: Citation, year: int | None) -> bool:
    authority = authority_id(citation.provision)
    return bool(authority and year and authority.body.was_renumbered_after(authority, year))


def kind_at(opinion: OpinionRow, position: int) -> Kind:
    """The part of the decision in which a span that ends at `position` stands."""
    return part_at(opinion, position).kind
