"""Citations of the European Convention on Human Rights and its protocols."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pincite.law.citation import Citation, Form

ARTICLE_ID = re.compile(r"(?:P\d\d?-)?\d\d?")
"""An article's id is its number: "8", or "P1-1" in a protocol."""

_LAST_ARTICLE = 59
_LONGEST_SOURCE_NAME = 120
_ORDINALS = {"first": 1, "fourth": 4, "sixth": 6, "seventh": 7, "twelfth": 12, "thirteenth": 13}

_WORD = r"\b(?i:articles?|arts?\b\.?)\s*"
# "Article 8", or the shorthand "A1P1".
_OPENING = re.compile(rf"(?=[Aa])(?:{_WORD}(?=\d)|\bA(?P<article>\d)\s?P(?P<protocol>\d\d?)\b)")
_NUMBER = re.compile(r"\d{1,2}(?![\w/]|\.\d\d)")
_POINT = r"(?:\s?\((?P<point>[a-f])\))?"
# "§ 1", "para. 1", "(1)" or ".1", with any lettered point.
_PARAGRAPH = re.compile(
    rf"(?:,?\s*(?P<sign>§§?|paras?\b\.?|paragraphs?)\s*|\s?\(|\.)(?P<number>\d)(?!\d)(?:(?<=\(\d)\))?{_POINT}"
)
_LINK = r"(?:\s*,\s*(?:(?:and|or)\s+)?|\s+(?:and|or|&|to)\s+|\s?[-–]\s?)"
_NEXT_PARAGRAPH = re.compile(rf"{_LINK}(?P<sign>§\s*|\()?(?P<number>\d)(?!\d|\s*[§(]\s*\d)(?:(?<=\(\d)\))?{_POINT}")
_NEXT_POINT = re.compile(rf"{_LINK}\((?P<point>[a-f])\)")
_NEXT_ARTICLE = re.compile(rf"{_LINK}(?=\d)")
_ASIDE = r"(?:\s\([a-z][^()]{4,60}\))?"
_EUROPEAN = (
    r"E\.?C\.?H\.?R\b|European\s+Convention(?:\s+(?:on|of)\s+Human\s+Rights|(?!\s+(?:on|for)\b))"
    r"|(?:European\s+)?Convention\s+for\s+the\s+Protection\s+of\s+Human\s+Rights(?:\s+and\s+Fundamental\s+Freedoms)?"
)
_PROTOCOL = rf"Protocol\s+(?:(?i:no)\.?\s*)?(?P<protocol>\d\d?)\b|(?P<ordinal>(?i:{'|'.join(_ORDINALS)}))\s+Protocol"
# Not "the Convention on the Rights of the Child" or "the Convention against Torture".
_OTHER_TREATY = r"(?!\s+(?:[Oo]n\s+(?:the\s+)?[A-Z]|for\s+the\s+[A-Z]|[Aa]gainst\s+[A-Z]|[Rr]elating))"
_SOURCE_AFTER = re.compile(
    rf"{_ASIDE},?\s+(?:of\s+)?(?:the\s+)?(?:(?:{_PROTOCOL})(?!\s+to\s+the\s+(?!Convention|European|ECHR))"
    rf"|{_EUROPEAN}|(?P<unnamed>Convention\b{_OTHER_TREATY}))"
)
_SOURCE_BEFORE = re.compile(rf"(?:{_PROTOCOL}|{_EUROPEAN}),?\s*$")
_OTHER_AFTER = re.compile(rf"{_ASIDE}\s+(?:of\s|[A-Z]{{2,}}\b|(?:day|month|year)s?\b)")
_OTHER_BEFORE = re.compile(r"\b(?:Code|Act|Law|Constitution|Const\.|Treaty|Charter|Covenant|[A-Z]{3,}),?\s*$")
_NAMES_EUROPEAN = re.compile(rf"{_EUROPEAN}|European\s+Court\s+of\s+Human|Strasbourg")
_NAMES_OTHER = re.compile(
    r"\b(?:Hague|Warsaw|Montreal|Vienna|Geneva|Berne|Paris|York|Refugee|Tax)\s+(?:\w+\s+)?Convention"
)


def convention_citations(text: str) -> list[Citation]:
    """Each article that the text cites, in order. An article of another treaty or code is left out."""
    openings = list(_OPENING.finditer(text))
    if not openings:
        return []
    # In a text about another treaty, "the Convention" is that treaty.
    means_european = not _NAMES_OTHER.search(text) or bool(_NAMES_EUROPEAN.search(text))
    found: list[Citation] = []
    # For each number, the start of its id as last cited: "", or "P1-" in a protocol. None if it was another law's.
    meanings: dict[str, str | None] = {}
    for opening in openings:
        if opening["article"]:
            found.append(Citation(f"P{opening['protocol']}-{opening['article']}", "", *opening.span()))
        else:
            found += _read(text, opening, means_european, meanings)
    # A bare "Article 8" counts only in a text that cites the Convention in full somewhere.
    return found if any(citation.form == "full" for citation in found) else []


def _read(text: str, opening: re.Match[str], means_european: bool, meanings: dict[str, str | None]) -> list[Citation]:
    items = list(_articles(text, opening.end()))
    if not items:
        return []
    items[0] = replace(items[0], start=opening.start())
    window = (max(opening.start() - _LONGEST_SOURCE_NAME, 0), opening.start())
    after = _SOURCE_AFTER.match(text, items[-1].end)
    other = not after and _OTHER_AFTER.match(text, items[-1].end)
    source = after
    if not after and not other:
        source = _SOURCE_BEFORE.search(text, *window)
    form: Form = "full" if source else "short"
    if after:
        items[-1] = replace(items[-1], end=after.end())
    if source and (means_european or not source.groupdict().get("unnamed")):
        protocol = source["protocol"] or _ORDINALS.get((source["ordinal"] or "").lower())
        meanings.update({item.provision: f"P{protocol}-" if protocol else "" for item in items})
    elif source or other or _OTHER_BEFORE.search(text, *window):
        meanings.update({item.provision: None for item in items})
    citations = []
    for item in items:
        prefix = meanings.get(item.provision, "")
        if prefix is not None and 0 < int(item.provision) <= _LAST_ARTICLE:
            citations.append(replace(item, provision=prefix + item.provision, form=form))
    return citations


def _articles(text: str, position: int) -> Iterator[Citation]:
    while number := _NUMBER.match(text, position):
        items = list(_paragraphs(text, number)) or [Citation(number[0], "", *number.span())]
        yield from items
        link = _NEXT_ARTICLE.match(text, items[-1].end)
        if link is None:
            return
        position = link.end()


def _paragraphs(text: str, article: re.Match[str]) -> Iterator[Citation]:
    match = _PARAGRAPH.match(text, article.end())
    if match is None:
        return
    plural = (match["sign"] or "").rstrip(".").endswith(("§§", "s"))
    start = article.start()
    number = match["number"]
    while match:
        number = match.groupdict().get("number") or number
        point = f" ({match['point']})" if match["point"] else ""
        yield Citation(article[0], f"§ {number}{point}", start, match.end())
        following = _NEXT_PARAGRAPH.match(text, match.end())
        # "Articles 6 § 1 and 8" goes on to another article; "Article 6 §§ 1 and 3" to another paragraph.
        if following and not (plural or following["sign"]):
            following = None
        match = following or _NEXT_POINT.match(text, match.end())
        if match:
            start = match.end() - len(re.sub(rf"^{_LINK}", "", match[0]))
