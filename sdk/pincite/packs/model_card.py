"""A model card, written from what its run recorded and measured."""

from collections.abc import Mapping
from pathlib import Path
from textwrap import indent
from typing import Any

import tomli_w

CARD = "README.md"

_INTRODUCTIONS = {
    "citations": ("citations model", "Suggests provisions of U.S. federal law for a passage."),
    "rationales": (
        "rationales model",
        "Suggests articles of the Human Rights Convention, and selects the paragraphs behind them.",
    ),
    "reader": ("reader", "An entailment model, which judges whether a text shows a condition."),
    "language-model": ("language model", "It is fine-tuned to say whether a claim follows from a rule and facts."),
    "aligner": ("aligner model", "Predicts which words a person would mark."),
}
"""Each kind of model's title and purpose."""
_LIMITS = """\
- Dev and held-out scores also guided the run's choices, so they run high. A loss is on the training data. Measure it \
on files of your own with `pincite evaluate`.
- It knows only what its data held, and gives leads, not legal advice. Text that came with Pincite for training is \
model-written and model-labelled.
- It can hold names, terms and vectors from its data. If that was confidential, so is this folder."""


def write_card(folder: Path, kind: str, base: str, training: Mapping[str, Any], scores: Mapping[str, float]) -> None:
    """Write a model's card into its folder.

    `training` is the run's record. Its single values make one table, and each of its lists makes another.
    """
    facts = {"base": base}
    tables = {}
    for name, value in training.items():
        if not isinstance(value, list | dict):
            facts[name] = value
        elif isinstance(value, list) and value:
            tables[name.capitalize()] = _table(value)
    sections = {
        "Scores": _named_values("measure", scores),
        "Run": _named_values("fact", facts),
        **tables,
        "Settings": _recipe(kind, training.get("settings", {})),
        "Limits": _LIMITS,
    }
    title, purpose = _INTRODUCTIONS[kind]
    body = "".join(f"\n## {heading}\n\n{text}\n" for heading, text in sections.items())
    (folder / CARD).write_text(f"# Pincite {title}\n\n{purpose}\n{body}", "utf-8")


def _named_values(heading: str, values: Mapping[str, object]) -> str:
    return _table([{heading: name.replace("_", " "), "value": value} for name, value in values.items()])


def _table(rows: list[dict[str, Any]]) -> str:
    if not rows:
        return ""
    headings = list(rows[0])
    lines = [headings, ["---"] * len(headings)]
    for row in rows:
        lines.append([_cell(value) for value in row.values()])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _as_plain_text(value)
    if isinstance(value, float) and not value.is_integer():
        return f"{value:.4g}"
    return f"{value:,.0f}"


def _as_plain_text(text: str) -> str:
    """A file's name must not become markup."""
    if text.replace(" ", "").isalnum():
        return text
    escaped = text.replace("`", "'").replace("|", r"\|")
    one_line = " ".join(escaped.split())
    return f"`{one_line}`"


def _recipe(kind: str, settings: Mapping[str, Any]) -> str:
    given = {name: value for name, value in settings.items() if value is not None}
    return indent(tomli_w.dumps({kind: given}), "    ").rstrip()
