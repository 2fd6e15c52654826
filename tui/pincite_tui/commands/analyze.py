"""`pincite analyze`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pincite.documents import MAX_FILE_BYTES, decode, read_document
from pincite.draft import Draft
from pincite_tui import views
from pincite_tui.commands import options
from pincite_tui.terminal import progress_bar, show, show_json, tell


def analyze(
    file: Annotated[
        str, Argument(metavar="[FILE|-]", help="A text, Markdown, DOCX or PDF file; - for standard input.")
    ] = "-",
    top: Annotated[int, Option(help="How many provisions to suggest.")] = 5,
    hide_procedural: Annotated[
        bool, Option("--hide-procedural", help="Leave out jurisdiction, appeal, venue and the like.")
    ] = False,
    as_json: options.JsonOption = False,
    law: options.LawOption = options.Law.us,
    pack: options.PackOption = None,
    library: options.LibraryOption = None,
    no_library: options.NoLibraryOption = False,
    device: options.DeviceOption = options.Device.cpu,
) -> None:
    """Suggest provisions for a passage, with the cases behind each."""
    text = _standard_input() if file == "-" else _file(Path(file))
    Draft.require_usable(text)  # before a first use downloads anything
    with progress_bar() as progress:
        pincite = options.load(law, pack, library, no_library, device, progress)
        analysis = pincite.analyze(text, top, hide_procedural=hide_procedural, progress=progress)
    if as_json:
        show_json(analysis.to_dict())
    else:
        show(views.analysis(analysis))


def _file(path: Path) -> str:
    document = read_document(path)
    if document.unread:
        tell(document.unread)
    return document.text


def _standard_input() -> str:
    if sys.stdin.isatty():
        tell("Paste a passage, then press Enter and Ctrl+D (on Windows, Ctrl+Z and Enter).")
    return decode(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "Standard input")
