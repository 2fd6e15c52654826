"""Options that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from pincite import InputError, Pincite
from pincite.progress import Progress


class Law(StrEnum):
    us = "us"


class Device(StrEnum):
    cpu = "cpu"
    cuda = "cuda"


LawOption = Annotated[Law, Option("--law", help="The body of law, which chooses the starter pack.")]
PackOption = Annotated[Path | None, Option("--pack", help="A pack's folder, in place of the starter pack.")]
LibraryOption = Annotated[Path | None, Option("--library", help="A library file, in place of your own.")]
NoLibraryOption = Annotated[bool, Option("--no-library", help="Use the pack alone.")]
DeviceOption = Annotated[Device, Option("--device", help="Where the model runs.")]
JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]


def load(
    law: Law, pack: Path | None, library: Path | None, no_library: bool, device: Device, progress: Progress
) -> Pincite:
    if library and no_library:
        raise InputError("Give --library or --no-library, not both.")
    return Pincite.load(
        pack or law.value, library=False if no_library else library, device=device.value, progress=progress
    )
