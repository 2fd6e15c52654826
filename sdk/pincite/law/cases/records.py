"""A court's opinion, as a source gives it and the library stores it."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator

from pincite.common.json_lines import Required, Row
from pincite.law.cases.bluebook import report_key
from pincite.law.cases.supreme_court import us_citation

Kind = Literal["majority", "concurrence", "dissent", "other", "unsplit", "facts", "document"]

LATER_HISTORY = "Later history is not checked: a case may have been reversed, overruled or superseded."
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


def case_labels(kind: Kind, unpublished: bool) -> tuple[str, ...]:
    """What must be shown beside a case, so that it is not taken for a court's binding holding."""
    return tuple(filter(None, [_KIND_LABELS[kind], "unpublished" if unpublished else ""]))


def _day(written: object) -> str | None:
    """Any other way of writing a date could be misread, so it is left unknown and shows as a blank."""
    match = re.match(r"\d{4}-\d\d-\d\d", str(written).strip())
    return match[0] if match else None


def _one_line(written: str) -> str:
    return " ".join(written.split())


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
    """An opinion with its text: one line of an opinions file."""

    text: str

    def case(self, kind: Kind) -> Case:
        """What names this opinion, with another kind."""
        return Case(**{**self.model_dump(exclude={"text"}), "kind": kind})
