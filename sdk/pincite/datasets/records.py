"""The rows of a corpus file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import quote

from pydantic import AfterValidator, Field, model_validator

from pincite.common.json_lines import Required, Row, read_rows
from pincite.common.progress import Progress, silent
from pincite.law.cases.bluebook import BLANK
from pincite.law.cases.records import Case
from pincite.law.convention.grammar import ARTICLE_ID
from pincite.law.finding import provision_id
from pincite.law.records import ProvisionRow, sortable_date

STRASBOURG = "Eur. Ct. H.R."


def read_provisions(path: Path, progress: Progress = silent) -> Iterator[ProvisionRow]:
    """Yield the rows of a provisions file, each with its id in Pincite's spelling."""
    for row in read_rows(path, ProvisionRow, progress):
        yield row.model_copy(update={"id": provision_id(row.id)})


def _article_id(spelling: str) -> str:
    article = provision_id(spelling)
    if not ARTICLE_ID.fullmatch(article):
        raise ValueError("write an article as its number, such as 8 or P1-1")
    return article


class LabelledText(Row):
    """A passage and the sections that would be right for it; none, if it raises no federal statute."""

    text: Required
    labels: tuple[Annotated[Required, AfterValidator(provision_id)], ...]
    case_id: str | None = None


class JudgmentRow(Row):
    """A case of the European Court of Human Rights, as in the ecthr_cases set. Rationales count facts from 0."""

    case_no: Required
    title: Required
    judgment_year: int | None = None
    judgment_date: Annotated[str, AfterValidator(sortable_date)] | None = None
    facts: Annotated[tuple[Required, ...], Field(min_length=1)]
    allegedly_violated_articles: tuple[Annotated[Required, AfterValidator(_article_id)], ...]
    silver_rationales: tuple[int, ...] = ()
    gold_rationales: tuple[int, ...] = ()

    @model_validator(mode="after")
    def _rationales_are_facts(self) -> Self:
        if not all(0 <= place < len(self.facts) for place in self.silver_rationales + self.gold_rationales):
            raise ValueError("a rationale is not the place of one of the facts")
        return self

    @property
    def case(self) -> Case:
        year = self.judgment_year or (int(self.judgment_date[:4]) if self.judgment_date else None)
        number = re.split(r"[;,\s]", self.case_no)[0]
        name = " ".join(self.title.split()).removeprefix("CASE OF ")
        if name.replace(" v. ", "").removesuffix(" v.").isupper():
            name = re.sub(r"(?<= )(?:V\.(?= [^v])|V\.$|And\b|The\b|Of\b)", lambda word: word[0].lower(), name.title())
        # Some sources have lost the State's name.
        name = re.sub(r" v\.(?: (?i:the))?$", f" v. {BLANK}", name)
        return Case(
            id=f"echr:{number}:{year}",
            case_id=f"echr:{number}",
            name=name,
            citation=f"App. No. {number}",
            court=STRASBOURG,
            year=year,
            kind="facts",
            url="https://hudoc.echr.coe.int/eng#" + quote(f'{{"appno":["{number}"]}}', safe="/:"),
        )
