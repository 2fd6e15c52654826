"""`pincite evaluate`"""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pincite import InputError, evaluation
from pincite.corpus.judgments import read_judgments
from pincite.corpus.problems import read_problems
from pincite.corpus.reading import read_rows
from pincite.corpus.records import LabelledText
from pincite.language.prompts import require_approach
from pincite.reasoning.measures import BUILT_IN, evaluate_reasoning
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
    "unlabelled": "Passages with no label",
    "unlabelled_abstained": "Of those, abstained on",
    "micro_f1": "Micro-F1",
    "macro_f1": "Macro-F1",
    "silver_f1": "Rationale F1, silver",
    "silver_mrp": "Rationale mRP, silver",
    "gold_f1": "Rationale F1, gold",
    "gold_mrp": "Rationale mRP, gold",
    "answered_right": "Of those, right",
}


def evaluate(
    file: Annotated[Path, Argument(help="Labelled passages, Strasbourg cases or reasoning problems.")],
    without_mentions: Annotated[
        bool, Option("--without-mentions", help="For Strasbourg cases: take article numbers out of the facts.")
    ] = False,
    approach: Annotated[
        list[str] | None, Option(help="For problems: 'built-in', or a way to ask a language model. Repeat to compare.")
    ] = None,
    provision: Annotated[str | None, Option(help="For problems: use this provision in place of each rule.")] = None,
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
    """Measure a pack, the reasoner or a language model on a labelled file."""
    task = evaluation.task_of(file)
    with progress_bar() as progress:
        if task == "problems":
            problems = read_problems(file)[:limit]
            if provision:
                problems = [problem.model_copy(update={"rule": None, "provision": provision}) for problem in problems]
            approaches = _approaches(approach, bool(server or model))
            language_model = options.language_model(server, model, allow_remote)
            pincite = options.load(law, pack, library, no_library, device, progress)
            results: list[evaluation.Scores] = [
                evaluate_reasoning(pincite, problems, name, language_model, progress) for name in approaches
            ]
        elif task == "cases":
            cases = read_judgments(file, "test")[:limit]
            pincite = options.load(options.Law.echr, pack, library, no_library, device, progress)
            results = [evaluation.evaluate_rationales(pincite, cases, without_mentions, progress)]
        else:
            rows = list(read_rows(file, LabelledText))[:limit]
            pincite = options.load(law, pack, library, no_library, device, progress)
            results = [evaluation.evaluate(pincite, rows, progress)]
    if as_json:
        show_json([asdict(result) for result in results] if task == "problems" else asdict(results[0]))
        return
    show(views.facts({"Library": str(pincite.library.path) if pincite.library else "none"}))
    for result in results:
        show("", views.facts(_worded(vars(result))))


def _approaches(asked: list[str] | None, has_model: bool) -> list[str]:
    approaches = [name.lower() for name in asked or [BUILT_IN, *["zero-shot"] * has_model]]
    for name in approaches:
        if name != BUILT_IN:
            require_approach(name)
            if not has_model:
                raise InputError(f"The approach '{name}' needs a language model: give --server or --model.")
    return approaches


def _worded(scores: Mapping[str, object]) -> dict[str, str]:
    return {
        _NAMES.get(name, name.replace("_", " ").capitalize()): str(value)
        for name, value in scores.items()
        if value is not None
    }
