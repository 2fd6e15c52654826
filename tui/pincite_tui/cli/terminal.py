"""Results go to stdout; progress and errors go to stderr."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console, RenderableType

from pincite.common.progress import Progress
from pincite.text.cleaning import printable

_QUIET_SECONDS = 0.5
_LOG_SECONDS = 30


def show(*renderables: RenderableType) -> None:
    """Print results, with no markup read in them."""
    console = Console(markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        for renderable in renderables:
            console.print(renderable)
    # Rich pads its lines, which would follow a quotation into whatever it is pasted in.
    sys.stdout.writelines(f"{line.rstrip(' ')}\n" for line in captured.get().splitlines())
    sys.stdout.flush()


def show_json(value: object, indent: int | None = 1) -> None:
    """Print a result as JSON. With no `indent` it takes one line."""
    # ASCII only, so that no control character in a source text reaches the terminal.
    print(json.dumps(value, indent=indent), flush=True)


def tell(message: str) -> None:
    """Say something on stderr."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    console.print(printable(message))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, an occasional line about any step that takes a while."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _ProgressLog()
        return
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
        task = display.add_task("", visible=False)

        def report(step: str, done: int, total: int) -> None:
            description = printable(step)
            if description != display.tasks[0].description:
                display.reset(task, description=description, visible=True)
            display.update(task, completed=done, total=total)

        yield report


class _ProgressLog:
    def __init__(self) -> None:
        self._step = ""
        self._due = 0.0

    def __call__(self, step: str, done: int, total: int) -> None:
        now = time.monotonic()
        if step != self._step:
            self._step = step
            self._due = now + _QUIET_SECONDS
        if now >= self._due:
            self._due = now + _LOG_SECONDS
            tell(f"{step}: {done / max(total, 1):.0%}")
