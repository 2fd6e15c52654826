"""The Federal Rules as the Code's publisher marks them up, in the appendices to titles 11, 18 and 28."""

import re
from collections.abc import Iterator
from typing import IO

from pincite.common.archives import local_name, xml_root
from pincite.law.records import IN_FORCE, OutlinedProvision, ProvisionRow
from pincite.law.rules.sets import BANKRUPTCY, CRIMINAL, SETS, RuleSet, rule_link
from pincite.law.sources import FileFormat
from pincite.law.uslm import Element, Release, heading_of, outline_of, title_of_rules

_ONLY_SET_OF_TITLE = {11: BANKRUPTCY, 18: CRIMINAL}
_NUMBER = re.compile(r"\d+(?:\.\d+|A)?")
_GONE = re.compile(r"(?i:abrogated|repealed|rescinded|reserved|(?P<transferred>transferred|renumbered))\b")


def _is_appendix(file: IO[bytes], name: str) -> bool:
    root = xml_root(file, name)
    return local_name(root) == "uscDoc" and title_of_rules(root) is not None


def _read(file: IO[bytes], name: str) -> Iterator[OutlinedProvision]:
    """Identifiers differ between releases, so a rule is known by its file, the headings above it and its number."""
    title = title_of_rules(xml_root(file, name))
    release = Release(file, name)
    seen: set[str] = set()
    for element in release.provisions("courtRule"):
        rules = _set_of(element, title)
        label = element.find("{*}num")
        number = "" if label is None else label.get("value", "")
        # Supplemental rules come last, and some reuse the numbers of the Civil Rules.
        if rules and _NUMBER.fullmatch(number) and rules.rule_id(number) not in seen:
            seen.add(rules.rule_id(number))
            yield _rule(element, rules, number, release)


APPENDIX = FileFormat("the Federal Rules in USLM XML", ".xml", _is_appendix, _read)


def _set_of(rule: Element, title: int | None) -> RuleSet | None:
    for ancestor in rule.iterancestors():
        heading = heading_of(ancestor).lower()
        if "supplemental rules" in heading:
            return None
        for rules in SETS.values():
            if f"rules of {rules.subject.lower()}" in heading:
                return rules
    return _ONLY_SET_OF_TITLE.get(title or 0)


def _rule(element: Element, rules: RuleSet, number: str, release: Release) -> OutlinedProvision:
    heading = heading_of(element)
    text, tree = outline_of(element)
    status = element.get("status", "operational")
    # The publisher leaves some abrogated rules unmarked.
    if status == "operational" and not text and (gone := _GONE.search(heading)):
        status = "transferred" if gone["transferred"] else "repealed"
    row = ProvisionRow.model_construct(
        id=rules.rule_id(number),
        heading=heading,
        text=text,
        status=IN_FORCE if status == "operational" else status,
        as_of=release.as_of,
        url=rule_link(rules, number),
        edition=release.edition,
    )
    return OutlinedProvision(row, tree)
