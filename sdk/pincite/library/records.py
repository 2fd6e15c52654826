"""What a source yields, beyond the rows of the provisions and opinions formats."""

from collections.abc import Generator
from dataclasses import dataclass

from pincite.datasets.passages import Passage
from pincite.datasets.records import JudgmentRow
from pincite.law.cases.records import OpinionRow
from pincite.law.records import ProvisionRecord


@dataclass(frozen=True)
class OpinionInPassages:
    """An opinion that training has already cut."""

    row: OpinionRow
    passages: list[Passage]


@dataclass(frozen=True)
class Skipped:
    """Something that was not read, wholly or in part, although the import went on."""

    reason: str


Record = ProvisionRecord | OpinionRow | OpinionInPassages | JudgmentRow | Skipped


@dataclass(frozen=True)
class Source:
    """One file's records, which are read as they are asked for."""

    records: Generator[Record, None, None]
    in_folder: bool
    """Whether the file was only found in a folder, and not named by the user."""
