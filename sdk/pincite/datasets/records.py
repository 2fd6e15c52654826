"""The rows of a corpus file."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import quote

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from pincite.law.bluebook import BLANK, report_key
from pincite.law.cases.supreme_court import us_citation
from pincite.law.finding import find_citations

Kind = Literal["majority", "concurrence", "dissent", "other", "unsplit", "facts", "document"]
Required = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

IN_FORCE = "in force"
STRASBOURG = "Eur. Ct. H.R."
KIND_ORDER = {"majority": 0, "unsplit": 1, "other": 2, "concurrence": 3, "dissent": 4, "facts": 5, "document": 6}
_KIND_LABELS = {
    "majority": "",
    "unsplit": "part of the decision unknown",
    "other": "plurality or separate opinion",
    "concurrence": "concurrence",
    "dissent": "dissent",
    "facts": "from the facts; a violation was alleged, not necessarily found",
    "document": "your own file, not known to be a court's opinion",
}
# Copies of the Code that were made from its web pages keep each footnote call as a Markdown link.
_FOOTNOTE_LINK = r"\[[\w*, ]{0,9}\]\(#[^()\s]{1,60}\)"
_FOOTNOTE_LINKS = re.compile(rf"^(?:{_FOOTNOTE_LINK}[^\S\n]?)+|[^\S\n]?{_FOOTNOTE_LINK}", re.MULTILINE)


def without_footnote_links(text: str) -> str:
    """Take out links such as "[1](#523_1_target)", which are not words of the law."""
    return _FOOTNOTE_LINKS.sub("", text) if "](#" in text else text


def case_labels(kind: Kind, unpublished: bool) -> tuple[str, ...]:
    """What must be shown beside a case, so that it is not taken for a court's binding holding."""
    return tuple(filter(None, [_KIND_LABELS[kind], "unpublished" if unpublished else ""]))


def provision_id(spelling: str) -> str:
    """Let "42 USC 1983" in a corpus mean what it does in a draft."""
    found = find_citations(spelling)
    whole = len(found) == 1 and (found[0].start, found[0].end) == (0, len(spelling))
    return found[0].provision if whole else spelling


def _date(written: str) -> str:
    """Dates are compared as text, and 01/02/2025 could be either of two."""
    match = re.fullmatch(r"(\d{4}(?:-\d\d-\d\d)?)(?:[T ][\d:.+Z-]+)?", written.strip())
    if match is None:
        raise ValueError("write the date as year-month-day, such as 2025-12-29")
    return match[1]


def _day(written: object) -> str | None:
    """Any other way of writing a date could be misread, so it is left unknown and shows as a blank."""
    match = re.match(r"\d{4}-\d\d-\d\d", str(written).strip())
    return match[0] if match else None


def _one_line(written: str) -> str:
    return " ".join(written.split())


def article_id(spelling: str) -> str:
    article = provision_id(spelling)
    if not re.fullmatch(r"(?:P\d\d?-)?\d\d?", article):
        raise ValueError("write an article as its number, such as 8 or P1-1")
    return article


class Row(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class ProvisionRow(Row):
    id: Annotated[Required, AfterValidator(provision_id)]
    heading: Annotated[str, AfterValidator(without_footnote_links)]
    text: Annotated[str, AfterValidator(without_footnote_links)]
    status: Annotated[Required, StringConstraints(to_lower=True)]
    as_of: Annotated[str, AfterValidator(_date)] | None = None
    url: str | None = None
    edition: str | None = None

    @property
    def opening(self) -> str:
        """What a provision prototype encodes: the heading and the first words, which say what it is for."""
        return f"{self.heading}. {' '.join(self.text[:1500].split()[:70])}"


class Case(Row):
    """What names an opinion, without its text."""

    id: Required
    case_id: Required
    name: Required
    citation: Annotated[str, AfterValidator(_one_line)] | None = None
    court: str | None = None
    year: int | None = None
    kind: Kind = "unsplit"
    author: str | None = None
    unpublished: bool = False
    url: str | None = None
    parallel: tuple[str, ...] = ()
    """The same decision's citations in other reporters."""
    date: Annotated[str | None, BeforeValidator(_day)] = None
    """The day of the decision, such as "2006-03-04"."""

    @property
    def best_citation(self) -> str | None:
        """The one to cite it by: for the Supreme Court, the United States Reports wherever that one is known."""
        return us_citation(filter(None, (self.citation, *self.parallel))) or self.citation

    @property
    def reports(self) -> set[str]:
        """A key for each of its reporter citations."""
        citations = (self.citation, self.best_citation, *self.parallel)
        return {key for citation in citations if (key := report_key(citation or ""))}


class OpinionRow(Case):
    text: str

    def case(self, kind: Kind) -> Case:
        return Case(**{**self.model_dump(exclude={"text"}), "kind": kind})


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
    judgment_date: Annotated[str, AfterValidator(_date)] | None = None
    facts: Annotated[tuple[Required, ...], Field(min_length=1)]
    allegedly_violated_articles: tuple[Annotated[Required, AfterValidator(article_id)], ...]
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
