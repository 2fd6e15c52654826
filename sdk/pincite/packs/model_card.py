"""A model card, written from what its run recorded and measured."""

from collections.abc import Mapping
from pathlib import Path
from textwrap import indent
from typing import Any

import tomli_w

CARD = "README.md"

_PURPOSES = {
    "citations": "Suggests sections of the U.S. Code for a passage.",
    "rationales": "Suggests articles of the Human Rights Convention, and selects the paragraphs behind them.",
    "entailment": "Judges whether a sentence shows a condition, for the built-in reasoner.",
    "reasoner": "A language model, fine-tuned to say whether a claim follows from a rule and facts.",
    "aligner": "Predicts which words a person would mark.",
}
_LIMITS = """\
- Dev and held-out scores also guided the run's choices, so they run high. A loss is on the training data. Measure it \
on files of your own with `pincite evaluate`.
- It knows only what its data held, and gives leads, not legal advice. Text that came with Pincite for training is \
model-written and model-labelled.
- It can hold names, terms and vectors from its data. If that was confidential, so is this folder."""


def write_card(folder: Path, kind: str, base: str, training: Mapping[str, Any], scores: Mapping[str, float]) -> None:
    lists = {name: rows for name, rows in training.items() if isinstance(rows, list) and rows}
    facts = {name: value for name, value in training.items() if not isinstance(value, list | dict)}
    parts = {
        "Scores": _table([{"measure": name.replace("_", " "), "value": value} for name, value in scores.items()]),
        "Run": _table([{"fact": name.replace("_", " "), "value": v} for name, v in ({"base": base} | facts).items()]),
        **{name.capitalize(): _table(rows) for name, rows in lists.items()},
        "Settings": _recipe(kind, training.get("settings", {})),
        "Limits": _LIMITS,
    }
    sections = "".join(f"\n## {title}\n\n{text}\n" for title, text in parts.items())
    (folder / CARD).write_text(f"# Pincite {kind} model\n\n{_PURPOSES[kind]}\n{sections}", "utf-8")


def _table(rows: list[dict[str, Any]]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(map(_cell, row.values()) for row in rows)] if rows else []
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cell(value: object) -> str:
    if isinstance(value, str) and value.replace(" ", "").isalnum():
        return value
    if isinstance(value, str):  # a file's name must not become markup
        return "`{}`".format(" ".join(value.replace("`", "'").replace("|", r"\|").split()))
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) and value % 1 else f"{value:,.0f}"


def _recipe(kind: str, settings: Mapping[str, Any]) -> str:
    given = {name: value for name, value in settings.items() if value is not None}
    return indent(tomli_w.dumps({kind: given}), "    ").rstrip()
