"""The draft's citations and quotations, against the library."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widgets import Static

from pincite import Report
from pincite.progress import Progress
from pincite.reports.outline import outline
from pincite_tui.app.panes.base import Outline, Pane

if TYPE_CHECKING:
    from pincite import Pincite
    from pincite.documents import Document


def check_draft(pincite: "Pincite", text: str, document: "Document | None", progress: Progress) -> Report:
    from pincite.documents.plain import read_text

    return pincite.check(
        document if document and document.text == text else read_text(text, "your draft"), progress=progress
    )


class CiteCheckPane(Pane):
    LABEL, JOB = "Cite check", "check"
    HELP = "Every citation and quotation in the draft, against the library. Choose a finding to see it in the draft."
    report: Report | None = None
    _checked_with: "Pincite | None" = None

    def compose(self) -> ComposeResult:
        yield Static(classes="message", markup=False)
        yield Outline(self.workbench)

    def update(self) -> None:
        pincite, text, document = self.desk.pincite, self.desk.matter.text, self.desk.document
        if pincite is None or not text.strip():
            self.say("There is nothing to check yet.")
        elif self.report and self.report.text == text and self._checked_with is pincite:
            self.say("")
        elif self.JOB not in self.workbench.jobs.running:  # an edit would have stopped it
            self.report, self._checked_with = None, pincite
            self.say("Checking the citations and quotations…")
            self.work("Checking", lambda progress: check_draft(pincite, text, document, progress), self._show)

    def _show(self, report: Report) -> None:
        self.report = report
        self.say("")
        self.query_one(Outline).show(outline(report, with_text=False, with_title=False))
