"""The View menu."""

from typing import TYPE_CHECKING

from textual.widget import Widget

from pincite_tui.app.actions.file import keep_settings
from pincite_tui.app.panes import PANES, Pane
from pincite_tui.app.registry import command
from pincite_tui.app.splitter import Splitter

if TYPE_CHECKING:
    from pincite_tui.app.workbench import PinciteApp

_RESIZE_PERCENT = 8


def show_pane(app: "PinciteApp", pane: type[Pane]) -> None:
    app.screen.minimize()
    app.screen.set_focus(app.tabs.query_one("ContentTabs"))
    app.tabs.active = f"{pane.JOB}-tab"


def _pane_command(pane: type[Pane], key: str) -> None:
    def show(app: "PinciteApp") -> None:
        show_pane(app, pane)

    show.__name__ = f"show_{pane.JOB}"
    command("View", pane.LABEL, key)(show)


for _pane, _key in zip(PANES, ("alt+1", "alt+2", "alt+3", "f4", "f5", "alt+6"), strict=True):
    _pane_command(_pane, _key)


@command("View", "Next highlighted paragraph", "f8")
def next_paragraph(app: "PinciteApp") -> None:
    _jump(app, forwards=True)


@command("View", "Previous highlighted paragraph", "f7")
def previous_paragraph(app: "PinciteApp") -> None:
    _jump(app, forwards=False)


@command("View", "Next pane", "f6")
def next_pane(app: "PinciteApp") -> None:
    app.screen.minimize()
    order = [app.editor, app.ranking.query_one("#suggestions"), app.tabs.query_one("ContentTabs")]
    order[([app.editor, app.ranking, app.tabs].index(_focused_pane(app)) + 1) % len(order)].focus()


@command("View", "Fill the window with this pane", "f9")
def maximize(app: "PinciteApp") -> None:
    if app.screen.maximized:
        app.screen.minimize()
    else:
        app.tabs.ALLOW_MAXIMIZE = True  # type: ignore[misc]
        app.screen.maximize(_focused_pane(app), container=False)


@command("View", "Wider draft", "alt+right")
def wider(app: "PinciteApp") -> None:
    _resize(app, "down", 1)


@command("View", "Narrower draft", "alt+left")
def narrower(app: "PinciteApp") -> None:
    _resize(app, "down", -1)


@command("View", "Taller draft", "alt+down")
def taller(app: "PinciteApp") -> None:
    _resize(app, "across", 1)


@command("View", "Shorter draft", "alt+up")
def shorter(app: "PinciteApp") -> None:
    _resize(app, "across", -1)


@command("View", "Light or dark colors")
def switch_theme(app: "PinciteApp") -> None:
    keep_settings(app, app.settings.model_copy(update={"theme": "light" if app.settings.theme == "dark" else "dark"}))


def _focused_pane(app: "PinciteApp") -> Widget:
    holders = app.focused.ancestors_with_self if app.focused else []
    return next((pane for pane in (app.ranking, app.tabs) if pane in holders), app.editor)


def _resize(app: "PinciteApp", kind: str, step: int) -> None:
    splitter = app.screen.query_one(f".{kind}", Splitter)
    splitter.move(splitter.percent + step * _RESIZE_PERCENT)


def _jump(app: "PinciteApp", forwards: bool) -> None:
    findings, suggestion = app.desk.findings, app.desk.suggestion
    if findings is None or suggestion is None or not suggestion.paragraphs:
        app.tell("No paragraph is highlighted.")
        return
    spans = [findings.in_draft(own.start, own.end) for own in suggestion.paragraphs][:: 1 if forwards else -1]
    here = app.editor.selected_span
    following = (span for span in spans if (span > here if forwards else span < here))
    app.editor.reveal(next(following, spans[0]), select=True)
