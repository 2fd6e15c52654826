"""The labels of a provision's subdivisions, which a pack keeps so that citations are checked with no library."""

from collections import Counter
from collections.abc import Collection

from pincite.law.bodies import authority_id
from pincite.law.holdings import Finding
from pincite.law.locating import REPEALED_LINE, inline_labels
from pincite.law.records import ProvisionRow
from pincite.law.subdivisions import label_of, path_of

# A label that ends in one of these says more than that the subdivision exists.
_MAY_HAVE_MORE = "*"
_REPEALED = "!"


def subdivision_labels(row: ProvisionRow) -> list[str]:
    """Return the label of each subdivision of a provision, such as "(b)(6)", for `KnownProvisions.subdivisions`.

    A label ends in "*" where the subdivisions below it cannot all be listed, and in "!" where it is repealed.
    """
    authority = authority_id(row.id)
    tree = authority.body.subdivisions(row.text) if authority else []
    endings: dict[tuple[str, ...], str] = {}
    for part in tree:
        for depth in range(1, len(part.path) + 1):
            endings.setdefault(part.path[:depth], "")
        if part.path and REPEALED_LINE.match(row.text, part.start, part.end):
            endings[part.path] = _REPEALED
    for part in tree:
        for label, _ in inline_labels(row.text[part.start : part.end]):
            endings[*part.path, label] = _MAY_HAVE_MORE
    # Where two lines have one label, the tree of that subsection cannot be trusted.
    lines = Counter(part.path for part in tree if part.path and row.text[part.start] == "(")
    for path, count in lines.items():
        if count > 1:
            endings[path[:1]] = _MAY_HAVE_MORE
    return [label_of(path) + ending for path, ending in endings.items()]


def find_among_labels(name: str, labels: Collection[str], subsection: str, dated: str) -> Finding:
    """Say whether a provision in force has the subsection, from its labels alone.

    Args:
        name: The provision's citation.
        dated: Which facts the finding rests on, for the end of a sentence.
    """
    path = path_of(subsection)
    cited = label_of(path)
    if not path or cited in labels or cited + _MAY_HAVE_MORE in labels:
        return Finding("found", f"It exists, {dated}.")
    if cited + _REPEALED in labels:
        return Finding("repealed", f"The subsection is repealed, {dated}.")
    if any(label_of(path[:depth]) + _MAY_HAVE_MORE in labels for depth in range(1, len(path))):
        return Finding("not checked", f"{name} exists, but this subdivision can only be found in its text.")
    return Finding("no such subsection", f"{name} has no {cited}, {dated}.")
