"""What a check returns. Offsets count code points in `Report.text`."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

FORMAT_VERSION = 1

Outcome = Literal["ok", "fault", "not checked"]
AuthorityKind = Literal[
    "case", "statute", "convention", "constitution", "regulation", "court rule", "state law", "other"
]
Status = Literal[
    "found", "matches",
    "no such section", "no such subsection", "repealed", "omitted", "transferred", "not in force", "name differs",
    "year differs", "court differs", "parallel differs",
    "differs", "not in the source", "in another subsection", "in a separate opinion",
    "title not in the library", "not in the library", "not checked", "source unclear",
]  # fmt: skip

_NOT_CHECKED = ("title not in the library", "not in the library", "not checked", "source unclear")


@dataclass(frozen=True)
class Verdict:
    status: Status
    detail: str = field(default="", repr=False)
    outcome: Outcome = field(init=False)

    def __post_init__(self) -> None:
        unsure = self.status in _NOT_CHECKED
        outcome = "ok" if self.status in ("found", "matches") else "not checked" if unsure else "fault"
        object.__setattr__(self, "outcome", outcome)


@dataclass(frozen=True)
class CheckedCitation:
    text: str = field(repr=False)
    start: int
    end: int
    kind: AuthorityKind
    authority: str
    """In Bluebook form, with its subsection, where Pincite can read it; otherwise as written."""
    verdict: Verdict


@dataclass(frozen=True)
class Difference:
    """Words of the quotation, and what the source has in their place. Either span may be empty."""

    start: int
    end: int
    source_start: int
    source_end: int
    """These two count in `CheckedQuotation.source_text`."""


@dataclass(frozen=True)
class CheckedQuotation:
    text: str = field(repr=False)
    start: int
    end: int
    verdict: Verdict
    source: str | None = None
    """In Bluebook form, with pin pages where the stored text has page markers."""
    source_text: str | None = field(default=None, repr=False)
    """An exact span of the stored text."""
    differences: tuple[Difference, ...] = ()


@dataclass(frozen=True)
class Omission:
    """A provision that is likely for a paragraph, and that the document cites nowhere. It is not a fault."""

    provision: str
    heading: str
    confidence: float


@dataclass(frozen=True)
class CheckedParagraph:
    number: int
    page: int | None
    place: str
    start: int
    end: int
    citations: tuple[CheckedCitation, ...]
    quotations: tuple[CheckedQuotation, ...]
    omissions: tuple[Omission, ...]


@dataclass(frozen=True)
class Authority:
    """A row of the table of authorities, with the worst verdict on any of its citations."""

    kind: AuthorityKind
    citation: str
    verdict: Verdict
    places: tuple[str, ...]


@dataclass(frozen=True)
class Totals:
    ok: int
    faults: int
    not_checked: int

    @classmethod
    def of(cls, verdicts: Iterable[Verdict]) -> "Totals":
        counts = Counter(verdict.outcome for verdict in verdicts)
        return cls(counts["ok"], counts["fault"], counts["not checked"])


@dataclass(frozen=True)
class Report:
    document: str
    faults: int
    """Among citations and quotations, and one more if some pages could not be read."""
    citation_totals: Totals
    quotation_totals: Totals
    unread: str | None
    notes: tuple[str, ...]
    """What a reader must be told beside the results."""
    versions: dict[str, str]
    authorities: tuple[Authority, ...] = field(repr=False)
    paragraphs: tuple[CheckedParagraph, ...] = field(repr=False)
    text: str = field(repr=False)

    @property
    def citations(self) -> tuple[CheckedCitation, ...]:
        return tuple(citation for paragraph in self.paragraphs for citation in paragraph.citations)

    @property
    def quotations(self) -> tuple[CheckedQuotation, ...]:
        return tuple(quotation for paragraph in self.paragraphs for quotation in paragraph.quotations)

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and dicts, equal to what `pincite check --json` prints."""
        return {"format": FORMAT_VERSION, **json.loads(json.dumps(asdict(self)))}
