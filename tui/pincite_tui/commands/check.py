"""`pincite check`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from pincite import InputError, write_report
from pincite.documents import read_document
from pincite.reports import report_format
from pincite.reports.outline import summary
from pincite_tui.commands import options
from pincite_tui.report_view import report_view
from pincite_tui.terminal import progress_bar, show, show_json, tell


def check(
    file: Annotated[Path, Argument(help="A PDF, DOCX, Markdown or text file.")],
    out: Annotated[
        list[Path] | None, Option("--out", "-o", help="Write the report to a .html, .docx, .md or .json file.")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Let --out replace a file.")] = False,
    as_json: options.JsonOption = False,
    pack: options.PackOption = None,
    library: options.LibraryOption = None,
    no_library: options.NoLibraryOption = False,
    device: options.DeviceOption = options.Device.cpu,
) -> None:
    """Check a brief's citations and quotations. Exits 0 with no faults, 1 with faults, 2 if it cannot run."""
    document = read_document(file)
    for path in out or ():
        report_format(path)
        if path.exists() and path.samefile(file):
            raise InputError(f"{path} is the document being checked. Give the report another name.")
        if path.exists() and not overwrite:
            raise InputError(f"{path} already exists. Give another name, or add --overwrite.")
    with progress_bar() as progress:
        report = options.load(options.Law.us, pack, library, no_library, device, progress).check(
            document, progress=progress
        )
    for path in out or ():
        write_report(report, path)
    if as_json:
        show_json(report.to_dict())
    elif not out:
        show(*report_view(report))
    tell(" ".join([summary(report), *(f"Wrote {path}." for path in out or ())]))
    raise Exit(1 if report.faults else 0)
