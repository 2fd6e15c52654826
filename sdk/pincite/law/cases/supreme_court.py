"""The Supreme Court's cases are cited to the United States Reports wherever that citation is known."""

import re
from collections.abc import Iterable
from functools import cache

from pincite.common.paths import ASSETS

TABLE = ASSETS / "law" / "supreme-court-reporter.tsv"
"""Pairs of one case's S. Ct. and U.S. citations."""

_UNITED_STATES_REPORTS = re.compile(r"\d+ U\. ?S\. \d+")


def us_citation(citations: Iterable[str]) -> str | None:
    """Return the U.S. citation of the case that has these citations, or None if none is known."""
    known = list(citations)
    for citation in known:
        if _UNITED_STATES_REPORTS.fullmatch(citation):
            return citation
    for citation in known:
        if "Ct." in citation and (found := _table().get(citation.replace("S.Ct.", "S. Ct."))):
            return found
    return None


@cache
def _table() -> dict[str, str]:
    return dict(line.split("\t") for line in TABLE.read_text("utf-8").splitlines())
