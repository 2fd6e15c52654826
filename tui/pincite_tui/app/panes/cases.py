"""The cases behind a suggestion, each beside the user's own passage."""

import re
from typing import ClassVar

from rich.console import Group
from rich.table import Table
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Button, Input, OptionList, Select, Static

from pincite import Precedent
from pincite.common.progress import Progress
from pincite.law.cases.records import LATER_HISTORY
from pincite_tui import views
from pincite_tui.app.panes.base import NOTHING_CHOSEN, Pane

_ANY_COURT = "Any court"
_YEARS = re.compile(r"\s*(\d{4})?\s*([-–]|to)?\s*(\d{4})?\s*")


class CasesPane(Pane):
    LABEL, JOB = "Cases", "cases"
    HELP = "Real cases, beside your passage. Enter opens the whole opinion. Years can be 1999, 1990-2005 or 2010-."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("o", "app.run('open_opinion')", show=False)]
    _cases: tuple[Precedent, ...] = ()
    _courts: tuple[str, ...] = ()
    _court = _ANY_COURT
    _passage = ""

    @property
    def case(self) -> Precedent | None:
        place = self.query_one("#case-list", OptionList).highlighted
        return self._cases[place] if place is not None and place < len(self._cases) and not self.is_stale else None

    def compose(self) -> ComposeResult:
        with Horizontal(classes="tools"):
            yield Select([(_ANY_COURT, _ANY_COURT)], allow_blank=False, id="court", compact=True)
            yield Input(placeholder="Years: 1990-2005", id="years", compact=True)
            for label, command in (("Whole opinion", "open_opinion"), ("Cite", "insert_case"), ("Copy", "copy_case")):
                yield Button(label, id=command, action=f"app.run('{command}')", compact=True)
        yield Static(classes="message", markup=False)
        with Horizontal(classes="content"):
            yield OptionList(id="case-list", markup=False, compact=True)
            with VerticalScroll():
                yield Static(id="case", markup=False)
        yield Static(LATER_HISTORY, classes="content note", markup=False)

    def update(self) -> None:
        findings, suggestion, court = self.desk.findings, self.desk.suggestion, self._court
        written = _YEARS.fullmatch(self.query_one(Input).value)
        if findings is None or suggestion is None or written is None:
            self._cases = ()
            self.say(NOTHING_CHOSEN if written else "Give a year, such as 1999, or a range, such as 1990-2005.")
            return
        first, dash, last = written.groups()
        years = range(int(first or 1), int(last or (9998 if dash else first)) + 1) if first or last else None
        self._passage = findings.text[suggestion.start : suggestion.end]
        if court == _ANY_COURT and years is None:
            self.show(suggestion.precedents)

        def browse(_: Progress) -> tuple[tuple[Precedent, ...], list[str]]:
            from pincite.suggesting.browsing import CaseBrowser

            browser, provision = CaseBrowser(findings.pincite.suggester, self._passage), suggestion.provision.id
            return browser.cases(provision, None if court == _ANY_COURT else court, years), browser.courts(provision)

        self.work(
            "Finding more cases", browse, lambda found: self._found(*found, keep=court == _ANY_COURT and not years)
        )

    def show(self, cases: tuple[Precedent, ...], place: int = 0) -> None:
        self._cases, options = cases, self.query_one("#case-list", OptionList)
        self.say("" if cases else "Pincite knows no such case for this provision.")
        options.set_options(
            views.plain(f"{case.name} ({case.year or 'year unknown'})")
            + views.plain(f" [{case.kind}]" * (case.kind in ("dissent", "concurrence")), "bold italic")
            for case in cases
        )
        options.highlighted = place if cases else None
        self._case_chosen()

    def show_first(self, case: Precedent, passage: str) -> None:
        self.workbench.jobs.cancel(self.JOB)
        self.is_stale, self._passage = False, passage
        self.show((case,))

    def _found(self, cases: tuple[Precedent, ...], courts: list[str], keep: bool) -> None:
        """What is already on show keeps its place."""
        shown = self._cases if keep else ()
        more = tuple(
            case for case in cases if all(case.citation != own.citation or case.name != own.name for own in shown)
        )
        self.show(shown + more, (self.query_one("#case-list", OptionList).highlighted or 0) * keep)
        if (names := tuple(dict.fromkeys([_ANY_COURT, *courts, self._court]))) != self._courts:
            self._courts, select = names, self.query_one(Select)
            with select.prevent(Select.Changed):
                select.set_options((views.plain(name), name) for name in names)
                select.value = self._court

    @on(Select.Changed)
    def _court_chosen(self, event: Select.Changed) -> None:
        if event.value != self._court:
            self._court = str(event.value)
            self.update()

    def on_input_changed(self) -> None:
        self.update()

    @on(OptionList.OptionSelected, "#case-list")
    def _case_opened(self, event: OptionList.OptionSelected) -> None:
        self.workbench.action_run("open_opinion")

    @on(OptionList.OptionHighlighted, "#case-list")
    def _case_chosen(self) -> None:
        if case := self.case:
            title, *body, source = views.case(case, None)
            beside = Table("The case", "Your passage", box=None, expand=True, pad_edge=False, header_style="dim")
            beside.columns[0].ratio, beside.columns[1].ratio = 3, 2
            beside.add_row(Group(*body), views.plain(" ".join(self._passage[:3000].split())))
            self.query_one("#case", Static).update(Group(title, beside, source))
            self.query_one(VerticalScroll).scroll_home(animate=False)
