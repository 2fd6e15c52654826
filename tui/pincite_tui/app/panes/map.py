"""The passage among the cases that Pincite knows: the nearer, the more alike."""

from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from pincite import Precedent
from pincite.common.progress import Progress
from pincite_tui import views
from pincite_tui.app.panes.base import Pane
from pincite_tui.app.panes.cases import CasesPane

if TYPE_CHECKING:
    from pincite.suggesting.browsing import CaseBrowser, Point

_COLOURS = ("#4c9be8", "#d9822b", "#3aa66a", "#b266d9", "#d95763")


class Plot(Widget, can_focus=True):
    """Each case is drawn as the rank of its provision, so that it needs no colour."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,down", "step(1)", show=False),
        Binding("left,up", "step(-1)", show=False),
        Binding("enter", "open", show=False),
    ]

    class Pointed(Message):
        def __init__(self, point: "Point", opened: bool) -> None:
            super().__init__()
            self.point, self.opened = point, opened

    def __init__(self) -> None:
        super().__init__(classes="content")
        self.points: list[Point] = []
        self._ranks: list[str] = []
        self._chosen: Point | None = None

    def show(self, points: list["Point"], provisions: list[str]) -> None:
        self.points, self._ranks, self._chosen = sorted(points, key=lambda point: point.x), provisions, None
        self.refresh()

    def cell(self, point: "Point") -> tuple[int, int]:
        return round(point.x * (self.size.width - 6)) + 1, round(point.y * (self.size.height - 1))

    def render(self) -> Text:
        width = self.size.width
        letters = [" "] * (width * self.size.height)
        styles = {}
        for point in sorted(self.points, key=lambda point: (point is self._chosen, point.provision is None)):
            x, y = self.cell(point)
            rank = self._ranks.index(point.provision) if point.provision else None
            style = "bold" if rank is None else _COLOURS[rank % len(_COLOURS)]
            for place, letter in enumerate("◆You" if rank is None else str(rank + 1), start=y * width + x):
                if 0 <= place < len(letters):
                    letters[place], styles[place] = letter, style + " reverse" * (rank is None or point is self._chosen)
        rows = ("".join(letters[start : start + width]) for start in range(0, len(letters), max(width, 1)))
        text = Text("\n".join(rows), no_wrap=True)
        for place, style in styles.items():
            text.stylize(style, place + place // width, place + place // width + 1)
        return text

    def action_step(self, step: int) -> None:
        if cases := [point for point in self.points if point.provision]:
            self._point_at(cases[(cases.index(self._chosen) + step) % len(cases) if self._chosen else 0], opened=False)

    def action_open(self) -> None:
        self._point_at(self._chosen, opened=True)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._point_at(self._near(event), opened=False)

    def on_click(self, event: events.Click) -> None:
        self._point_at(self._near(event), opened=True)

    def _near(self, event: events.MouseEvent) -> "Point | None":
        def distance(point: "Point") -> int:
            x, y = self.cell(point)
            return abs(x - event.x) + 2 * abs(y - event.y)  # a cell is twice as tall as it is wide

        # Of those in one cell, the last is the one that is drawn.
        near = [point for point in reversed(self.points) if point.provision and distance(point) <= 2]
        return min(near, key=distance, default=None)

    def _point_at(self, point: "Point | None", opened: bool) -> None:
        if point and (opened or point is not self._chosen):
            self._chosen = point
            self.refresh()
            self.post_message(self.Pointed(point, opened))


class MapPane(Pane):
    LABEL, JOB = "Map", "map"
    HELP = (
        "Your passage among like cases, each shown as its suggestion's number. Click one, or use the arrows and Enter."
    )
    _browser: "CaseBrowser | None" = None
    _passage = ""

    def compose(self) -> ComposeResult:
        yield Static(classes="message", markup=False)
        yield Plot()
        yield Static(id="legend", classes="content note", markup=False)

    def update(self) -> None:
        findings, suggestion = self.desk.findings, self.desk.suggestion
        if findings is None or suggestion is None:
            self.say("Choose a suggestion to see your passage among its cases.")
            return
        provisions = [own.provision.id for own in findings.analysis.suggestions]
        passage = findings.text[suggestion.start : suggestion.end]

        def plot(_: Progress) -> tuple["CaseBrowser", list["Point"]]:
            from pincite.suggesting.browsing import CaseBrowser

            browser = CaseBrowser(findings.pincite.suggester, passage)
            return browser, browser.points(provisions)

        def show(found: tuple["CaseBrowser", list["Point"]]) -> None:
            self._browser, self._passage = found[0], passage
            self.say("")
            self.query_one(Plot).show(found[1], provisions)
            self.query_one("#legend", Static).update(
                "Each number is a case for that suggestion. Nearer is roughly more alike."
            )

        self.work("Drawing the map", plot, show)

    def on_plot_pointed(self, event: Plot.Pointed) -> None:
        point, browser = event.point, self._browser
        if point.candidate and browser:
            case = point.candidate.case
            self.query_one("#legend", Static).update(
                views.plain(f"{case.name} ({case.year or 'year unknown'}). Click or press Enter to open it.")
            )
            if event.opened:
                self.work("Opening the case", lambda _: browser.case_at(point), self._open_case)

    def _open_case(self, case: Precedent | None) -> None:
        if case:
            self.workbench.tabs.query_one(CasesPane).show_first(case, self._passage)
            self.screen.set_focus(None)
            self.workbench.tabs.active = f"{CasesPane.JOB}-tab"
