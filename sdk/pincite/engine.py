"""The SDK's entry point."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import version
from os import PathLike
from typing import Literal

import numpy as np

from pincite.checking.findings import Omission, Report
from pincite.citations.citation import section_link
from pincite.documents import Document, read_document
from pincite.draft import MAX_CHARACTERS, Draft
from pincite.errors import InputError
from pincite.library import Library
from pincite.library.store import HOW_TO_GET_TEXT
from pincite.pack.encoder import Device
from pincite.pack.loading import Pack, load_pack
from pincite.places import ASSETS
from pincite.progress import Progress, silent
from pincite.ranking.evidence import Query, gather_evidence
from pincite.ranking.parts import driving_words, score_parts
from pincite.ranking.precedents import PrecedentFinder
from pincite.ranking.scorer import ABSTAIN_BELOW, Scored
from pincite.ranking.subsections import best_subsection
from pincite.results import LATER_HISTORY, Analysis, Provision, Suggestion, Word
from pincite.text.cleaning import Traced

MAX_TOP = 50

_WORTH_MENTIONING = 0.3
_NO_TEXT = f"To quote the law's text, run: {HOW_TO_GET_TEXT}"


@dataclass(frozen=True, repr=False)
class _Match:
    """A candidate section, and the passage of the draft that suits it best."""

    passage: Traced
    query: Query
    scored: Scored
    row: int

    @property
    def provision(self) -> str:
        return self.scored.evidence.provisions[self.row]

    @property
    def confidence(self) -> float:
        return float(self.scored.confidences[self.row])


class Pincite:
    def __init__(self, pack: Pack, library: Library | None) -> None:
        self.pack = pack
        self.library = library if library and not library.is_blank else None
        # Only the law's own text, and only in memory: on disk, what was looked up would be a history of the drafts.
        self._encode_law = lru_cache(maxsize=4096)(pack.encoder.encode)

    @classmethod
    def load(
        cls,
        pack: str | PathLike[str] = "us",
        *,
        library: str | PathLike[str] | Library | Literal[False] | None = None,
        device: Device = "cpu",
        progress: Progress = silent,
    ) -> "Pincite":
        """Open a starter pack by name, or a pack's folder. `library` defaults to the user's own; False uses none."""
        if library is None:
            library = Library.default()
        elif not isinstance(library, Library | bool):
            library = Library(library)
        return cls(load_pack(pack, device, progress), library or None)

    def analyze(
        self, text: str, top: int = 5, *, hide_procedural: bool = False, progress: Progress = silent
    ) -> Analysis:
        draft = Draft.read(text)
        matches = self._rank(draft, top, hide_procedural, progress)
        suggestions = tuple(self._suggestion(draft, match, in_full=True) for match in matches)
        return Analysis(abstains(suggestions), suggestions, tuple(draft.citations), self._notes(suggestions))

    def suggest(self, texts: Iterable[str], top: int = 5, *, hide_procedural: bool = False) -> list[list[Suggestion]]:
        """The same ranking as `analyze`, for each text, without passages, subsections or words."""
        if isinstance(texts, str):
            raise InputError("suggest() takes a list of texts. For one text, use analyze() or suggest([text]).")
        return [
            [self._suggestion(draft, match, in_full=False) for match in self._rank(draft, top, hide_procedural, silent)]
            for draft in map(Draft.read, texts)
        ]

    def check(self, path: str | PathLike[str] | Document, *, progress: Progress = silent) -> Report:
        """Check a PDF, DOCX, Markdown or text file: its citations, its quotations, and what it may have missed."""
        from pincite.checking.checker import check_document  # eyecite takes a second to import
        from pincite.checking.provisions import KnownCode

        document = path if isinstance(path, Document) else read_document(path)
        known = KnownCode(self.pack.contents.index.code, self.pack.manifest.code_as_of)
        versions = {"pincite": version("pincite"), "pack": self.pack.version}
        return check_document(document, self.library, known, self._missed, versions, progress)

    def _missed(self, paragraph: str, cited: Container[str]) -> list[Omission]:
        matches = self._rank(Draft.read(paragraph[:MAX_CHARACTERS]), 3, False, silent, cited)
        return [
            Omission(match.provision, self._provision(match.provision).heading, round(match.confidence, 4))
            for match in matches
            if match.confidence >= _WORTH_MENTIONING and match.provision not in cited
        ]

    def _rank(
        self, draft: Draft, top: int, hide_procedural: bool, progress: Progress, cited: Container[str] = ()
    ) -> list[_Match]:
        if not isinstance(top, int) or not 1 <= top <= MAX_TOP:
            raise InputError(f"The number of suggestions must be from 1 to {MAX_TOP}.")
        contents = self.pack.contents
        hidden = _procedural() if hide_procedural else frozenset()
        best: list[_Match] = []
        for done, passage in enumerate(draft.passages, start=1):
            query = Query.of(passage.text, self.pack.encoder.encode(passage.text), contents.index)
            scored = self._score(query, cited)
            matches = [_Match(passage, query, scored, int(row)) for row in np.argsort(-scored.scores, kind="stable")]
            by_provision: dict[str, _Match] = {}
            for match in sorted(best + matches, key=lambda match: -match.confidence):
                if match.provision not in hidden:
                    by_provision.setdefault(match.provision, match)
            best = list(by_provision.values())[:top]
            progress("Analyzing", done, len(draft.passages))
        return best

    def _score(self, query: Query, cited: Container[str]) -> Scored:
        contents, library = self.pack.contents, self.library
        if library is None or cited:
            scored = contents.scorer.score(gather_evidence(query, contents.index, library, encode=None))
            # Searching is the slow part of a check, and a paragraph about what the document cites does not need it.
            leaders = [scored.evidence.provisions[row] for row in np.argsort(-scored.scores)[:1]]
            if library is None or any(leader in cited for leader in leaders):
                return scored
        return contents.library_scorer.score(gather_evidence(query, contents.index, library, self._encode_law))

    def _suggestion(self, draft: Draft, match: _Match, *, in_full: bool) -> Suggestion:
        index, library = self.pack.contents.index, self.library if in_full else None
        provision = self._provision(match.provision)
        subsection = ""
        excerpts: tuple[str, ...] = ()
        if library and provision.text:
            tree, cited = library.subdivisions(provision.id), library.subsection_counts(provision.id)
            subsection, excerpts = best_subsection(provision.text, tree, match.query.text, cited)
        words = []
        for span, score in driving_words(match.scored, match.row, match.query, index) if in_full else ():
            start, end = match.passage.original(*span)
            words.append(Word(draft.text[start:end], start, end, score))
        found = match.scored.evidence.passages if library else []
        start, end = match.passage.original(0, len(match.passage.text))
        return Suggestion(
            provision=provision,
            confidence=round(match.confidence, 4),
            already_cited=any(citation.provision == provision.id for citation in draft.citations),
            procedural=provision.id in _procedural(),
            subsection=subsection,
            excerpts=excerpts,
            precedents=PrecedentFinder(index, library, self._encode_law).find(provision.id, match.query, found),
            words=tuple(words),
            score=float(match.scored.scores[match.row]),
            parts=score_parts(match.scored, match.row),
            start=start,
            end=end,
        )

    def _provision(self, provision: str) -> Provision:
        if stored := self.library and self.library.provision(provision):
            url = stored.url or section_link(provision)
            return Provision(provision, stored.heading, stored.text, stored.as_of, url, stored.edition)
        index = self.pack.contents.index
        heading = index.headings[index.numbers[provision]]
        return Provision(provision, heading, None, self.pack.manifest.code_as_of, section_link(provision))

    def _notes(self, suggestions: tuple[Suggestion, ...]) -> tuple[str, ...]:
        precedents = [precedent for suggestion in suggestions for precedent in suggestion.precedents]
        texts = [s.provision.text for s in suggestions] + [precedent.passage for precedent in precedents]
        return tuple(note for note, due in ((LATER_HISTORY, precedents), (_NO_TEXT, None in texts)) if due)


def abstains(suggestions: Iterable[Suggestion]) -> bool:
    return all(suggestion.confidence < ABSTAIN_BELOW for suggestion in suggestions)


@cache
def _procedural() -> frozenset[str]:
    lines = (ASSETS / "law/procedural.txt").read_text("utf-8").splitlines()
    return frozenset(line for line in lines if line and not line.startswith("#"))
