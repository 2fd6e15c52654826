"""The model-written passages that the app offers."""

import tomllib
from dataclasses import dataclass
from functools import cache

from pincite.common.paths import ASSETS
from pincite.law.body import Law


@dataclass(frozen=True)
class Example:
    """A passage to try the app on."""

    title: str
    text: str
    law: Law = "us"


@cache
def examples() -> list[Example]:
    """Every example, in the order that the welcome screen lists them."""
    tables = tomllib.loads((ASSETS / "examples.toml").read_text("utf-8"))["example"]
    return [Example(**fields) for fields in tables]


def examples_of(law: Law) -> list[Example]:
    """The examples under one law."""
    return [example for example in examples() if example.law == law]
