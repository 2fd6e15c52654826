"""Tell from a labelled file which model it measures."""

from pathlib import Path
from typing import Literal

from pincite.common.json_lines import first_fields

_BYTES_SNIFFED = 100_000


def task_of(path: Path) -> Literal["passages", "cases", "problems", "marks"]:
    """Return what a labelled file, or a folder of them, measures."""
    if path.is_dir():
        return "problems" if (path / "test.tsv").exists() else "cases"
    suffix = path.suffix.lower()
    if suffix == ".zip":
        return "cases"
    if suffix in (".tsv", ".xml"):
        return "problems"
    if suffix == ".json":
        with path.open("rb") as file:
            is_from_hudoc = b'"text_paragraphs"' in file.read(_BYTES_SNIFFED)
        return "cases" if is_from_hudoc else "problems"
    fields = first_fields(path)
    if "verdict" in fields:
        return "problems"
    if "allegedly_violated_articles" in fields:
        return "cases"
    if "provision" in fields and "labels" not in fields:
        return "marks"
    return "passages"
