"""A lawyer's draft, choices and marks. It is saved only when they ask."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from pincite.archives import read_file
from pincite.corpus.reading import describe
from pincite.errors import InputError
from pincite.folders import write_file
from pincite.laws import Law

FORMAT_VERSION = 1
SUFFIX = ".pincite"
MAX_FILE_BYTES = 100_000_000

Choice = Literal["accepted", "dismissed"]


class Matter(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    format: int = FORMAT_VERSION
    law: Law = "us"
    text: str = ""
    choices: dict[str, Choice] = {}
    marks: dict[str, tuple[tuple[int, int], ...]] = {}
    """For each provision, the spans of the text that the user marked."""
    claim: str = ""
    rule: str = ""
    allegations_true: bool = False

    def __repr__(self) -> str:
        return "Matter()"

    __str__ = __repr__

    def save(self, path: Path) -> None:
        write_file(path, f"{self.model_dump_json(indent=1)}\n".encode(), private=True)

    @classmethod
    def open(cls, path: Path) -> "Matter":
        data = read_file(path, MAX_FILE_BYTES)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB for a matter.")
        try:
            fields = json.loads(data)
            if (version := fields["format"]) != FORMAT_VERSION:
                raise InputError(f"{path} has format {version}; this Pincite reads {FORMAT_VERSION}. Upgrade Pincite.")
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(f"{path} is damaged: {describe(error)}.") from None
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(f"{path} is damaged, or is not a Pincite matter.") from None
