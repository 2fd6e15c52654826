"""`pincite train`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from pincite_tui.terminal import progress_bar, show_json, tell

commands = Typer(help="Train a model of your own (needs the 'train' extra).", no_args_is_help=True)


class TrainingDevice(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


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
        manifest = train_citations(sources, out, settings, progress)
    show_json(manifest.scores)
    tell(f"Trained on the {manifest.training['device'].upper()}. Next: pincite export {out} --out PACK")
