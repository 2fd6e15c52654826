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
    reader: Annotated[Path | None, Option(help="A run of `pincite train reader`, in place of Pincite's own.")] = None,
    no_reader: Annotated[bool, Option("--no-reader", help="Leave out the reader, which IRAC needs.")] = False,
) -> None:
    """Write a pack that runs without torch or a network (needs the 'export' extra)."""
    with progress_bar() as progress:
        manifest = export_pack(
            source,
            out,
            starter=starter,
            quantise=not fp32,
            reader=False if no_reader else reader,
            progress=progress,
        )
    show_json(manifest.scores)
    tell(f"Wrote a {manifest.form} pack. Use it with: pincite --pack {out}")
