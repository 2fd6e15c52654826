"""Pincite's grammar for U.S. Code and Convention citations."""

from dataclasses import replace

from pincite.law.citation import Citation
from pincite.law.convention.grammar import convention_citations
from pincite.law.us_code.references import references
from pincite.law.us_code.resolving import code_citations
from pincite.text.cleaning import Traced, clean

__all__ = ["Citation", "find_citations", "take_citations"]


def find_citations(text: str) -> list[Citation]:
    """Every citation of the U.S. Code or the Convention, in order, with offsets into `text`."""
    return take_citations(clean(text))[0]


def take_citations(cleaned: Traced) -> tuple[list[Citation], Traced]:
    """The citations, and the text without any section number, resolved or not.

    An act's name is ordinary words, and stays.
    """
    numbered = list(references(cleaned.text))
    articles = convention_citations(cleaned.text)
    placed = []
    for citation in sorted(code_citations(cleaned.text, numbered) + articles, key=lambda found: found.start):
        start, end = cleaned.original(citation.start, citation.end)
        placed.append(replace(citation, start=start, end=end))
    spans = [(found.start, found.end) for found in numbered] + [(found.start, found.end) for found in articles]
    edits: list[tuple[int, int, str]] = []
    for start, end in sorted(spans):
        if edits and start < edits[-1][1]:
            edits[-1] = (edits[-1][0], max(end, edits[-1][1]), " ")
        else:
            edits.append((start, end, " "))
    return placed, cleaned.replace(edits)
