"""`pincite evaluate`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from pincite import evaluation
from pincite.corpus.reading import read_rows
from pincite.corpus.records import LabelledText
from pincite_tui import views
from pincite_tui.commands import options
from pincite_tui.terminal import progress_bar, show, show_json

_NAMES = {
    "passages": "Labelled passages",
    "hit_at_1": "hit@1",
    "hit_at_5": "hit@5",
    "section_mean_hit_at_1": "hit@1, mean over sections",
    "section_mean_hit_at_5": "hit@5, mean over sections",
    "abstained": "Abstained on",
    "confident": "Top confidence 0.8 or more",
    "confident_right": "Of those, right",
    "calibration_error": "Calibration error",
    "unlabelled": "Passages with no label",
    "unlabelled_abstained": "Of those, abstained on",
}


def evaluate(
    file: Annotated[Path, Argument(help="JSON Lines, each with 'text' and 'labels'.")],
    as_json: options.JsonOption = False,
    law: options.LawOption = options.Law.us,
    pack: options.PackOption = None,
    library: options.LibraryOption = None,
    no_library: options.NoLibraryOption = False,
    device: options.DeviceOption = options.Device.cpu,
) -> None:
    """Measure a pack on labelled passages."""
    rows = list(read_rows(file, LabelledText))
    with progress_bar() as progress:
        pincite = options.load(law, pack, library, no_library, device, progress)
        scores = asdict(evaluation.evaluate(pincite, rows, progress))
    if as_json:
        show_json(scores)
        return
    facts = {"Library": str(pincite.library.path) if pincite.library else "none"}
    show(views.facts(facts | {_NAMES[name]: str(value) for name, value in scores.items() if value is not None}))
