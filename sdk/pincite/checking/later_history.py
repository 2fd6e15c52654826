"""Warn of a case with later history that the document does not own up to."""

import re
from dataclasses import replace

from pincite.checking.brief import Brief
from pincite.checking.cases import CaseChecker
from pincite.checking.consistency import Cited
from pincite.checking.findings import CheckedCitation, Verdict, combined
from pincite.checking.mention import Mention
from pincite.law.cases.facts import History

_REACH = 300
_DONE_TO_IT = r"(?:overruled|overturned|abrogated|superseded|disapproved|retired|rev['’]d|reversed|vacated)"
# Only parentheticals and a few small words may stand between, or the word may be about something else.
_SAID_AFTER = re.compile(
    r"(?: ?\((?:[^()]|\([^()]*\))*\))*[,;]? \(?"
    r"(?:(?:which|was|were|has|had|been|is|since|later|now|itself|partly|partially|aff['’]d|in|part|and),? )*"
    rf"{_DONE_TO_IT}\b"
)
_SAID_BEFORE = re.compile(
    r"\b(?:overrul|overturn|abrogat|supersed|retir|revers|vacat)(?:e|es|ed|ing|s)?,? (?:[\w'’]+,? ){0,4}$"
    r"|\b(?:rev|vacat)['’]g,? $"
)


def with_history(brief: Brief, cited: Cited, cases: CaseChecker) -> Cited:
    """Give each citation of a case its history. A full one gets a warning, unless the document tells of it anywhere."""
    histories = {mention.start: cases.history(mention) for mention, _ in cited if mention.kind == "case"}
    treated = [mention for mention, _ in cited if histories.get(mention.start)]
    told = {mention.key for mention in treated if _is_told(brief, mention, histories[mention.start])}
    in_full = {mention.key for mention in treated if mention.form == "full"}
    marked = []
    for mention, citation in cited:
        if history := histories.get(mention.start):
            stands_for_it = mention.form == "full" or mention.key not in in_full
            marked.append((mention, _with_history(citation, history, warn=stands_for_it and mention.key not in told)))
        else:
            marked.append((mention, citation))
    return marked


def _with_history(citation: CheckedCitation, history: tuple[History, ...], *, warn: bool) -> CheckedCitation:
    sentences = " ".join(map(str, history))
    verdict = citation.verdict
    if not warn:
        verdict = Verdict(verdict.status, f"{verdict.detail} {sentences}")
    elif verdict.outcome == "ok":
        verdict = Verdict("later history", sentences)
    else:
        verdict = combined([verdict, Verdict("later history", sentences)])
    return replace(citation, verdict=verdict, history=history)


def _is_told(brief: Brief, mention: Mention, history: tuple[History, ...]) -> bool:
    """Whether the words beside the citation tell of a later event, or its paragraph says who overruled it."""
    first, last = brief.paragraphs[brief.paragraph_at(mention.start)]
    before = brief.text[max(mention.start - _REACH, first) : mention.start]
    if _SAID_AFTER.match(brief.text, mention.end, mention.end + _REACH) or _SAID_BEFORE.search(before):
        return True
    paragraph = brief.text[first:last]
    is_said = re.search(_DONE_TO_IT, paragraph) is not None
    return is_said and any(_opening_word(event.by) in paragraph for event in history if event.by)


def _opening_word(later: str) -> str:
    """The word by which a later case or an act is known: "Loper", or "Booker" for "United States v. Booker"."""
    return re.sub(r"^(?:United States v\.|In re|Ex parte) ", "", later).split()[0].rstrip(",")
