"""A report on a terminal."""

from collections.abc import Iterable, Iterator

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

from pincite.reports.outline import Block, Run, Table

_MARKS = {
    "strong": "bold",
    "ok": "green",
    "fault": "bold red",
    "not checked": "yellow",
    "difference": "bold reverse",
    "highlight": "reverse",
}
_LINES = {"title": "bold", "heading": "bold underline", "subheading": "bold", "note": "italic"}


def blocks_view(blocks: Iterable[Block], spaced: bool = True) -> Iterator[RenderableType]:
    for block in blocks:
        if isinstance(block, Table):
            grid = Grid(*(Column(_text([run])) for run in block.rows[0]), box=None, pad_edge=False, header_style="dim")
            for row in block.rows[1:]:
                grid.add_row(*(_text([run]) for run in row))
            yield grid
        elif block.style == "item":
            grid = Grid.grid(padding=(0, 1))
            grid.add_row("•", _text(block.runs))
            yield Padding(grid, (0, 0, 0, 2 * block.depth), expand=False)
        else:
            above = int(spaced and block.style in ("heading", "subheading"))
            indent = 2 * (block.depth + (block.style == "quote"))
            yield Padding(_text(block.runs, _LINES.get(block.style, "")), (above, 0, 0, indent), expand=False)


def _text(runs: list[Run], style: str = "") -> Text:
    # A difference must also show in a pipe or a file, where there is no colour.
    pieces = ((f"»{run.text}«" if run.mark == "difference" else run.text, _MARKS.get(run.mark, "")) for run in runs)
    return Text.assemble(*pieces, style=style, overflow="fold")
