"""The model-written passages that the app offers."""

import tomllib
from dataclasses import dataclass
from functools import cache

from pincite.common.paths import ASSETS
from pincite.law.body import Law


@dataclass(frozen=True)
class Example:
    title: str
    text: str
    law: Law = "us"


@cache
def examples() -> list[Example]:
    return [Example(**fields) for fields in tomllib.loads((ASSETS / "examples.toml").read_text("utf-8"))["example"]]
