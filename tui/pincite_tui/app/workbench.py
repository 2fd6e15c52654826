"""The app's main screen."""

import gc
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import on
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import OptionList, Select, Static, TabbedContent, TabPane, TextArea

from pincite import Memo, PinciteError
from pincite.common.progress import Progress
from pincite.law.body import Law
from pincite.text.cleaning import printable
from pincite_tui import views
from pincite_tui.app import actions
from pincite_tui.app.alt_keys import restore_alt_keys
from pincite_tui.app.desk import ABOUT_THE_DRAFT, Desk
from pincite_tui.app.editor import DraftEditor
from pincite_tui.app.jobs import Finished, Jobs
from pincite_tui.app.matter import Matter
from pincite_tui.app.menu import Menu, MenuBar
from pincite_tui.app.panes import PANES, Pane
from pincite_tui.app.ranking import Ranking
from pincite_tui.app.registry import COMMANDS, MENUS, bound_commands
from pincite_tui.app.splitter import Splitter
from pincite_tui.app.status import StatusLine, library_state, resting_state
from pincite_tui.faults import describe_fault
from pincite_tui.settings import Settings

if TYPE_CHECKING:
    from pincite import Pincite

Load = Callable[[str, Progress], "Pincite"]
"""From a starter pack's name, or a pack's folder."""

# A busy worker gives way to a keystroke this often.
_SWITCH_SECONDS = 0.001
_FIRST_FRAME_SECONDS = 0.15


