"""`pincite export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pincite_export import export_pack
from pincite_tui.cli.terminal import progress_bar, show_json, tell


def export(
    source: Annotated[str, Argument(help="A training run's folder, or a starter pack such as 'us'.")],
    out: Annotated[Path, Option(help="A new folder for the pack.")],
    starter: Annotated[
        bool, Option("--starter", help="Leave out the base model, to be downloaded on first use.")
    ] = False,
    fp32: Annotated[bool, Option("--fp32", help="Do not quantise; for a GPU.")] = False,
    reasoner: Annotated[Path | None, Option(help="An entailment run, in place of Pincite's own.")] = None,
    no_reasoner: Annotated[bool, Option("--no-reasoner", help="Leave out the entailment model.")] = False,
) -> None:
    """Write a pack that runs without torch or a network (needs the 'export' extra)."""
    with progress_bar() as progress:
        manifest = export_pack(
            source,
            out,
            starter=starter,
            quantise=not fp32,
            reasoner=False if no_reasoner else reasoner,
            progress=progress,
        )
    show_json(manifest.scores)
    tell(f"Wrote a {manifest.form} pack. Use it with: pincite --pack {out}")
