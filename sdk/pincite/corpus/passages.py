"""Cut an opinion into passages: a citing sentence with two sentences on each side."""

import hashlib
import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from pincite.citations import Citation, take_citations
from pincite.citations.citation import section_number
from pincite.corpus.records import Kind, OpinionRow
from pincite.text.cleaning import Span, clean
from pincite.text.segments import sentences

CONTEXT_SENTENCES = 2
NEGATIVE_SENTENCES = 15
# Tables and unpunctuated scans make "sentences" of many pages.
_MAX_REACH = 1200

# These titles were enacted anew with other numbers: before that year, the same number meant another law.
_RENUMBERED_IN = {
    5: 1966, 10: 1956, 11: 1979, 14: 2018, 17: 1978, 18: 1948, 26: 1954, 28: 1948, 31: 1982, 35: 1952,
    36: 1998, 39: 1970, 40: 2002, 41: 2011, 44: 1968, 46: 1983, 49: 1978,
}  # fmt: skip

_SEPARATE_OPINION = re.compile(
    r"(?:\b(?:Judges?|JUDGES?|J\.)|\b(?:JUSTICE|Justice) [A-Z][A-Z'’]+)"
    r"(?:, with whom [^\n]{5,200}?joins?)?[,.]? \(?"
    r"(?P<role>(?i:concurring|dissenting)[\w ,-]{0,80})\)?[.:](?!\))"
    r"|^(?P<heading>DISSENT|CONCURRENCE)(?: BY)?\b",
    re.MULTILINE,
)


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
        """Lets a pack recognise a passage in a library without holding its text."""
        letters = re.sub(r"[\W\d_]+", "", self.text).lower()
        return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=6).digest())


class CutOpinion:
    def __init__(self, opinion: OpinionRow) -> None:
        self._opinion = opinion
        cleaned = clean(opinion.text)
        citations, self._stripped = take_citations(cleaned)
        self._sentences = [cleaned.original(*span) for span in sentences(cleaned.text)]
        self._citations = [c for c in citations if c.form != "name" and not _is_outdated(c, opinion.year)]
        self._parts = _separate_opinions(opinion.text) if opinion.kind == "unsplit" else []

    def passages(self) -> list[Passage]:
        starts = [start for start, _ in self._sentences]
        by_sentence = defaultdict(list)
        for citation in self._citations:
            by_sentence[max(bisect_right(starts, citation.start) - 1, 0)].append(citation)
        passages = []
        for index, citations in by_sentence.items():
            start = max(starts[max(index - CONTEXT_SENTENCES, 0)], citations[0].start - _MAX_REACH)
            end = self._sentences[min(index + CONTEXT_SENTENCES, len(starts) - 1)][1]
            end = min(end, citations[-1].end + _MAX_REACH)
            focus = (max(starts[max(index - 1, 0)], start), min(self._sentences[index][1], end))
            first, last, focus_first, focus_last = self._positions(start, end, *focus)
            passages.append(
                Passage(
                    start,
                    end,
                    self._stripped.text[first:last],
                    (focus_first - first, focus_last - first),
                    tuple(dict.fromkeys((citation.provision, citation.subsection) for citation in citations)),
                    any(citation.form == "full" for citation in citations),
                    self._kind_before(end),
                )
            )
        return passages

    def random_sentences(self, random: np.random.Generator) -> str | None:
        """The paper's negative example, for an opinion that cites none of the labels."""
        if len(self._sentences) < NEGATIVE_SENTENCES:
            return None
        chosen = sorted(random.choice(len(self._sentences), NEGATIVE_SENTENCES, replace=False))
        return " ".join(self._stripped.text[slice(*self._positions(*self._sentences[i]))] for i in chosen)

    def _positions(self, *offsets: int) -> list[int]:
        return [int(i) for i in np.searchsorted(self._stripped.starts, np.array(offsets, dtype=np.int32))]

    def _kind_before(self, position: int) -> Kind:
        begun = [kind for start, kind in self._parts if start < position]
        return begun[-1] if begun else self._opinion.kind


def _is_outdated(citation: Citation, year: int | None) -> bool:
    number = section_number(citation.provision)
    return bool(number and year and year < _RENUMBERED_IN.get(number[0], 0))


def _separate_opinions(text: str) -> list[tuple[int, Kind]]:
    parts: list[tuple[int, Kind]] = []
    for match in _SEPARATE_OPINION.finditer(text):
        # "(Scalia, J., dissenting)" cites another case, and the caption only announces what follows.
        before = text[max(match.start() - 80, 0) : match.start()]
        if before.rfind("(") > before.rfind(")") or match.start() < len(text) // 20:
            continue
        role = (match["role"] or match["heading"]).lower()
        dissents, concurs = "dissent" in role, "concur" in role
        parts.append((match.start(), "other" if dissents and concurs else "dissent" if dissents else "concurrence"))
    return parts
