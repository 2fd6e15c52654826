"""The SDK's entry point."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import lru_cache
from importlib.metadata import version
from os import PathLike, cpu_count
from typing import TYPE_CHECKING, Literal, TypeVar

import numpy as np

from pincite.attribution.results import Explanation, highlighted
from pincite.attribution.sampling import SAMPLES
from pincite.checking.findings import Omission, Report
from pincite.common.memo import Memo
from pincite.common.parallel import MOST_WORKERS, in_order
from pincite.common.progress import Progress, silent
from pincite.datasets.records import provision_id
from pincite.documents import Document, read_document
from pincite.errors import InputError
from pincite.language import LanguageModel
from pincite.law.citation import section_link
from pincite.law.draft import MAX_CHARACTERS, Draft
from pincite.law.jurisdictions import LAW_NAMES, Law, is_procedural, plain_law
from pincite.library import Library
from pincite.library.store import HOW_TO_GET_TEXT
from pincite.packs.loading import Pack, load_pack
from pincite.packs.runtime import Device, Runtime
from pincite.reasoning.findings import Status
from pincite.reasoning.results import Element, Reasoning
from pincite.suggesting.matches import Match, Ranking
from pincite.suggesting.precedents import PrecedentFinder
from pincite.suggesting.provisions.ranker import SectionRanker
from pincite.suggesting.provisions.scorer import ABSTAIN_BELOW
from pincite.suggesting.results import LATER_HISTORY, Analysis, Paragraph, Provision, Suggestion, Word
from pincite.suggesting.subsections import best_subsection
from pincite.suggesting.word_parts import WordParts

if TYPE_CHECKING:
    from pincite.suggesting.rationales.ranker import ArticleRanker

T = TypeVar("T")
R = TypeVar("R")

MAX_TOP = 50

_WORTH_MENTIONING = 0.3
_NO_TEXT = f"To quote the law's text, run: {HOW_TO_GET_TEXT}"


class Pincite:
    """Safe to share between threads."""

    def __init__(self, pack: Pack, library: Library | None) -> None:
        self.pack = pack
        self.library = library if library and not library.is_blank else None
        # Only the law's own text, and only in memory: on disk, what was looked up would be a history of the drafts.
        self._encode_law = lru_cache(maxsize=4096)(pack.encoder.encode)
        self.precedent_finder = PrecedentFinder(pack.contents.index, self.library, self._encode_law)
        self.ranker: SectionRanker | ArticleRanker
        if self.law == "us":
            self.ranker = SectionRanker(pack, self.library, self._encode_law)
        else:
            from pincite.suggesting.rationales import ranker as articles  # it needs SciPy, which is slow to import

            self.ranker = articles.ArticleRanker(pack)

    @classmethod
    def load(
        cls,
        pack: str | PathLike[str] = "us",
        *,
        library: str | PathLike[str] | Library | Literal[False] | None = None,
        device: Device = "auto",
        threads: int | None = None,
        with_reader: bool = True,
        progress: Progress = silent,
    ) -> "Pincite":
        """Open a starter pack by name, or a pack's folder. `library` defaults to the user's own; False uses none.

        The first use downloads the encoder and the reader. Without `with_reader`, the reader waits for `reason`.
        """
        runtime = Runtime.choose(device, threads)
        if library is None:
            library = Library.default()
        elif not isinstance(library, Library | bool):
            library = Library(library)
        return cls(load_pack(pack, runtime, progress, with_reader), library or None)

    @property
    def law(self) -> Law:
        return self.pack.manifest.law

    def analyze(
        self,
        text: str,
        top: int = 5,
        *,
        hide_procedural: bool = False,
        hide: Callable[[str], bool] | None = None,
        progress: Progress = silent,
        memo: Memo | None = None,
    ) -> Analysis:
        """`hide` is given a provision's id.

        An editor passes the same `memo` each time, to spare unchanged paragraphs.
        """
        draft, memo = Draft.read(text), memo or Memo()
        ranking = self._rank(draft, top, _hidden(hide_procedural, hide), progress, memo)
        memo.forget_unused()
        paragraphs = _paragraphs(draft, ranking)
        suggestions = tuple(self._suggestion(draft, match, paragraphs, in_full=True) for match in ranking.matches)
        plain = plain_law(draft.cleaned.text, draft.citations)
        other_law = plain if plain != self.law else None
        abstained = abstains(suggestions) or other_law is not None
        notes = self._notes(suggestions, other_law)
        return Analysis(abstained, suggestions, paragraphs, tuple(draft.citations), self.law, other_law, notes)

    def suggest(self, texts: Iterable[str], top: int = 5, *, hide_procedural: bool = False) -> list[list[Suggestion]]:
        """The same ranking as `analyze`, for each text, without passages, subsections or highlights."""
        if isinstance(texts, str):
            raise InputError("suggest() takes a list of texts. For one text, use analyze() or suggest([text]).")

        def suggestions(text: str) -> list[Suggestion]:
            draft = Draft.read(text)
            ranking = self._rank(draft, top, _hidden(hide_procedural, None), silent, Memo())
            return [self._suggestion(draft, match, (), in_full=False) for match in ranking.matches]

        return list(self.map(suggestions, texts))

    def map(self, job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Stream `job(item)` for each item, in order, with a core for each: `p.map(p.analyze, texts)`."""
        workers = self.pack.runtime.threads or min(cpu_count() or 1, MOST_WORKERS)
        return in_order(job, items, workers, self.pack.encoder.keep_to_one_core)

    def explain(
        self,
        text: str,
        provision: str,
        view: str = "faithful",
        *,
        alignment: float | None = None,
        samples: int = SAMPLES,
        seed: int = 0,
        progress: Progress = silent,
        memo: Memo | None = None,
    ) -> Explanation:
        """Every word's part in a suggestion. `alignment` moves from the faithful view, at 0, to the aligned, at 1."""
        from pincite.attribution.views import Subject, explain, require_view

        require_view(view, alignment, samples)
        draft, memo, provision = Draft.read(text), memo or Memo(), provision_id(provision)
        parts = self.ranker.word_parts(draft, provision, memo)
        if parts is None:
            raise InputError("That provision is not among the candidates for this text, so no word drove it.")
        return explain(Subject(self, draft, provision, parts, memo), view, alignment, samples, seed, progress)

    def reason(
        self,
        facts: str,
        rule: str | None = None,
        claim: str | None = None,
        *,
        provision: str | None = None,
        card: str | None = None,
        findings: Mapping[str, Status] | None = None,
        allegations_true: bool = False,
        model: LanguageModel | None = None,
        approach: str = "irac",
        on_element: Callable[[Element], object] = lambda element: None,
        progress: Progress = silent,
        memo: Memo | None = None,
    ) -> Reasoning:
        """Say whether a claim follows from the facts, element by element.

        Args:
            facts: The client's story.
            rule: The text of a rule of your own. With no rule, provision or card, the top suggestion is used.
            claim: What should follow. By default, that the elements are met.
            provision: A provision in any usual spelling, such as "42 USC 1983".
            card: The title of one rule card, or enough of it to tell which.
            findings: Your own status for any element, by its text. It wins over the reader's.
            allegations_true: Take allegations as true, as on a motion to dismiss.
            model: A language model to ask as well.
            approach: How to ask it.
            on_element: Called with each element as it is read, for each card that is tried.
            progress: Called before each reading. To cancel, raise an exception from it.
            memo: Pass the same one each time, and only what has changed is read again.

        Raises:
            InputError: The question cannot be answered as it is put.
            PackError: The reader cannot be set up or loaded.
        """
        from pincite.language.prompts import Case, require_approach
        from pincite.reasoning.asking import Sources, answer, checked_question, with_opinion
        from pincite.reasoning.reasoner import Reasoner
        from pincite.reasoning.story import Models

        require_approach(approach)
        question = checked_question(facts, rule, claim, provision, allegations_true, card, findings)

        def load_models() -> Models:
            return Models(self.pack.reader(progress), self.pack.encoder.embed, memo or Memo(), progress)

        sources = Sources(self.library, self.provision, lambda text: self.analyze(text, progress=progress))
        reasoning = answer(Reasoner(question, load_models, on_element), sources, rule, provision, card)
        if model is None or not reasoning.rule:
            return reasoning
        from pincite.language.replies import opinion

        progress("Asking the language model", 0, 1)
        law = "\n".join([reasoning.provision.name if reasoning.provision else "", reasoning.rule, *reasoning.excerpts])
        stated = f"{facts}\nTake every allegation as true." if allegations_true else facts
        reply = opinion(model, Case(law, stated, question.claim), approach, self.library)
        return with_opinion(reasoning, reply, has_findings=bool(findings))

    def check(self, path: str | PathLike[str] | Document, *, progress: Progress = silent) -> Report:
        """Check a document or an e-mail: its citations, its quotations, and what it may have missed."""
        from pincite.checking.checker import check_document
        from pincite.checking.provisions import KnownCode

        document = path if isinstance(path, Document) else read_document(path)
        known = KnownCode(self.pack.contents.index.code, self.pack.manifest.code_as_of)
        versions = {"pincite": version("pincite"), "pack": self.pack.version}
        return check_document(document, self.library, known, self._missed, versions, progress)

    def provision(self, provision: str) -> Provision | None:
        """By id: from the library, or else without its text from the pack."""
        if stored := self.library and self.library.provision(provision):
            url = stored.url or section_link(provision)
            return Provision(provision, stored.heading, stored.text, stored.as_of, url, stored.edition)
        index = self.pack.contents.index
        if provision not in index.numbers:
            return None
        heading = index.headings[index.numbers[provision]]
        return Provision(provision, heading, None, self.pack.manifest.code_as_of, section_link(provision))

    def _missed(self, paragraph: str, cited: Container[str]) -> list[Omission]:
        return [
            Omission(match.provision, self._suggested(match).heading, round(match.confidence, 4))
            for match in self.ranker.omissions(Draft.read(paragraph[:MAX_CHARACTERS]), 3, cited)
            if match.confidence >= _WORTH_MENTIONING and match.provision not in cited
        ]

    def _rank(self, draft: Draft, top: int, hidden: Callable[[str], bool], progress: Progress, memo: Memo) -> Ranking:
        if not isinstance(top, int) or not 1 <= top <= MAX_TOP:
            raise InputError(f"The number of suggestions must be from 1 to {MAX_TOP}.")
        return self.ranker.rank(draft, top, hidden, progress, memo)

    def _suggested(self, match: Match) -> Provision:
        provision = self.provision(match.provision)
        assert provision is not None  # every candidate comes from the pack or the library
        return provision

    def _suggestion(self, draft: Draft, match: Match, paragraphs: tuple[Paragraph, ...], in_full: bool) -> Suggestion:
        index, library = self.pack.contents.index, self.library if in_full else None
        provision = self._suggested(match)
        subsection = ""
        excerpts: tuple[str, ...] = ()
        found = list(match.found) if library else []
        if library and provision.text and self.law == "us":
            tree, cited = library.subdivisions(provision.id), library.subsection_counts(provision.id)
            subsection, excerpts = best_subsection(provision.text, tree, match.query.text, cited)
        finder = self.precedent_finder if library else PrecedentFinder(index, None, self._encode_law)
        if library and self.law == "echr":
            found = finder.search(match.query, "echr")
        own = [(paragraphs[place], score) for place, score in match.paragraphs.items()] if in_full else []
        return Suggestion(
            provision=provision,
            confidence=round(match.confidence, 4),
            already_cited=any(citation.provision == provision.id for citation in draft.citations),
            procedural=is_procedural(provision.id),
            subsection=subsection,
            excerpts=excerpts,
            precedents=finder.find(provision.id, match.query, found),
            words=_highlights(draft, match.words()) if in_full else (),
            paragraphs=tuple(Paragraph(p.start, p.end, round(score, 4), True, p.provisions) for p, score in own),
            score=match.score,
            parts=match.parts,
            start=match.span[0],
            end=match.span[1],
        )

    def _notes(self, suggestions: tuple[Suggestion, ...], other_law: Law | None) -> tuple[str, ...]:
        precedents = [precedent for suggestion in suggestions for precedent in suggestion.precedents]
        texts = [s.provision.text for s in suggestions] + [precedent.passage for precedent in precedents]
        notes = [switch_hint(other_law)] if other_law else []
        return (*notes, *(note for note, due in ((LATER_HISTORY, precedents), (_NO_TEXT, None in texts)) if due))


