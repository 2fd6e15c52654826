"""Which provisions and subdivisions existed at training, so that a citation can be checked with no library.

It is stored as compressed text, with a line for each provision: its id, its status and its subdivisions' labels, with
tabs between them. Only a check unpacks it.
"""

import lzma
from collections.abc import Collection, Iterable

from pincite.law.holdings import KnownProvisions
from pincite.law.known import subdivision_labels
from pincite.law.records import IN_FORCE, ProvisionRow


def inventory_line(row: ProvisionRow) -> str:
    """Return a provision's line."""
    status = " ".join(row.status.split())
    labels = subdivision_labels(row) if status == IN_FORCE else []
    return "\t".join([row.id, status, *labels])


def pack_inventory(lines: Iterable[str]) -> bytes:
    """Return the lines as a pack stores them."""
    return lzma.compress("\n".join(sorted(lines)).encode())


def unpack_inventory(packed: bytes, as_of: str | None, complete: Collection[str]) -> KnownProvisions:
    """Return what `pack_inventory` stored.

    Args:
        packed: The stored lines.
        as_of: The date of the law that they list.
        complete: The keys of the bodies of law that they list whole.
    """
    subdivisions = {}
    statuses = {}
    for line in lzma.decompress(packed).decode().split("\n"):
        provision, status, *labels = line.split("\t")
        subdivisions[provision] = labels
        if status != IN_FORCE:
            statuses[provision] = status
    return KnownProvisions(frozenset(subdivisions), as_of, subdivisions, statuses, complete)
