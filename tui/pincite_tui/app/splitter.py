"""The edge between two panes, which can be dragged."""

from textual import events
from textual.widget import Widget

_LEAST_PERCENT = 15


class Splitter(Widget):
    """It sizes the widget before it, as a share of their parent."""

    ALLOW_SELECT = False

    def __init__(self, *, across: bool, percent: int) -> None:
        super().__init__(classes="across" if across else "down")
        self._across, self.percent = across, percent

    def render(self) -> str:
        return "━━━" if self._across else "┃"

    def on_mount(self) -> None:
        self.tooltip = "Drag to resize"
        self.move(self.percent)

    def move(self, percent: int) -> None:
        self.percent = min(max(percent, _LEAST_PERCENT), 100 - _LEAST_PERCENT)
        setattr(self.siblings[0].styles, "height" if self._across else "width", f"{self.percent}%")

    def on_mouse_down(self) -> None:
        self.capture_mouse()

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self and isinstance(self.parent, Widget):
            area = self.parent.region
            share = (event.screen_y - area.y) / area.height if self._across else (event.screen_x - area.x) / area.width
            self.move(round(100 * share))