def switch_hint(law: Law) -> str:
    return f"This text seems to belong to the {LAW_NAMES[law]}. Switch the law to “{law}” to analyze it."


def abstains(suggestions: Iterable[Suggestion]) -> bool:
    return all(suggestion.confidence < ABSTAIN_BELOW for suggestion in suggestions)


def _highlights(draft: Draft, parts: WordParts) -> tuple[Word, ...]:
    scores = parts.scores
    places = sorted(np.flatnonzero(highlighted(scores)), key=lambda place: -scores[place])
    return tuple(Word(draft.text[slice(*parts.spans[n])], *parts.spans[n], float(scores[n])) for n in places)


def _paragraphs(draft: Draft, ranking: Ranking) -> tuple[Paragraph, ...]:
    """A weak guess selects no paragraph, unless there are only weak guesses."""
    likely = [match for match in ranking.matches if match.confidence >= ABSTAIN_BELOW] or ranking.matches[:1]
    found = []
    for place, paragraph in enumerate(draft.paragraphs):
        supported = sorted((m for m in likely if place in m.paragraphs), key=lambda match: -match.paragraphs[place])
        provisions = tuple(match.provision for match in supported)
        score, selected = round(float(ranking.scores[place]), 4), bool(ranking.selected[place] or provisions)
        found.append(Paragraph(paragraph.start, paragraph.end, score, selected, provisions))
    return tuple(found)


def _hidden(procedural: bool, hide: Callable[[str], bool] | None) -> Callable[[str], bool]:
    return lambda provision: (procedural and is_procedural(provision)) or (hide is not None and hide(provision))
