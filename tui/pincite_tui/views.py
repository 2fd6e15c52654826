"""Results in a lawyer's words, for both front ends. Every string goes through `plain`, so none is read as markup."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import groupby

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pincite import Analysis, Explanation, Precedent, Provision, Suggestion, Word
from pincite.law.bluebook import provision_name
from pincite.law.jurisdictions import JURISDICTIONS
from pincite.reports.research import abstention, how_faithful, percent
from pincite.text.cleaning import printable
from pincite.text.terms import COMMON_WORDS

WEAK_GUESSES = "These are only weak guesses:"

_PART_NAMES = {
    "cases": "similar cases",
    "statute": "statute text",
    "words": "words",
    "examples": "model-written examples",
    "neighbours": "nearby sections",
    "prior": "how often cited",
}
_BAR_CELLS = 10
_WORDS_SHOWN = 10
_BRIEF_CHARACTERS = 700


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style, overflow="fold")


def facts(rows: Mapping[str, str]) -> Table:
    table = Table.grid(padding=(0, 2))
    for name, value in rows.items():
        table.add_row(plain(name, "bold"), plain(value))
    return table


def analysis(result: Analysis, text: str, explanations: Sequence[Explanation] = ()) -> Group:
    """The whole result, with long quotations cut short."""
    if result.abstained:
        lines = [plain(abstention(result), "bold"), *([plain(WEAK_GUESSES)] if result.suggestions else [])]
        return Group(*lines, *(headline(rank, s) for rank, s in enumerate(result.suggestions, start=1)))
    blocks: list[RenderableType] = []
    for rank, suggestion in enumerate(result.suggestions, start=1):
        own = [explanation for explanation in explanations if explanation.provision == suggestion.provision.id]
        details = [
            *_provision(suggestion, _BRIEF_CHARACTERS),
            *reasons(suggestion, result, own[0].highlights if own else ()),
        ]
        details += [plain(f"{explanation.note} {how_faithful(explanation)}", "italic") for explanation in own]
        for precedent in suggestion.precedents:
            details += [Text(), *case(precedent, _BRIEF_CHARACTERS)]
        blocks += [headline(rank, suggestion), Padding(Group(*details), (0, 0, 1, 3), expand=False)]
    blocks += _paragraphs(result, text) if len(result.paragraphs) > 1 else []
    return Group(*blocks, *(plain(note, "italic") for note in result.notes))


def _paragraphs(result: Analysis, text: str) -> Iterator[RenderableType]:
    """The selected paragraphs in full and in place. The others are only counted."""
    yield plain("The paragraphs that carry this", "bold")
    for selected, group in groupby(enumerate(result.paragraphs, start=1), key=lambda item: item[1].selected):
        numbered = list(group)
        for number, paragraph in numbered if selected else ():
            supported = ", ".join(map(provision_name, paragraph.provisions))
            yield plain(f"▶ ¶ {number}  {supported}", "bold")
            yield Padding(plain(" ".join(text[paragraph.start : paragraph.end].split())), (0, 0, 0, 2), expand=False)
        if not selected:
            yield plain(
                f"  ¶ {'–'.join(map(str, dict.fromkeys((numbered[0][0], numbered[-1][0]))))} not selected", "dim"
            )
    yield Text()


def headline(rank: int, suggestion: Suggestion, accepted: bool = False) -> Table:
    filled = round(suggestion.confidence * _BAR_CELLS)
    marks = (("accepted", accepted), ("already cited", suggestion.already_cited), ("procedural", suggestion.procedural))
    words = Text.assemble(
        plain(suggestion.bluebook, "bold"),
        f"  {'█' * filled}{'░' * (_BAR_CELLS - filled)}\xa0{percent(suggestion.confidence)}",
        *(plain(f"  [{mark}]", "italic") for mark, due in marks if due),
        plain(f"\n{suggestion.provision.heading}"),
    )
    row = Table.grid(padding=(0, 1))
    row.add_row(f"{rank}.", words)
    return row


def reasons(suggestion: Suggestion, result: Analysis, words: Sequence[Word] = ()) -> Iterator[Text]:
    if len(result.paragraphs) > 1 and suggestion.paragraphs:
        numbers = {paragraph.start: number for number, paragraph in enumerate(result.paragraphs, start=1)}
        yield plain("Your paragraphs: " + ", ".join(f"¶ {numbers[own.start]}" for own in suggestion.paragraphs))
    strongest = sorted(words or suggestion.words, key=lambda word: -word.score)
    if telling := list(dict.fromkeys(word.text for word in strongest if word.text.lower() not in COMMON_WORDS)):
        yield plain(f"Your words: {', '.join(telling[:_WORDS_SHOWN])}")
    parts = sorted(asdict(suggestion.parts).items(), key=lambda part: -part[1])
    names = {**_PART_NAMES, **JURISDICTIONS[result.law].score_names}
    shown = ", ".join(f"{names[name]} {value:+.1f}" for name, value in parts if abs(value) >= 0.05)
    yield plain(f"Score {suggestion.score:.1f}: {shown}", "dim")


def case(precedent: Precedent, limit: int | None) -> Iterator[Text]:
    labels = "".join(f"  [{label}]" for label in precedent.labels)
    yield Text.assemble(plain(precedent.bluebook, "bold"), plain(labels, "italic"))
    if precedent.passage:
        yield _quotation(precedent.passage, limit)
    elif precedent.key_terms:
        yield plain(f"Key terms: {', '.join(precedent.key_terms)}")
    yield plain("  ".join(filter(None, [f"Similarity {precedent.similarity:.2f}", precedent.url])), "dim")


def source_line(provision: Provision) -> Text:
    state = "Text" if provision.text is not None else "In force"
    dated = f"{state} as of {provision.as_of}" if provision.as_of else "Date unknown"
    return plain("  ".join(filter(None, [dated, provision.edition and f"({provision.edition})", provision.url])), "dim")


def _provision(suggestion: Suggestion, limit: int | None) -> Iterator[Text]:
    provision = suggestion.provision
    yield source_line(provision)
    for excerpt in suggestion.excerpts or filter(None, [provision.text]):
        yield _quotation(excerpt, limit)


def _quotation(text: str, limit: int | None) -> Text:
    if limit is None or len(text) <= limit:
        return plain(f"“{text}”")
    return Text.assemble(plain(f"“{text[:limit].rsplit(maxsplit=1)[0]}”"), plain(" [continues]", "dim"))
