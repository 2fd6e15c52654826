"""More cases than an analysis shows, and a map of them around a passage."""

from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest

import numpy as np

from pincite.law.cases.records import Case
from pincite.law.draft import Draft
from pincite.library.store import StoredPassage
from pincite.suggesting.precedents import Candidate
from pincite.suggesting.query import Query
from pincite.suggesting.results import Precedent
from pincite.suggesting.suggester import Suggester

_CASES_LISTED = 9
_POINTS_A_PROVISION = 20
_AXES = 2
_LEAST_EXTENT = 1e-9


@dataclass(frozen=True)
class Point:
    """A place on the map, from 0 to 1 on each axis."""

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
        """Return the courts that a provision's cases are from."""
        cases = [item.case for item in self._finder.prototypes(provision, self._query)]
        cases += [passage.case for passage in self._found if provision in passage.provisions]
        return sorted({case.court for case in cases if case.court})

    def cases(self, provision: str, court: str | None = None, years: range | None = None) -> tuple[Precedent, ...]:
        """Return a provision's nearest cases: from any court and year, or only from those given."""

        def is_wanted(case: Case) -> bool:
            if court is not None and case.court != court:
                return False
            return years is None or (case.year or 0) in years

        return self._finder.find(provision, self._query, self._found, _CASES_LISTED, is_wanted)

    def points(self, provisions: list[str]) -> list[Point]:
        """Return the passage and then its nearest prototypes, on the two axes along which they differ most."""
        nearest = []
        for provision in provisions:
            nearest += [(provision, candidate) for candidate in self._nearest(provision)]
        rows = [candidate.row for _, candidate in nearest if candidate.row is not None]
        vectors = np.vstack([self._query.vector, self._finder.index.precedents.vectors[rows]])
        passage_place, *places = _principal_components(vectors).tolist()
        points = [Point(*passage_place)]
        for (x, y), (provision, candidate) in zip(places, nearest, strict=True):
            points.append(Point(x, y, provision, candidate))
        return points

    def case_at(self, point: Point) -> Precedent | None:
        """Return the case that a point stands for, or None for the user's own passage."""
        if not point.provision or not point.candidate:
            return None
        return self._finder.precedent(point.provision, point.candidate)

    def _nearest(self, provision: str) -> list[Candidate]:
        candidates = self._finder.prototypes(provision, self._query)
        return nlargest(_POINTS_A_PROVISION, candidates, key=lambda candidate: candidate.similarity)


def _principal_components(vectors: np.ndarray) -> np.ndarray:
    """The first two, each scaled to run from 0 to 1."""
    centred = vectors - vectors.mean(0)
    axes = np.linalg.svd(centred, full_matrices=False).Vh[:_AXES]
    places = np.zeros((len(vectors), _AXES), dtype=vectors.dtype)
    places[:, : len(axes)] = centred @ axes.T  # a lone point has only one axis
    scaled: np.ndarray = (places - places.min(0)) / np.maximum(np.ptp(places, axis=0), _LEAST_EXTENT)
    return scaled
