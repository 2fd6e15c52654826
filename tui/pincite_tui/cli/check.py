"""`pincite check`"""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from pincite import Report, write_report
from pincite.reports.outline import outline
from pincite_tui.cli import options
from pincite_tui.cli.inputs import read_input, require_writable
from pincite_tui.cli.pipes import ClosablePipe
from pincite_tui.cli.terminal import progress_bar, show, show_json, tell
from pincite_tui.faults import COULD_NOT_RUN
from pincite_tui.report_view import blocks_view

_FAULTS_FOUND = 1


def check(
    file: Annotated[Path, Argument(help="A PDF, DOCX, HTML, e-mail, Markdown or text file; - for standard input.")],
    out: options.ReportsOption = None,
    overwrite: options.OverwriteOption = False,
    as_json: options.JsonOption = False,
    law: options.LawOption = options.Law.us,
    pack: options.PackOption = None,
    library: options.LibraryOption = None,
    no_library: options.NoLibraryOption = False,
    device: options.DeviceOption = options.Device.auto,
) -> None:
    """Check a brief's citations and quotations. Exits 0 with no faults, 1 with faults, 2 if it checked nothing."""
    document = read_input(str(file))
    require_writable(out, [file], overwrite)
    with progress_bar() as progress:
        pincite = options.load(law, pack, library, no_library, device, progress)
        report = pincite.check(document, progress=progress)
    for path in out or ():
        write_report(report, path)
    with redirect_stdout(ClosablePipe(sys.stdout)):
        if as_json:
            show_json(report.to_dict())
        elif not out:
            show(*blocks_view(outline(report, with_text=False)))
    written = [f"Wrote {path}." for path in out or ()]
    tell(" ".join([report.summary, *written]))
    raise Exit(_exit_code(report))


def _exit_code(report: Report) -> int:
    if report.nothing_checked:
        return COULD_NOT_RUN
    return _FAULTS_FOUND if report.faults else 0
