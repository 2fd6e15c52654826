"""One way to train every model: a TOML recipe, with any of its values given again by the caller."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from pincite.common.json_lines import describe
from pincite.common.paths import ASSETS
from pincite.common.progress import Progress, silent
from pincite.common.toml import read_toml
from pincite.errors import InputError
from pincite.training.aligner.run import AlignerSettings, AlignerSources, train_aligner
from pincite.training.citations.cutting import Sources
from pincite.training.citations.run import train_citations
from pincite.training.language_model.run import ReasonerSettings, ReasonerSources, train_reasoner
from pincite.training.rationales.corpus import RationaleSources
from pincite.training.rationales.fitting import RationaleSettings
from pincite.training.rationales.run import train_rationales
from pincite.training.reader.run import EntailmentSettings, EntailmentSources, train_entailment
from pincite.training.settings import Settings

FORMAT_VERSION = 1
RECIPES = ASSETS / "recipes"

_NAMES_OR_FOLDERS = ("encoder", "model", "embedder", "start")


class Trainer(NamedTuple):
    sources: Any
    settings: Any
    train: Callable[[Any, Path, Any, Progress], dict[str, float]]


TRAINERS = {
    "citations": Trainer(Sources, Settings, train_citations),
    "rationales": Trainer(RationaleSources, RationaleSettings, train_rationales),
    "entailment": Trainer(EntailmentSources, EntailmentSettings, train_entailment),
    "reasoner": Trainer(ReasonerSources, ReasonerSettings, train_reasoner),
    "aligner": Trainer(AlignerSources, AlignerSettings, train_aligner),
}


def train(
    kind: str,
    out: str | PathLike[str],
    /,
    *,
    config: str | PathLike[str] | None = None,
    progress: Progress = silent,
    **given: Any,
) -> dict[str, float]:
    """Train into the new folder `out`, and return the scores. In a team, only the first process gets any.

    `config` is a recipe's file, or the name of one of Pincite's. `given` holds files and settings, and wins over it.
    """
    sources, settings = read_recipe(kind, config, given)
    return TRAINERS[kind].train(sources, Path(out), settings, progress)


def read_recipe(kind: str, config: str | PathLike[str] | None, given: Mapping[str, Any]) -> tuple[Any, Any]:
    """The sources and the settings."""
    if kind not in TRAINERS:
        raise InputError(f"There is no model '{kind}'. Choose from: {', '.join(TRAINERS)}.")
    trainer = TRAINERS[kind]
    files, settings = ([field.name for field in fields(own)] for own in trainer[:2])
    values = _table(kind, _recipe_path(config), files) if config else {}
    for name, value in given.items():
        own = values.get(name)
        values[name] = own | value if isinstance(own, dict) and isinstance(value, dict) else value
    if unknown := [name for name in values if name not in files + settings]:
        raise InputError(f"The {kind} model has no setting '{unknown[0]}'. It has: {', '.join(files + settings)}.")
    values |= {name: str(values[name]) for name in _NAMES_OR_FOLDERS if isinstance(values.get(name), PathLike)}
    try:
        return (
            TypeAdapter(trainer.sources).validate_python({name: values[name] for name in files if name in values}),
            TypeAdapter(trainer.settings).validate_python({name: values[name] for name in settings if name in values}),
        )
    except ValidationError as error:
        raise InputError(f"Cannot train the {kind} model: {describe(error)}.") from None


def _recipe_path(config: str | PathLike[str]) -> Path:
    shipped = {file.stem: file for file in sorted(RECIPES.glob("*.toml"))}
    if isinstance(config, str) and config in shipped:
        return shipped[config]
    if not Path(config).is_file():
        raise InputError(f"There is no recipe '{config}'. Give a TOML file, or one of: {', '.join(shipped)}.")
    return Path(config)


def _table(kind: str, path: Path, files: list[str]) -> dict[str, Any]:
    """Its paths count from the recipe's own folder."""
    recipe = read_toml(path)
    if (version := str(recipe.pop("format", FORMAT_VERSION))) != str(FORMAT_VERSION):
        raise InputError(f"{path} has format {version}; this Pincite reads {FORMAT_VERSION}. Upgrade Pincite.")
    if stray := [name for name, table in recipe.items() if name not in TRAINERS or not isinstance(table, dict)]:
        raise InputError(f"{path}: '{stray[0]}' must stand under the heading of a model, such as [{kind}].")
    if kind not in recipe:
        raise InputError(f"{path} has no [{kind}] table.")

    def placed(value: Any) -> Any:
        return path.resolve().parent / Path(value).expanduser() if isinstance(value, str) else value

    table: dict[str, Any] = recipe[kind]
    for name, value in table.items():
        if name in files:
            table[name] = list(map(placed, value)) if isinstance(value, list) else placed(value)
        elif name in _NAMES_OR_FOLDERS and isinstance(value, str) and placed(value).is_dir():
            table[name] = placed(value)
    return table
