"""`pincite train`"""

from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from typer import Argument, Option, Typer

from pincite import InputError
from pincite.pack.manifest import Manifest
from pincite.places import marks_path
from pincite_tui.terminal import progress_bar, show_json, tell

commands = Typer(help="Train a model of your own (needs the 'train' extra).", no_args_is_help=True)


class TrainingDevice(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


class Form(StrEnum):
    loss = "loss"
    probability = "probability"
    cosine = "cosine"


class Target(StrEnum):
    labels = "labels"
    pseudo_explanations = "pseudo-explanations"
    own_explanations = "own-explanations"


Weight = Annotated[float | None, Option(min=0, help="This regulariser's weight; 0 switches it off.")]


@commands.command()
def citations(
    opinions: Annotated[list[Path], Argument(help="Files in the opinions format.")],
    provisions: Annotated[Path, Option(help="The Code, in the provisions format.")],
    out: Annotated[Path, Option(help="A new folder for the run.")],
    dev: Annotated[
        Path | None, Option(help="Opinions or labelled passages to choose on [default: one case in ten].")
    ] = None,
    patterns: Annotated[
        list[Path] | None, Option(help="Labelled fact patterns [default: Pincite's model-written ones].")
    ] = None,
    encoder: Annotated[str | None, Option(help="A Hugging Face name or a folder [default: MiniLM-L6].")] = None,
    top_labels: Annotated[
        int | None, Option(min=2, help="Keep only the most cited sections, with a dense head.")
    ] = None,
    epochs: Annotated[int | None, Option(min=0, help="0 leaves the encoder frozen [default: 2].")] = None,
    tuned_layers: Annotated[int | None, Option(min=0, help="Top layers that get an adapter [default: 2].")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    device: TrainingDevice = TrainingDevice.auto,
) -> None:
    """Train the citation model. `pincite export` then makes a pack of the run."""
    from pincite.training import Settings, Sources, train_citations

    sources = Sources(opinions, provisions, dev, patterns, ()) if patterns else Sources(opinions, provisions, dev)
    settings = Settings(
        encoder=encoder or Settings.encoder,
        device=device.value,
        top_labels=top_labels,
        epochs=Settings.epochs if epochs is None else epochs,
        tuned_layers=Settings.tuned_layers if tuned_layers is None else tuned_layers,
        seed=seed,
    )
    with progress_bar() as progress:
        _finish(train_citations(sources, out, settings, progress), out)


@commands.command()
def rationales(
    cases: Annotated[list[Path], Argument(help="ecthr_cases files or their zip, or HUDOC judgments or their folder.")],
    convention: Annotated[Path, Option(help="The Convention, in the provisions format.")],
    out: Annotated[Path, Option(help="A new folder for the run.")],
    dev: Annotated[Path | None, Option(help="Cases to choose on [default: the zip's, or one in six].")] = None,
    encoder: Annotated[str | None, Option(help="A Hugging Face name or a folder [default: MiniLM-L6].")] = None,
    read_all: Annotated[bool, Option("--all", help="HierBERT-ALL: read every paragraph, with no mask.")] = False,
    open_context: Annotated[
        bool, Option("--open-context", help="As in the paper, let unselected paragraphs colour the selected.")
    ] = False,
    sparsity: Weight = None,
    continuity: Weight = None,
    comprehensiveness: Weight = None,
    singularity: Weight = None,
    silver: Weight = None,
    form: Annotated[Form | None, Option(help="What comprehensiveness and singularity compare.")] = None,
    epochs: Annotated[int | None, Option(min=1)] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    device: TrainingDevice = TrainingDevice.auto,
) -> None:
    """Train the Convention model, which selects the paragraphs behind its prediction."""
    from pincite.training import RationaleSettings, RationaleSources, Regularisers, train_rationales

    weights = _given(
        sparsity=sparsity,
        continuity=continuity,
        comprehensiveness=comprehensiveness,
        singularity=singularity,
        silver=silver,
        form=form and form.value,
    )
    settings = RationaleSettings(
        device=device.value,
        architecture="all" if read_all else "ha",
        sealed=not open_context,
        regularisers=Regularisers(**weights),
        **_given(encoder=encoder, epochs=epochs, seed=seed),
    )
    with progress_bar() as progress:
        _finish(train_rationales(RationaleSources(cases, convention, dev), out, settings, progress), out)


@commands.command()
def entailment(
    out: Annotated[Path, Option(help="A new folder for the run.")],
    files: Annotated[
        list[Path] | None, Argument(help="Judged conditions, or a ContractNLI file, beside the model-written ones.")
    ] = None,
    model: Annotated[str | None, Option(help="An entailment model [default: nli-deberta-v3-small].")] = None,
    leave_out: Annotated[list[str] | None, Option(help="A ContractNLI hypothesis to keep from training.")] = None,
    start: Annotated[Path | None, Option(help="A run to go on from.")] = None,
    no_echoes: Annotated[bool, Option("--no-echoes", help="Make no sentences from the conditions' words.")] = False,
    epochs: Annotated[int | None, Option(min=0)] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    device: TrainingDevice = TrainingDevice.auto,
) -> None:
    """Train the built-in reasoner's entailment model."""
    from pincite.training import EntailmentSettings, train_entailment
    from pincite.training.reasoning.entailment import MODEL_WRITTEN

    given = _given(model=model, epochs=epochs, seed=seed, echoes=not no_echoes, start=start and str(start))
    settings = EntailmentSettings(device=device.value, left_out=tuple(leave_out or ()), **given)
    with progress_bar() as progress:
        show_json(train_entailment([*MODEL_WRITTEN, *(files or ())], out, settings, progress).scores)
    tell(f"Next: pincite export us --reasoner {out} --out PACK")


@commands.command()
def reasoner(
    files: Annotated[list[Path], Argument(help="Labelled problems, in any format that `evaluate` reads.")],
    out: Annotated[Path, Option(help="A new folder for the model.")],
    target: Annotated[Target, Option(help="What it learns to write.")] = Target.labels,
    model: Annotated[str | None, Option(help="A language model [default: flan-t5-small].")] = None,
    embedder: Annotated[str | None, Option(help="Chooses pseudo-explanations [default: all-mpnet-base-v2].")] = None,
    no_instruction: Annotated[bool, Option("--no-instruction", help="Leave the instruction out.")] = False,
    epochs: Annotated[int | None, Option(min=1)] = None,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Fine-tune a language model to answer reasoning problems."""
    from pincite.training import ReasonerSettings, train_reasoner

    given = _given(model=model, embedder=embedder, epochs=epochs, seed=seed, target=target.value)
    with progress_bar() as progress:
        show_json(train_reasoner(files, out, ReasonerSettings(instruction=not no_instruction, **given), progress))
    tell(f"Use it with: --model {out} --approach {'no-instruction' if no_instruction else 'zero-shot'}")


@commands.command()
def aligner(
    files: Annotated[list[Path] | None, Argument(help="Files of marks [default: those saved from the app].")] = None,
    out: Annotated[Path | None, Option(help="A new folder for the aligner.")] = None,
    use: Annotated[bool, Option("--use", help="Put it to use, if it scores no worse than the present one.")] = False,
    starter: Annotated[bool, Option("--starter", help="Learn from the model-labelled passages alone.")] = False,
    own_only: Annotated[bool, Option("--own-only", help="Leave the model-labelled passages out.")] = False,
    seed: Annotated[int, Option(min=0)] = 0,
) -> None:
    """Learn which words you mark, and report held-out scores (needs the 'explain' extra)."""
    if not (files or starter or marks_path().exists()):
        raise InputError("No marks have been saved. Mark words in the app and save them, or give a file of marks.")
    from pincite.attribution.aligning import put_to_use, train_aligner

    sources = [] if starter else files or [marks_path()]
    with progress_bar() as progress, TemporaryDirectory() as scratch:
        folder = out or Path(scratch, "aligner")
        manifest = train_aligner(sources, folder, with_model_labelled=not own_only, seed=seed, progress=progress)
        show_json(manifest.scores)
        tell(f"It is now in use, from {put_to_use(folder)}." if use else "It is not in use. To use it, add --use.")


def _given(**settings: object) -> dict[str, Any]:
    """The rest keep the SDK's defaults, which cannot be read here without importing torch."""
    return {name: value for name, value in settings.items() if value is not None}


def _finish(manifest: Manifest, out: Path) -> None:
    show_json(manifest.scores)
    tell(f"Trained on the {manifest.training['device'].upper()}. Next: pincite export {out} --out PACK")
