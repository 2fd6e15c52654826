"""What is open, and what has been found for it. It keeps the panes in step with the draft."""

from collections.abc import Callable
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.timer import Timer

from pincite import Analysis, Explanation, Memo, Suggestion
from pincite.common.progress import Progress
from pincite.law.jurisdictions import is_procedural
from pincite.text.cleaning import Span
from pincite_tui.app.known_file import KnownFile
from pincite_tui.app.matter import Choice, Matter
from pincite_tui.app.ranking import KINDS

if TYPE_CHECKING:
    from pincite import Library, Pincite
    from pincite.documents import Document
    from pincite_tui.app.workbench import PinciteApp

PAUSE_SECONDS = 0.4
ABOUT_THE_DRAFT = ("analyze", "cases", "why", "irac", "check", "map")


@dataclass(frozen=True, repr=False)
class Findings:
    pincite: "Pincite"
    text: str
    """The draft, or the part of it that was asked about."""
    offset: int
    analysis: Analysis

    def in_draft(self, start: int, end: int) -> Span:
        return start + self.offset, end + self.offset


class Desk:
    def __init__(self, app: "PinciteApp", matter: Matter) -> None:
        self._app = app
        self.matter = self.saved = matter
        self.matter_file: KnownFile | None = None
        """Where the matter was last opened or saved."""
        self.source: Path | None = None
        """The brief that the draft was read from."""
        self.document: Document | None = None
        """The draft as it was opened. Its pages, notes and block quotations are carried through each edit."""
        self.pincite: Pincite | None = None
        self.findings: Findings | None = None
        self.suggestion: Suggestion | None = None
        self.explanation: Explanation | None = None
        self.scope: Span | None = None
        self.kind = KINDS[0]
        self.memo = Memo()
        self.earlier_choices: list[dict[str, Choice]] = []
        self._pause: Timer | None = None
        self._wanted: str | None = None

    @property
    def path(self) -> Path | None:
        """The matter's file, if it has one."""
        return self.matter_file.path if self.matter_file else None

    @property
    def open_files(self) -> list[Path]:
        """The files that nothing else may be written over."""
        files = [path for path in (self.path, self.source) if path]
        if self.path and self.document:  # a matter knows its brief by name alone
            files.append(self.path.parent / self.document.name)
        return files

    @property
    def is_unsaved(self) -> bool:
        return bool(self.matter.text.strip()) and self.matter.model_copy(update={"law": self.saved.law}) != self.saved

    @property
    def library(self) -> "Library | None":
        return self.pincite.library if self.pincite else None

    def change(self, **fields: Any) -> None:
        self.matter = self.matter.model_copy(update=fields)
        self._app.show_title()

    def open(
        self,
        matter: Matter,
        *,
        matter_file: KnownFile | None = None,
        source: Path | None = None,
        document: "Document | None" = None,
    ) -> None:
        """Put another draft on the desk, with the keyboard in it."""
        other_law = matter.law != self.matter.law
        self.matter = self.saved = matter
        self.matter_file = matter_file
        self.source = source
        self.document = document
        self.scope = None
        self.earlier_choices = []
        self._wanted = None
        self._app.editor.load_text(matter.text)
        self._app.focus_draft()
        self._app.show_title()
        self.drop()
        if other_law:
            self._app.use_law(matter.law)
        if self.pincite:
            self.clear("Reading the draft…")
        self.analyze()

    def draft_changed(self, text: str) -> None:
        if text == self.matter.text:
            return
        marks = {name: _moved(spans, self.matter.text, text) for name, spans in self.matter.marks.items()}
        self.change(text=text, marks={name: spans for name, spans in marks.items() if spans})
        self.scope, self.earlier_choices = None, []
        self.drop()
        self._pause = self._app.set_timer(PAUSE_SECONDS, self.analyze)

    def drop(self) -> None:
        """What is on the screen stays until new results come, but nothing may act on it."""
        self._app.jobs.cancel(*ABOUT_THE_DRAFT)
        self.findings = self.explanation = None
        if self._pause:
            self._pause.stop()

    def analyze(self) -> None:
        self.drop()
        pincite, choices, kind, memo = self.pincite, self.matter.choices, self.kind, self.memo
        start, end = self.scope or (0, len(self.matter.text))
        text = self.matter.text[start:end]
        self._app.editor.border_title = "Your draft (asking about the selection)" if self.scope else "Your draft"
        if pincite is None or not self._app.is_running:
            return
        if not text.strip():
            self.clear("Paste or type a passage, or open a file from the File menu.")
            return

        def hide(provision: str) -> bool:
            other_kind = kind != KINDS[0] and is_procedural(provision) != (kind == KINDS[2])
            return other_kind or choices.get(provision) == "dismissed"

        def work(progress: Progress) -> Findings:
            return Findings(pincite, text, start, pincite.analyze(text, hide=hide, progress=progress, memo=memo))

        self._app.jobs.start("analyze", "Analyzing", work, self._found, self.clear)

    def clear(self, message: str) -> None:
        self.findings = None
        self._app.ranking.say(message)
        self.choose(None)

    def choose(self, suggestion: Suggestion | None, *, by_user: bool = False) -> None:
        self.suggestion, self.explanation = suggestion, None
        self._wanted = suggestion.provision.id if suggestion and by_user else self._wanted
        self.light()
        if by_user and self.findings and suggestion and suggestion.paragraphs:
            best = max(suggestion.paragraphs, key=lambda paragraph: paragraph.score)
            self._app.editor.reveal(self.findings.in_draft(best.start, best.end), select=False)
        self._app.refresh_panes()

    def decide(self, choices: dict[str, Choice], *, undoing: bool = False) -> None:
        self.earlier_choices += [] if undoing else [self.matter.choices]
        self.change(choices=choices)
        self.analyze()

    def light(self) -> None:
        findings, suggestion = self.findings, self.suggestion
        if findings is None or suggestion is None:
            self._app.editor.light()
            return
        several = len(findings.analysis.paragraphs) > 1 or self.scope
        words = self.explanation.highlights if self.explanation else suggestion.words
        self._app.editor.light(
            paragraph=[findings.in_draft(own.start, own.end) for own in suggestion.paragraphs if several],
            word=[findings.in_draft(word.start, word.end) for word in words],
            mark=self.matter.marks.get(suggestion.provision.id, ()),
        )

    def with_suggestion(self, act: Callable[[Findings, Suggestion], object]) -> None:
        if self.findings and self.suggestion:
            act(self.findings, self.suggestion)
        else:
            self._app.tell("First choose a suggestion, once the draft has been analyzed.")

    def _found(self, findings: Findings) -> None:
        self.findings, suggestions = findings, findings.analysis.suggestions
        ids = [suggestion.provision.id for suggestion in suggestions]
        # A weak guess opens only when the user asks for it.
        place = None
        if ids and not findings.analysis.abstained:
            place = ids.index(self._wanted) if self._wanted in ids else 0
        self._app.ranking.show(findings.analysis, self.matter.choices, place)
        self.choose(None if place is None else suggestions[place])


def _moved(spans: tuple[Span, ...], old: str, new: str) -> tuple[Span, ...]:
    """Marks follow their words through an edit. One that the edit touched is dropped."""
    head = len(commonprefix([old, new]))  # noqa: RUF071
    tail = len(old) - len(commonprefix([old[head:][::-1], new[head:][::-1]]))  # noqa: RUF071
    shift = len(new) - len(old)
    return tuple((a, b) if b <= head else (a + shift, b + shift) for a, b in spans if b <= head or a >= tail)
