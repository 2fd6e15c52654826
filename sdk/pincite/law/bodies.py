"""The bodies of law that Pincite knows."""

from pincite.law.body import AuthorityId, Body
from pincite.law.convention.body import Convention
from pincite.law.us_code.body import UsCode

BODIES: dict[str, Body] = {
    UsCode.key: UsCode(),
    Convention.key: Convention(),
}


def authority_id(text: str) -> AuthorityId | None:
    """Parse an id, such as "42 U.S.C. § 1983". A card or a corpus may name a law that no body knows: that is None."""
    for body in BODIES.values():
        if authority := body.parse_id(text):
            return authority
    return None
