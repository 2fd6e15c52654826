"""Put an applied rule into words."""

import re
from collections.abc import Iterator

from pincite.reasoning.applying import Applied
from pincite.reasoning.findings import Finding
from pincite.reasoning.results import Element, Quote
from pincite.reasoning.rules import Condition, Rule

_AUTHORS = {"model": "Model-written summary, not the law's text", "user": "Your own summary, not the law's text"}


def card_summary(rule: Rule) -> str:
    assert rule.summary_by is not None
    lines = [f"{_AUTHORS[rule.summary_by]}. {rule.title}.", f"{rule.outcome.rstrip('.')} if all of these hold:"]
    lines += [f"{number}. {element.text}" for number, element in enumerate(rule.elements, start=1)]
    lines += [f"Unless: {exception.text}" for exception in rule.exceptions]
    return "\n".join(lines)


def conclusion_of(overall: Finding, elements: list[Applied], exceptions: list[Applied]) -> tuple[str, tuple[str, ...]]:
    """The conclusion, and the facts that are still needed."""
    if overall.status == "not met":
        failed = [applied for applied in elements if applied.finding.status == "not met"]
        applying = [applied for applied in exceptions if applied.finding.status == "met"]
        groups = {"Not met": failed, "An exception applies": applying}
        return " ".join(f"{name}: {_listed(group)}" for name, group in groups.items() if group), ()
    still_open = [applied for applied in exceptions if applied.finding.status == "not addressed"]
    if overall.status == "met":
        caveat = f" Still open, and enough to defeat it: {_listed(still_open)}" if still_open else ""
        return f"Every element is met.{caveat}", ()
    disputed = [applied for applied in still_open if applied.finding.contested]
    needed = tuple(words for applied in elements + disputed for words in _gaps(applied))
    return f"Facts still needed, on whether: {' '.join(needed)}", needed


def element_of(applied: Applied, facts: str, rule: str, is_exception: bool) -> Element:
    condition, finding = applied.condition, applied.finding
    parts = tuple(element_of(part, facts, rule, is_exception) for part in applied.parts)
    own = [Quote(facts[slice(*sentence.span)], *sentence.span) for sentence in finding.evidence]
    inherited = [quote for part in parts if part.status == finding.status != "not addressed" for quote in part.evidence]
    return Element(
        _worded(condition),
        finding.status,
        tuple(dict.fromkeys(own + inherited)),
        finding.detail,
        is_exception,
        condition.logic,
        parts,
        condition.cite,
        condition.judge_made,
        Quote(rule[slice(*condition.span)], *condition.span, "rule") if condition.span else None,
    )


def _listed(group: list[Applied]) -> str:
    return " ".join(map(_said, group))


def _said(applied: Applied) -> str:
    """A heading that Pincite made up says nothing, so its parts speak for it."""
    if applied.parts and applied.condition.text.endswith(":"):
        return _listed([part for part in applied.parts if part.finding.status == applied.finding.status])
    return _worded(applied.condition)


def _worded(condition: Condition) -> str:
    return f"This was not done: {condition.text}" if condition.inverted else condition.text


def _gaps(applied: Applied) -> Iterator[str]:
    finding, condition = applied.finding, applied.condition
    if finding.status != "not addressed":
        return
    inner = [words for part in applied.parts for words in _gaps(part)]
    if condition.logic == "any":
        yield re.sub(r"\.? or: ", "; or: ", " or: ".join(inner)) if condition.text.endswith(":") else condition.text
    else:
        yield from inner or [
            f"{condition.text} {finding.detail}" if finding.detail.startswith("Not stated") else condition.text
        ]
