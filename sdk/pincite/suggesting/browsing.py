"""More cases than an analysis shows, and a map of them around a passage."""

from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest

import numpy as np

from pincite.law.draft import Draft
from pincite.library.store import StoredPassage
from pincite.suggesting.precedents import Candidate
from pincite.suggesting.query import Query
from pincite.suggesting.results import Precedent
from pincite.suggesting.suggester import Suggester

_CASES_LISTED = 9
_POINTS_A_PROVISION = 20


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    provision: str | None = None
    """None for the user's own passage."""
    candidate: Candidate | None = field(default=None, repr=False)


class CaseBrowser:
    """The cases near one passage."""

    def __init__(self, suggester: Suggester, passage: str) -> None:
        words = Draft.read(passage).stripped.text
        pack = suggester.pack
        self._query = Query.of(words, pack.encoder.encode(words), pack.contents.index)
        self._finder = suggester.precedent_finder

    @cached_property
    def _found(self) -> list[StoredPassage]:
        return self._finder.search(self._query)

    def courts(self, provision: str) -> list[str]:
        cases = [item.case for item in self._finder.prototypes(provision, self._query)]
        cases += [passage.case for passage in self._found if provision in passage.provisions]
        return sorted({case.court for case in cases if case.court})

    def cases(self, provision: str, court: str | None = None, years: range | None = None) -> tuple[Precedent, ...]:
        return self._finder.find(
            provision,
            self._query,
            self._found,
            _CASES_LISTED,
            lambda case: court in (None, case.court) and (years is None or (case.year or 0) in years),
        )

    def points(self, provisions: list[str]) -> list[Point]:
        """The passage first, then its nearest prototypes, on the two axes along which they differ most."""
        nearest = [(provision, item) for provision in provisions for item in self._nearest(provision)]
        rows = [item.row for _, item in nearest if item.row is not None]
        vectors = np.vstack([self._query.vector, self._finder.index.precedents.vectors[rows]])
        centred = vectors - vectors.mean(0)
        axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
        places = np.pad(centred @ axes.T, ((0, 0), (0, 2 - len(axes))))
        places = (places - places.min(0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
        return [Point(x, y, *owner) for (x, y), owner in zip(places.tolist(), [(None, None), *nearest], strict=True)]

    def case_at(self, point: Point) -> Precedent | None:
        return self._finder.precedent(point.provision, point.candidate) if point.provision and point.candidate else None

    def _nearest(self, provision: str) -> list[Candidate]:
        return nlargest(
            _POINTS_A_PROVISION, self._finder.prototypes(provision, self._query), key=lambda item: item.similarity
        )
