"""Where the Convention can be read, and where an unofficial copy of it can be fetched."""

LINK = "https://www.echr.coe.int/european-convention-on-human-rights"

_TREATIES = (
    "https://raw.githubusercontent.com/statengeneraal/laws-markdown/91556a80a25a3da4234c8039945c6aeef4108d00/verdrag"
)
FILES = {
    "The Convention": (
        f"{_TREATIES}/convention/for/the/protection/of/human/rights/and/fundamental/freedoms/BWBV0001000/README.md"
    ),
    "The Convention's first protocol": (
        f"{_TREATIES}/protocol/to/the/convention/for/the/protection/of/human/rights/and/etc/BWBV0001001/README.md"
    ),
}
