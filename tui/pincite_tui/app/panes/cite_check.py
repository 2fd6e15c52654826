"""The draft's citations and quotations, against the library."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widgets import Static

from pincite import Report
from pincite.common.progress import Progress
from pincite.reports.outline import outline
from pincite_tui.app.panes.base import Outline, Pane

if TYPE_CHECKING:
    from pincite import Pincite
    from pincite.documents import Document


def check_draft(pincite: "Pincite", text: str, document: "Document | None", progress: Progress) -> Report:
    """Check the draft as it now stands, with the structure of the file that it came from."""
    from pincite.documents.editing import edited
    from pincite.documents.plain import read_text

    draft = edited(document, text) if document else read_text(text, "your draft")
    return pincite.check(draft, progress=progress)


class CiteCheckPane(Pane):
    LABEL, JOB = "Cite check", "check"
    HELP = "Every citation and quotation in the draft, against the library. Choose a finding to see it in the draft."
    report: Report | None = None
    _checked_with: "Pincite | None" = None
    _checked_document: "Document | None" = None

    def compose(self) -> ComposeResult:
        yield Static(classes="message", markup=False)
        yield Outline(self.workbench)

    def current_report(self) -> Report | None:
        """The report on show, unless the draft, its file or the model has changed since."""
        is_current = self._checked_with is self.desk.pincite and self._checked_document is self.desk.document
        if self.report and is_current and self.report.text == self.desk.matter.text:
            return self.report
        return None

    def update(self) -> None:
        pincite = self.desk.pincite
        text = self.desk.matter.text
        document = self.desk.document
        if pincite is None or not text.strip():
            self.say("There is nothing to check yet.")
        elif self.current_report():
            self.say("")
        elif self.JOB not in self.workbench.jobs.running:  # an edit would have stopped it
            self.report = None
            self._checked_with = pincite
            self._checked_document = document
            self.say("Checking the citations and quotations…")
            self.work("Checking", lambda progress: check_draft(pincite, text, document, progress), self._show)

    def _show(self, report: Report) -> None:
        self.report = report
        self.say("")
        self.query_one(Outline).show(outline(report, with_text=False, with_title=False))
