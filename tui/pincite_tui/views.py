"""Results in a lawyer's words, for both front ends. Every string goes through `plain`, so none is read as markup."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pincite import Analysis, Precedent, Provision, Suggestion
from pincite.text.cleaning import printable

ABSTAINED = "Pincite does not know. No federal provision is likely enough for this text."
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
_BRIEF_CHARACTERS = 700


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style, overflow="fold")


def facts(rows: Mapping[str, str]) -> Table:
    table = Table.grid(padding=(0, 2))
    for name, value in rows.items():
        table.add_row(plain(name, "bold"), plain(value))
    return table


def analysis(result: Analysis) -> Group:
    """The whole result, with long quotations cut short."""
    if result.abstained:
        lines = [plain(ABSTAINED, "bold"), *([plain(WEAK_GUESSES)] if result.suggestions else [])]
        return Group(*lines, *(headline(rank, s) for rank, s in enumerate(result.suggestions, start=1)))
    blocks: list[RenderableType] = []
    for rank, suggestion in enumerate(result.suggestions, start=1):
        details = [*_provision(suggestion, _BRIEF_CHARACTERS), *reasons(suggestion)]
        for precedent in suggestion.precedents:
            details += [Text(), *case(precedent, _BRIEF_CHARACTERS)]
        blocks += [headline(rank, suggestion), Padding(Group(*details), (0, 0, 1, 3), expand=False)]
    return Group(*blocks, *(plain(note, "italic") for note in result.notes))


def headline(rank: int, suggestion: Suggestion) -> Table:
    filled = round(suggestion.confidence * _BAR_CELLS)
    share = f"{suggestion.confidence:.0%}" if suggestion.confidence >= 0.005 else "<1%"
    marks = (("already cited", suggestion.already_cited), ("procedural", suggestion.procedural))
    words = Text.assemble(
        plain(suggestion.provision.id + suggestion.subsection, "bold"),
        f"  {'█' * filled}{'░' * (_BAR_CELLS - filled)}\xa0{share}",
        *(plain(f"  [{mark}]", "italic") for mark, due in marks if due),
        plain(f"\n{suggestion.provision.heading}"),
    )
    row = Table.grid(padding=(0, 1))
    row.add_row(f"{rank}.", words)
    return row


def provision_pane(suggestion: Suggestion) -> Group:
    provision = suggestion.provision
    lines = [plain(f"{provision.id}. {provision.heading}", "bold"), *_provision(suggestion, None)]
    if suggestion.subsection and provision.text:
        lines += [Text(), plain("The whole section", "bold"), plain(provision.text)]
    return Group(*lines)


def cases_pane(suggestion: Suggestion) -> Group:
    lines = [line for precedent in suggestion.precedents for line in (*case(precedent, None), Text())]
    return Group(*lines or [plain("No case that Pincite knows cites this section.")])


def reasons(suggestion: Suggestion) -> Iterator[Text]:
    if suggestion.words:
        yield plain("Your words: " + ", ".join(" ".join(word.text.split()) for word in suggestion.words))
    parts = sorted(asdict(suggestion.parts).items(), key=lambda part: -part[1])
    shown = ", ".join(f"{_PART_NAMES[name]} {value:+.1f}" for name, value in parts if abs(value) >= 0.05)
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
