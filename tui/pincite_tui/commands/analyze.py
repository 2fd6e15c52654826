"""`pincite analyze`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pincite import Memo, Research, write_report
from pincite.draft import Draft
from pincite.explaining.sampling import SAMPLES
from pincite.explaining.views import require_view
from pincite_tui import views
from pincite_tui.commands import options
from pincite_tui.commands.inputs import read_text, require_writable
from pincite_tui.terminal import progress_bar, show, show_json, tell


def analyze(
    file: Annotated[
        str, Argument(metavar="[FILE|-]", help="A text, Markdown, DOCX or PDF file; - for standard input.")
    ] = "-",
    top: Annotated[int, Option(help="How many provisions to suggest.")] = 5,
    hide_procedural: Annotated[
        bool, Option("--hide-procedural", help="Leave out jurisdiction, appeal, venue and the like.")
    ] = False,
    view: Annotated[
        str | None, Option(help="Explain each suggestion: faithful, aligned, lime, shap and others; see docs/words.md.")
    ] = None,
    alignment: Annotated[float | None, Option(help="From 0, the faithful view, to 1, the aligned one.")] = None,
    seed: Annotated[int, Option(min=0, help="For the views that sample.")] = 0,
    out: options.ReportsOption = None,
    overwrite: options.OverwriteOption = False,
    as_json: options.JsonOption = False,
    law: options.LawOption = options.Law.us,
    pack: options.PackOption = None,
    library: options.LibraryOption = None,
    no_library: options.NoLibraryOption = False,
    device: options.DeviceOption = options.Device.auto,
) -> None:
    """Suggest provisions for a passage, with the cases behind each."""
    require_view(view or "faithful", alignment, SAMPLES)
    require_writable(out, [Path(file)], overwrite)
    text = read_text(file)
    Draft.require_usable(text)  # before a first use downloads anything
    with progress_bar() as progress:
        pincite = options.load(law, pack, library, no_library, device, progress)
        memo = Memo()
        analysis = pincite.analyze(text, top, hide_procedural=hide_procedural, progress=progress, memo=memo)
        explanations = [
            pincite.explain(
                text, s.provision.id, view or "faithful", alignment=alignment, seed=seed, progress=progress, memo=memo
            )
            for s in analysis.suggestions
            if view or alignment is not None
        ]
    research = Research(text, analysis, explanations)
    for path in out or ():
        write_report(research, path)
        tell(f"Wrote {path}.")
    if as_json:
        show_json(analysis.to_dict() | ({"explanations": research.to_dict()["explanations"]} if explanations else {}))
    elif not out:
        show(views.analysis(analysis, text, explanations))
