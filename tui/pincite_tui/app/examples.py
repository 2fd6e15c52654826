"""The model-written passages that the app offers."""

import tomllib
from dataclasses import dataclass
from functools import cache

from pincite.laws import Law
from pincite.places import ASSETS


@dataclass(frozen=True)
class Example:
    title: str
    text: str
    law: Law = "us"


@cache
def examples() -> list[Example]:
    return [Example(**fields) for fields in tomllib.loads((ASSETS / "examples.toml").read_text("utf-8"))["example"]]
