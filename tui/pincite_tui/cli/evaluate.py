"""`pincite evaluate`"""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pincite import InputError
from pincite.evaluation import evaluate_file
from pincite.evaluation.reasoning import BUILT_IN
from pincite.evaluation.tasks import task_of
from pincite.language.prompts import require_approach
from pincite_tui import views
from pincite_tui.cli import options
from pincite_tui.cli.terminal import progress_bar, show, show_json

_NAMES = {
    "passages": "Labelled passages",
    "hit_at_1": "hit@1",
    "hit_at_5": "hit@5",
    "section_mean_hit_at_1": "hit@1, mean over sections",
    "section_mean_hit_at_5": "hit@5, mean over sections",
    "abstained": "Abstained on",
    "confident": "Top confidence 0.8 or more",
    "confident_right": "Of those, right",
    "unlabelled": "Passages with no label",
    "unlabelled_abstained": "Of those, abstained on",
    "micro_f1": "Micro-F1",
    "macro_f1": "Macro-F1",
    "silver_f1": "Rationale F1, silver",
    "silver_mrp": "Rationale mRP, silver",
    "gold_f1": "Rationale F1, gold",
    "gold_mrp": "Rationale mRP, gold",
    "aligned_f1": "F1, aligned view",
    "faithful_f1": "F1, faithful view",
    "random_f1": "F1, random words",
    "answered_right": "Of those, right",
}


def evaluate(
    file: Annotated[Path, Argument(help="Labelled passages, Strasbourg cases, reasoning problems or marks.")],
    without_mentions: Annotated[
        bool, Option("--without-mentions", help="For Strasbourg cases: take article numbers out of the facts.")
    ] = False,
    approach: Annotated[
        list[str] | None, Option(help="For problems: 'built-in', or a way to ask a language model. Repeat to compare.")
    ] = None,
    provision: Annotated[str | None, Option(help="For problems: use this provision in place of each rule.")] = None,
    aligner: Annotated[Path | None, Option(help="For marks: an aligner's folder [default: the one in use].")] = None,
    limit: Annotated[int | None, Option(min=1, help="Only the first so many.")] = None,
    server: options.ServerOption = None,
    model: options.ModelOption = None,
    allow_remote: options.AllowRemoteOption = False,
    as_json: options.JsonOption = False,
    law: options.LawOption = options.Law.us,
    pack: options.PackOption = None,
    library: options.LibraryOption = None,
    no_library: options.NoLibraryOption = False,
    device: options.DeviceOption = options.Device.auto,
) -> None:
    """Measure a pack, the reasoner, a language model or an aligner on a labelled file."""
    task = task_of(file)
    if task == "cases":
        law = options.Law.echr
    approaches = _approaches(approach, bool(server or model)) if task == "problems" else [BUILT_IN]
    with progress_bar() as progress:
        language_model = options.language_model(server, model, allow_remote, device)
        pincite = options.load(law, pack, library, no_library, device, progress)
        results = [
            evaluate_file(
                pincite,
                file,
                limit=limit,
                without_mentions=without_mentions,
                provision=provision,
                approach=name,
                model=language_model,
                aligner=aligner,
                progress=progress,
            )
            for name in approaches
        ]
    if as_json:
        show_json([asdict(result) for result in results] if task == "problems" else asdict(results[0]))
        return
    show(views.facts({"Library": str(pincite.library.path) if pincite.library else "none"}))
    for result in results:
        show("", views.facts(_worded(vars(result))))


def _approaches(asked: list[str] | None, has_model: bool) -> list[str]:
    if not asked:
        return [BUILT_IN, "zero-shot"] if has_model else [BUILT_IN]
    approaches = [name.lower() for name in asked]
    for name in approaches:
        if name != BUILT_IN:
            require_approach(name)
            if not has_model:
                raise InputError(f"The approach '{name}' needs a language model: give --server or --model.")
    return approaches


def _worded(scores: Mapping[str, object]) -> dict[str, str]:
    rows = {}
    for name, value in scores.items():
        if value is not None:
            label = _NAMES.get(name, name.replace("_", " ").capitalize())
            rows[label] = str(value)
    return rows
