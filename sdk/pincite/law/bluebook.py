"""A provision's citation, from its id alone."""

from pincite.law.bodies import authority_id


def provision_name(provision: str, subsection: str = "") -> str:
    """Return a provision's citation in Bluebook form. An id of no known body of law stands as it is."""
    authority = authority_id(provision)
    return authority.bluebook(subsection) if authority else provision + subsection


def provision_link(provision: str) -> str | None:
    """Return the address at which a provision can be read, if one is known."""
    authority = authority_id(provision)
    return authority.link if authority else None
