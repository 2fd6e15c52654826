"""The bodies of law that Pincite knows."""

from pincite.law.body import AuthorityId, Body
from pincite.law.cfr.body import Regulations
from pincite.law.constitution.body import Constitution
from pincite.law.convention.body import Convention
from pincite.law.rules.body import FederalRules
from pincite.law.us_code.body import UsCode

BODIES: dict[str, Body] = {
    UsCode.key: UsCode(),
    Constitution.key: Constitution(),
    FederalRules.key: FederalRules(),
    Regulations.key: Regulations(),
    Convention.key: Convention(),
}


def default_bodies() -> list[str]:
    """Return the keys of the bodies of law that are fetched when none is named."""
    return [body.key for body in BODIES.values() if body.is_fetched_by_default]


def authority_id(text: str) -> AuthorityId | None:
    """Parse an id, such as "42 U.S.C. § 1983". A corpus may name a law that no body knows: that is None."""
    for body in BODIES.values():
        if authority := body.parse_id(text):
            return authority
    return None
