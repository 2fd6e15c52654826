"""The Harbor Rules: "Harbor R. 7(a)", "HR 7", and "the Mooring Rule" for rule 7."""

import re

from pincite.law.body import AuthorityId, Body, Sign
from pincite.law.citation import Citation, Scan
from pincite.law.holdings import Finding
from pincite.law.records import IN_FORCE, ProvisionRow
from pincite.law.sources import FileFormat

LAST_RULE = 20
HEADER = b"HARBOR RULES\n"

_ID = re.compile(r"Harbor R\. (\d+)")
_MENTION = re.compile(
    r"(?:(?P<full>Harbor R\.|HR)|Rule) (?P<number>\d+)(?P<subsection>(?:\(\w\))*)|(?P<name>the Mooring Rule)"
)


def _recognises(file, name):
    return file.read(len(HEADER)) == HEADER


def _read(file, name):
    for block in file.read().removeprefix(HEADER).decode().split("\n\n"):
        title, _, text = block.strip().partition("\n")
        number, _, heading = title.partition(". ")
        yield ProvisionRow(id=f"Harbor R. {number}", heading=heading, text=text, status=IN_FORCE, as_of="2025")


class HarborRules(Body):
    key = "harbor"
    name = "Harbor Rules"
    unit = "rule"
    law = "us"
    kind = "regulation"
    signs = (Sign(3, r"\bharbormaster\b"),)
    formats = (FileFormat("the Harbor Rules", ".harbor", _recognises, _read),)

    def parse_id(self, text):
        return AuthorityId(text, self) if _ID.fullmatch(text) else None

    def bluebook(self, authority, subsection):
        return f"Port {authority.text}{subsection}"

    def link(self, authority):
        return f"https://harbor.example/{_number(authority)}"

    def scan(self, text):
        citations = []
        cited_in_full = set()
        for match in _MENTION.finditer(text):
            if match["name"]:
                citations.append(Citation("Harbor R. 7", "", *match.span(), "name"))
            elif match["full"] or match["number"] in cited_in_full:
                cited_in_full.add(match["number"])
                form = "full" if match["full"] else "short"
                citations.append(Citation(f"Harbor R. {match['number']}", match["subsection"], *match.span(), form))
        return Scan(citations, [(found.start, found.end) for found in citations if found.form != "name"])

    def absence(self, authority, held, known):
        if _number(authority) > LAST_RULE:
            return Finding("no such section", f"The Harbor Rules end at {LAST_RULE}.")
        return super().absence(authority, held, known)

    def published_files(self, downloader, titles):
        return {"The Harbor Rules": "https://harbor.example/2025.harbor"}


def _number(authority):
    return int(_ID.fullmatch(authority.text)[1])
