"""The Help menu."""

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType

from pincite_tui import views
from pincite_tui.app.actions.file import after_saving, keep_settings
from pincite_tui.app.actions.research import fetch_text
from pincite_tui.app.dialogs.texts import Page
from pincite_tui.app.dialogs.welcome import Welcome
from pincite_tui.app.examples import Example, examples
from pincite_tui.app.matter import Matter
from pincite_tui.app.panes import PANES
from pincite_tui.app.registry import COMMANDS, MENUS, command

if TYPE_CHECKING:
    from pincite_tui.app.workbench import PinciteApp

_INTRODUCTION = (
    "Paste or type on the left, or open a file. Suggestions appear on the right when you pause. Choose one, and the "
    "paragraphs behind it are underlined and its words highlighted. The percentage says how often a suggestion like "
    "it was right. A suggestion is a lead, not advice.\n\n"
    "To paste from another program, use this window's own Paste: Ctrl+Shift+V, Cmd+V or a right click. "
    "Tab moves between controls. In the list of suggestions, A accepts and D dismisses. "
    "Drag the edge between two panes to resize them. Nothing is saved unless you save it.\n"
)


@command("Help", "Help", "f1")
def show_help(app: "PinciteApp") -> None:
    parts: list[RenderableType] = [views.plain(_INTRODUCTION), views.facts({pane.LABEL: pane.HELP for pane in PANES})]
    for menu in MENUS:
        own = {c.shortcut(app.settings.keys): c.label for c in COMMANDS.values() if c.menu == menu and c.key}
        parts += [views.plain(f"\n{menu}", "underline"), views.facts(own)]
    app.push_screen(Page("Help", Group(*parts)))


@command("Help", "Find a command…", "ctrl+p", bound=False)
def palette(app: "PinciteApp") -> None:
    app.action_command_palette()


@command("Help", "Open the menus", "f10")
def menus(app: "PinciteApp") -> None:
    app.action_menu(MENUS[0])


@command("Help", "Next example", "f2")
def next_example(app: "PinciteApp") -> None:
    own = [example for example in examples() if example.law == app.desk.matter.law]
    texts = [example.text for example in own]
    following = own[(texts.index(app.desk.matter.text) + 1) % len(own) if app.desk.matter.text in texts else 0]
    after_saving(app, lambda: show_example(app, following))


@command("Help", "Welcome")
def welcome(app: "PinciteApp") -> None:
    def closed(example: Example | None) -> None:
        keep_settings(app, app.settings)
        if example:
            after_saving(app, lambda: show_example(app, example))

    app.push_screen(Welcome(lambda: fetch_text(app)), closed)


def show_example(app: "PinciteApp", example: Example | None = None) -> None:
    """Selected, so that a paste replaces it."""
    example = example or next(own for own in examples() if own.law == app.desk.matter.law)
    app.desk.open(Matter(law=example.law, text=example.text))
    app.editor.select_all()
