"""`pincite train`"""

import tomllib
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from typer import Argument, Option, Typer

from pincite import InputError
from pincite.common.paths import marks_path
from pincite_tui.cli.options import Device
from pincite_tui.cli.terminal import progress_bar, show_json, tell

commands = Typer(
    help="Train a model of your own (needs the 'train' extra). After a kill, repeat the command to resume.",
    no_args_is_help=True,
)


class Target(StrEnum):
    labels = "labels"
    pseudo_explanations = "pseudo-explanations"
    own_explanations = "own-explanations"


Out = Annotated[Path, Option(help="A new folder for the run.")]
Config = Annotated[str | None, Option(help="A TOML recipe, or one of Pincite's: legal-bert, papers.")]
Sets = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Any setting of a recipe; see docs/training.md.")
]
Encoder = Annotated[str | None, Option(help="A Hugging Face name or a folder [default: MiniLM-L6].")]
Epochs = Annotated[int | None, Option(help="Passes over the data.")]
TrainingDevice = Annotated[Device | None, Option(help="[default: auto, which takes a GPU if there is one]")]
Seed = Annotated[int | None, Option(help="The same seed repeats a run [default: 0].")]


@commands.command()
def citations(
    out: Out,
    opinions: Annotated[list[Path] | None, Argument(help="Files in the opinions format.")] = None,
    provisions: Annotated[Path | None, Option(help="The Code, in the provisions format.")] = None,
    dev: Annotated[
        Path | None, Option(help="Opinions or labelled passages to choose on [default: one case in ten].")
    ] = None,
    patterns: Annotated[
        list[Path] | None, Option(help="Labelled fact patterns [default: Pincite's model-written ones].")
    ] = None,
    encoder: Encoder = None,
    top_labels: Annotated[int | None, Option(help="Keep only the most cited sections, with a dense head.")] = None,
    config: Config = None,
    sets: Sets = None,
    epochs: Epochs = None,
    seed: Seed = None,
    device: TrainingDevice = None,
) -> None:
    """Train the citation model. `pincite export` then makes a pack of the run."""
    own = {"opinions": opinions, "provisions": provisions, "dev": dev, "patterns": patterns, "top_labels": top_labels}
    if _train("citations", out, config, sets, own, encoder=encoder, epochs=epochs, seed=seed, device=device):
        tell(f"Next: pincite export {out} --out PACK")


@commands.command()
def rationales(
    out: Out,
    cases: Annotated[
        list[Path] | None, Argument(help="ecthr_cases files or their zip, or HUDOC judgments or their folder.")
    ] = None,
    convention: Annotated[Path | None, Option(help="The Convention, in the provisions format.")] = None,
    dev: Annotated[Path | None, Option(help="Cases to choose on [default: the zip's, or one in six].")] = None,
    encoder: Encoder = None,
    read_all: Annotated[bool, Option("--all", help="HierBERT-ALL: read every paragraph, with no mask.")] = False,
    config: Config = None,
    sets: Sets = None,
    epochs: Epochs = None,
    seed: Seed = None,
    device: TrainingDevice = None,
) -> None:
    """Train the Convention model, which selects the paragraphs behind its prediction."""
    own = {"cases": cases, "convention": convention, "dev": dev, "architecture": "all" if read_all else None}
    if _train("rationales", out, config, sets, own, encoder=encoder, epochs=epochs, seed=seed, device=device):
        tell(f"Next: pincite export {out} --out PACK")


@commands.command()
def entailment(
    out: Out,
    conditions: Annotated[
        list[Path] | None, Argument(help="Judged conditions, or a ContractNLI file, beside the model-written ones.")
    ] = None,
    model: Annotated[str | None, Option(help="An entailment model [default: the reader's own].")] = None,
    leave_out: Annotated[list[str] | None, Option(help="A ContractNLI hypothesis to keep from training.")] = None,
    start: Annotated[Path | None, Option(help="A run to go on from.")] = None,
    config: Config = None,
    sets: Sets = None,
    epochs: Epochs = None,
    seed: Seed = None,
    device: TrainingDevice = None,
) -> None:
    """Train the built-in reasoner's entailment model."""
    own = {"conditions": conditions, "model": model, "left_out": leave_out, "start": start}
    if _train("entailment", out, config, sets, own, epochs=epochs, seed=seed, device=device):
        tell(f"Next: pincite export us --reasoner {out} --out PACK")


