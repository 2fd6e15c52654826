"""What a body of law is to the rest of Pincite. docs/architecture.md shows how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pincite.law.citation import AuthorityKind, Citation, Scan
from pincite.law.holdings import Finding, Holding, KnownProvisions
from pincite.law.locating import find_subsection
from pincite.law.records import ProvisionRow
from pincite.law.sources import Downloader, FileFormat
from pincite.law.subdivisions import Subdivision, subdivisions
from pincite.text.cleaning import Span

Law = Literal["us", "echr"]
"""A pack's name for the set of bodies that it covers."""


class Sign(NamedTuple):
    """Words that hint at which law a text is under. A weight of 3 is enough alone, if nothing tells against it."""

    weight: int
    pattern: str


@dataclass(frozen=True)
class AuthorityId:
    """A provision's id, parsed. Results and files hold only its `text`."""

    text: str
    body: "Body"
    title: int | None = None
    """The numbered title that it stands in, where its body has titles."""
    position: int = 0
    """A number that is close for provisions that stand close together, and far from those of other bodies."""
    is_supplement: bool = False
    """It is a note or an appendix, which can be cited but is never suggested."""

    def bluebook(self, subsection: str = "") -> str:
        """Return its citation."""
        return self.body.bluebook(self, subsection)

    @property
    def link(self) -> str | None:
        """The address at which it can be read."""
        return self.body.link(self)


class Body(ABC):
    """A body of law, such as the U.S. Code.

    A subclass sets the first five attributes and writes `parse_id` and `scan`. The rest have defaults that suit a
    body whose ids are its citations and whose subdivisions are labelled "(a)(1)".
    """

    key: str
    """Its name in a library and in `pincite library fetch`. Libraries store it, so it never changes."""
    name: str
    """What a user is shown, such as "U.S. Code"."""
    unit: str
    """What one of its provisions is called, such as "section"."""
    law: Law
    """The packs that cover it."""
    kind: AuthorityKind
    """The heading that it stands under in a table of authorities."""
    signs: Sequence[Sign] = ()
    formats: Sequence[FileFormat] = ()
    """The files that it is imported from. Any body can also be imported from provisions JSON Lines."""
    titles: Collection[int] = ()
    """The titles that a fetch can be limited to."""
    is_fetched_by_default: bool = True
    """If not, it is too large for that, and must be asked for by title."""
    files_change_in_place: bool = False
    """Its publisher puts each new text at the old address, so its files are downloaded at every fetch."""
    is_often_amended: bool = False
    """An older document may be right about words or subdivisions that the current text lacks."""
    misprint_detail: str = "No provision is numbered in this way. It may be a misprint."

    # Ids

    @abstractmethod
    def parse_id(self, text: str) -> AuthorityId | None:
        """Return the id that the text spells exactly, or None if it is not one of this body's."""

    def bluebook(self, authority: AuthorityId, subsection: str) -> str:
        """Return the citation of a provision, or of a subsection of it."""
        return authority.text + subsection

    def link(self, authority: AuthorityId) -> str | None:
        """Return the address at which a provision can be read."""
        return None

    def was_renumbered_after(self, authority: AuthorityId, year: int) -> bool:
        """Whether the same number meant another law in that year."""
        return False

    def sections_of(self, whole: str) -> list[str]:
        """Return the ids of the provisions in a larger part, as `Citation.whole` names it."""
        return []

    def edited(self, row: ProvisionRow) -> ProvisionRow:
        """Return a row of a provisions file with what this body adds to it or takes from it, such as a heading."""
        return row

    # Grammar

    @abstractmethod
    def scan(self, text: str) -> Scan:
        """Find this body's citations in a whole, cleaned text, so that a short form can lean on what came before.

        Every body scans every text, so each must leave out what may be another's.
        """

    def read_alone(self, spelling: str) -> Citation | None:
        """Read what a user gave as a provision, where `scan` would need more context. Its offsets are not used."""
        return None

    def misprints(self, text: str) -> Iterable[Citation]:
        """Find the citations whose numbers have a shape that this body never uses. A check counts them as faults."""
        return ()

    def unresolved(self, text: str, read_up_to: Container[int]) -> Iterable[Span]:
        """Find what looks like a citation, so that a check can count it even if it was not read.

        Args:
            read_up_to: the ends of the citations that were read.
        """
        return ()

    # Subdivisions

    def subdivisions(self, text: str) -> list[Subdivision]:
        """Return the tree of a provision whose source marked none. With no tree, it is shown and quoted whole."""
        return subdivisions(text)

    def usual_case(self, subsection: str) -> str:
        """Return a subsection that was set in capitals as it is usually written."""
        return subsection

    def find_subsection(
        self, authority: AuthorityId, row: ProvisionRow, tree: list[Subdivision], subsection: str
    ) -> Finding:
        """Say whether a provision in force has the subsection, which may be ""."""
        return find_subsection(authority.bluebook(), row, tree, subsection)

    # Provisions that a library lacks

    def find_without_text(self, authority: AuthorityId, subsection: str) -> Finding | None:
        """Say whether a provision and its subsection exist, if the body knows that by itself."""
        return None

    def absence(self, authority: AuthorityId, held: Holding, known: KnownProvisions) -> Finding:
        """Say what a check may conclude of a provision that the library lacks."""
        return Finding("not in the library", f"The library does not hold this {self.unit}.")

    def not_held(self, authority: AuthorityId, held: Holding) -> str:
        """Return what to tell a user who looks up a provision that the library lacks."""
        return f"The library does not hold {authority.bluebook()}."

    # Its publisher

    def published_files(self, downloader: Downloader, titles: Sequence[int]) -> dict[str, str]:
        """Return the name and address of each file to fetch. Each is in one of `formats`, or is a zip of XML.

        A file is fetched only once, unless `files_change_in_place` is set.

        Raises:
            Unavailable: if the publisher cannot say where the files are.
        """
        return {}
