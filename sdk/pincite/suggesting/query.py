"""A passage, ready to be compared with a pack's prototypes and term weights."""

from dataclasses import dataclass

from pincite.packs.index import SectionIndex
from pincite.text.terms import Floats, TermVector, stem_ids


@dataclass(frozen=True, repr=False)
class Query:
    """A passage, with its vector and its terms."""

    text: str
    """A passage, with its citations taken out."""
    vector: Floats
    terms: TermVector
    tokens: Floats | None = None
    """The vectors that `vector` was pooled from, where they were kept."""

    @classmethod
    def of(cls, text: str, vector: Floats, index: SectionIndex, tokens: Floats | None = None) -> "Query":
        """Weigh an encoded passage's terms by a pack's vocabulary."""
        return cls(text, vector, index.terms.vocabulary.vector(stem_ids(text)), tokens)