class PinciteApp(App[None]):
    TITLE = "Pincite"
    CSS_PATH = "workbench.tcss"
    ESCAPE_TO_MINIMIZE = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(command.key, f"run('{command.id}')", command.label, id=command.id, priority=command.key != "escape")
        for command in bound_commands()
    ]

    def __init__(
        self, load: Load, *, law: Law | None = None, pack: str | None = None, library: Path | None = None
    ) -> None:
        """`law` and `pack` hold for this run only. `library` is where fetched text goes."""
        super().__init__()
        self._load, self.library_path, self.settings_fault = load, library, ""
        try:
            stored = Settings.read()
        except PinciteError as error:
            stored, self.settings_fault = Settings(), str(error)
        self.settings, self._is_first_run = stored or Settings(), stored is None
        self.pack = pack or ("" if law else self.settings.pack)
        self.folder = Path.cwd()
        self.has_exported = False
        """The last report that was asked for has been written."""
        self.quits_after_export = False
        restore_alt_keys()
        self.jobs, self.desk = Jobs(self), Desk(self, Matter(law=law or self.settings.law))
        self.editor, self.ranking, self.tabs = DraftEditor(), Ranking(), TabbedContent(initial="cases-tab", id="tabs")
        self._status, self._title, self._library_state = StatusLine(), MenuBar(), "loading"

    def compose(self) -> ComposeResult:
        yield self._title
        with Vertical(id="body"):
            with Horizontal(id="top"):
                yield self.editor
                yield Splitter(across=False, percent=47)
                yield self.ranking
            yield Splitter(across=True, percent=42)
            with self.tabs:
                for pane in PANES:
                    with TabPane(pane.LABEL, id=f"{pane.JOB}-tab"):
                        yield pane(self)
        yield self._status

    def on_mount(self) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        self.apply_settings(self.settings)
        actions.show_example(self)
        if self.settings_fault:
            self.tell(self.settings_fault, error=True)
        if self._is_first_run:
            self.action_run("welcome")
        # Loading imports large libraries, which would hold up the first frame.
        self.call_after_refresh(self.set_timer, _FIRST_FRAME_SECONDS, self._load_unless_begun)

    def _load_unless_begun(self) -> None:
        if self.is_running and self.desk.pincite is None and "load" not in self.jobs.running:
            self.load_model()

    def on_unmount(self) -> None:
        self.jobs.close()

    def apply_settings(self, settings: Settings) -> None:
        self.settings, self.theme = settings, f"textual-{settings.theme}"
        self.set_keymap(settings.keys)
        self.desk.light()

    def use_law(self, law: Law, pack: str = "") -> None:
        """With no pack's folder, the law's starter pack."""
        self.desk.change(law=law)
        self.pack = pack
        self.load_model()

    def load_model(self) -> None:
        self.desk.drop()
        self.desk.pincite = None
        self.desk.clear("Getting ready…")
        name = self.pack or self.desk.matter.law

        def work(progress: Progress) -> tuple["Pincite", str]:
            pincite = self._load(name, progress)
            pincite.analyze("Warming up. " * 150, 1)  # so that the first long paste does not wait for imports
            state = library_state(pincite)
            gc.freeze()  # or each collection would walk the model's tables, and hold up typing
            return pincite, state

        def failed(reason: str) -> None:
            self.desk.clear(f"{reason} To try again, press Ctrl+R.")
            self._library_state = "not ready"

        self.jobs.start("load", "Getting ready", work, self._loaded, failed)

    def _loaded(self, loaded: tuple["Pincite", str]) -> None:
        self.desk.pincite, self._library_state = loaded
        self.desk.memo = Memo()
        self.desk.change(law=loaded[0].law)
        self.desk.analyze()
        # Behind the first suggestions, which do not need it. If it fails, the IRAC tab tries again and says why.
        self.jobs.start("reader", "Setting up IRAC", loaded[0].pack.set_up_reader, lambda _: None, lambda _: None)

    def tell(self, message: str, *, error: bool = False) -> None:
        self.notify(
            printable(message), severity="error" if error else "information", timeout=12 if error else 5, markup=False
        )

    def focus_draft(self) -> None:
        """Bring the draft into view and give it the keyboard, so that a paste lands in it."""
        screen = self.editor.screen
        if screen.maximized not in (None, self.editor):
            screen.minimize()
        self.editor.focus()

    def show_title(self) -> None:
        name = self.desk.path.name if self.desk.path else self.desk.document.name if self.desk.document else ""
        words = f"{name}{' (not saved)' if self.desk.is_unsaved else ''}  F10 Menus  F1 Help"
        self._title.query_one("#title", Static).update(views.plain(words), layout=False)

    def refresh_panes(self) -> None:
        """Only the pane on show works at once. The others wait until they are opened."""
        self.jobs.cancel(*(name for name in ABOUT_THE_DRAFT if name not in ("analyze", "check")))
        for pane in self.tabs.query(Pane):
            pane.is_stale = True
        self._pane_opened()

    def action_run(self, command: str) -> None:
        try:
            COMMANDS[command].run(self)
        except Exception as error:
            self.tell(describe_fault(error), error=True)

    def action_menu(self, name: str) -> None:
        regions = {menu: self._title.query_one(f"#menu-{menu.lower()}").region for menu in MENUS}
        menu = Menu(name, {own: range(region.x, region.right) for own, region in regions.items()}, self.settings.keys)
        self.push_screen(menu, self._menu_closed)

    def _menu_closed(self, chosen: str | None) -> None:
        if chosen:
            self.call_later(self.action_run, chosen)

    async def action_quit(self) -> None:
        self.action_run("quit")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A dialog has the keys to itself."""
        return action != "run" or len(self.screen_stack) == 1

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for command in COMMANDS.values():
            where = " · ".join(filter(None, [f"{command.menu} menu", command.shortcut(self.settings.keys)]))
            yield SystemCommand(command.label, where, partial(self.action_run, command.id))

    @on(TextArea.Changed)
    def _draft_changed(self, event: TextArea.Changed) -> None:
        if event.text_area is self.editor:
            self.desk.draft_changed(self.editor.text)

    @on(OptionList.OptionHighlighted, "#suggestions")
    @on(OptionList.OptionSelected, "#suggestions")
    def _suggestion_chosen(self, event: OptionList.OptionMessage) -> None:
        findings, place = self.desk.findings, event.option_list.highlighted
        if findings and place is not None and findings.analysis.suggestions[place] is not self.desk.suggestion:
            self.desk.choose(findings.analysis.suggestions[place], by_user=True)

    @on(Select.Changed, "#kind")
    def _kind_chosen(self, event: Select.Changed) -> None:
        if event.value != self.desk.kind:
            self.desk.kind = str(event.value)
            self.desk.analyze()

    @on(TabbedContent.TabActivated)
    def _pane_opened(self) -> None:
        for pane in self.tabs.active_pane.query(Pane) if self.tabs.active_pane else ():
            pane.open()

    def on_finished(self, message: Finished) -> None:
        if not self.is_running:
            return
        try:
            self.jobs.finish(message)
        except Exception as error:
            self.tell(describe_fault(error), error=True)
        self.on_progressed()

    def on_progressed(self) -> None:
        if not self.is_running:  # the widgets go before the last timers and jobs do
            return
        job = next(reversed(self.jobs.running.values()), None)
        for line in (line for screen in self.screen_stack for line in screen.query(StatusLine)):
            if job:
                line.show_job(job)
            else:
                line.say(resting_state(self.desk.matter.law, self._library_state, self.settings))

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own crash report prints local variables, and so the draft."""
        self._return_code = 1
        self._exception = self._exception or error
        self._exception_event.set()
        self.panic(views.plain(describe_fault(error)))
