"""Words that someone marked as the reason for a provision. They are stored only when the user asks."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, model_validator

from pincite.common.atomic import write_file
from pincite.common.json_lines import Required, Row, read_rows
from pincite.common.paths import marks_path
from pincite.law.finding import provision_id
from pincite.text.cleaning import Span


class Marked(Row):
    format: Literal[1] = 1
    provision: Annotated[Required, AfterValidator(provision_id)]
    text: str
    marks: tuple[Span, ...]
    """Spans of the text. A file may instead put them between ⟦ and ⟧."""

    @model_validator(mode="before")
    @classmethod
    def _inline(cls, fields: Any) -> Any:
        if not isinstance(fields, dict) or "marks" in fields or not isinstance(fields.get("text"), str):
            return fields
        found = re.finditer("⟦[^⟦⟧]*⟧", fields["text"])
        marks = [(match.start() - 2 * n, match.end() - 2 * n - 2) for n, match in enumerate(found)]
        if len(re.findall("[⟦⟧]", fields["text"])) != 2 * len(marks):
            raise ValueError("each ⟦ needs its ⟧")
        return fields | {"text": re.sub("[⟦⟧]", "", fields["text"]), "marks": marks}

    @model_validator(mode="after")
    def _inside_the_text(self) -> Self:
        if not self.marks or not all(0 <= start < end <= len(self.text) for start, end in self.marks):
            raise ValueError("give at least one mark, and only marks inside the text")
        return self

    def covers(self, words: list[Span]) -> np.ndarray:
        return np.array([any(a < end and start < b for a, b in self.marks) for start, end in words], dtype=bool)


def save_marks(marked: Marked, path: Path | None = None) -> Path:
    """Marks on the same text and provision take the place of earlier ones."""
    path = path or marks_path()
    kept = list(read_rows(path, Marked)) if path.exists() else []
    rows = [row for row in kept if (row.text, row.provision) != (marked.text, marked.provision)]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path.resolve(), "".join(f"{row.model_dump_json()}\n" for row in [*rows, marked]).encode())
    return path


def f1(chosen: np.ndarray, marked: np.ndarray) -> float:
    """How well the chosen words agree with the marked ones. Both are masks."""
    both = float((chosen & marked).sum())
    return 2 * both / max(int(chosen.sum() + marked.sum()), 1)