@commands.command()
def reasoner(
    out: Out,
    problems: Annotated[list[Path] | None, Argument(help="Problems, in any format that `evaluate` reads.")] = None,
    target: Annotated[Target | None, Option(help="What it learns to write [default: labels].")] = None,
    model: Annotated[str | None, Option(help="A language model [default: flan-t5-small].")] = None,
    config: Config = None,
    sets: Sets = None,
    epochs: Epochs = None,
    seed: Seed = None,
    device: TrainingDevice = None,
) -> None:
    """Fine-tune a language model to answer reasoning problems."""
    own = {"problems": problems, "target": target, "model": model}
    if _train("reasoner", out, config, sets, own, epochs=epochs, seed=seed, device=device):
        tell(f"Use it with: --model {out} --approach zero-shot (or no-instruction, if it was trained without one)")


@commands.command()
def aligner(
    marks: Annotated[list[Path] | None, Argument(help="Files of marks [default: those saved from the app].")] = None,
    out: Annotated[Path | None, Option(help="A new folder for the aligner.")] = None,
    use: Annotated[bool, Option("--use", help="Put it to use, if it scores no worse than the present one.")] = False,
    starter: Annotated[bool, Option("--starter", help="Learn from the model-labelled passages alone.")] = False,
    own_only: Annotated[bool, Option("--own-only", help="Leave the model-labelled passages out.")] = False,
    config: Config = None,
    sets: Sets = None,
    seed: Seed = None,
) -> None:
    """Learn which words you mark, and report held-out scores (needs the 'explain' extra)."""
    if not (marks or starter or config):
        if not marks_path().exists():
            raise InputError("No marks have been saved. Mark words in the app and save them, or give a file of marks.")
        marks = [marks_path()]
    from pincite.training.aligner.fitting import put_to_use

    with TemporaryDirectory() as scratch:
        folder = out or Path(scratch, "aligner")
        own = {"marks": () if starter else marks, "with_model_labelled": False if own_only else None}
        _train("aligner", folder, config, sets, own, seed=seed)
        tell(f"It is now in use, from {put_to_use(folder)}." if use else "It is not in use. To use it, add --use.")


def _train(
    kind: str, out: Path, config: str | None, sets: list[str] | None, own: dict[str, Any], **common: object
) -> bool:
    """False in every process but the first. What is not given keeps the recipe's value, or else the default."""
    given = _assigned(sets or []) | {
        name: str(value) if isinstance(value, StrEnum) else value
        for name, value in (own | common).items()
        if value not in (None, [])
    }
    if reserved := given.keys() & {"config", "progress"}:  # `train` would take these for its own arguments
        raise InputError(f"The {kind} model has no setting '{min(reserved)}'.")
    from pincite.training import train

    with progress_bar() as progress:
        scores = train(kind, out, config=config, progress=progress, **given)
    if scores:
        show_json(scores)
    return bool(scores)


def _assigned(sets: list[str]) -> dict[str, Any]:
    """A value is read as TOML, or else is a string: no shell keeps the quotes round one."""
    values: dict[str, Any] = {}
    for name, equals, written in (assignment.partition("=") for assignment in sets):
        if not equals:
            raise InputError(f"Write --set {name} as NAME=VALUE, such as --set epochs=3.")
        try:
            value = tomllib.loads(f"value = {written}")["value"]
        except (tomllib.TOMLDecodeError, RecursionError):
            value = written
        table, _, key = name.strip().partition(".")
        earlier = values.get(table)
        values[table] = (earlier if isinstance(earlier, dict) else {}) | {key: value} if key else value
    return values
