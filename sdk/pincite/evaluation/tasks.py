"""Tell from a labelled file which model it measures."""

from pathlib import Path
from typing import Literal

from pincite.common.json_lines import first_fields


def task_of(path: Path) -> Literal["passages", "cases", "problems", "marks"]:
    """What a labelled file measures."""
    suffix = path.suffix.lower()
    if path.is_dir():
        return "problems" if (path / "test.tsv").exists() else "cases"
    if suffix in (".tsv", ".xml", ".zip"):
        return "cases" if suffix == ".zip" else "problems"
    if suffix == ".json":
        with path.open("rb") as file:
            return "cases" if b'"text_paragraphs"' in file.read(100_000) else "problems"
    fields = first_fields(path)
    if "verdict" in fields:
        return "problems"
    if "allegedly_violated_articles" in fields:
        return "cases"
    return "marks" if "provision" in fields and "labels" not in fields else "passages"
