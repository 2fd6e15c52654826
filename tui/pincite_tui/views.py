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
# A smaller part of a score would be shown as 0.0.
_LEAST_PART_SHOWN = 0.05


def plain(text: str, style: str = "") -> Text:
    """Text as it is written, without the control characters that a terminal would obey."""
    return Text(printable(text), style, overflow="fold")


def one_line(text: str) -> str:
    """The text with one space for each run of white space."""
    return " ".join(text.split())


def spaced(*notes: str | None) -> str:
    """The notes that there are, side by side."""
    return "  ".join(note for note in notes if note)


def name_and_year(name: str, year: int | None) -> str:
    """A case as a list names it."""
    return f"{name} ({year or 'year unknown'})"


def facts(rows: Mapping[str, str]) -> Table:
    """Two columns: names in bold, and their values."""
    table = Table.grid(padding=(0, 2))
    for name, value in rows.items():
        table.add_row(plain(name, "bold"), plain(value))
    return table


def analysis(result: Analysis, text: str, explanations: Sequence[Explanation] = ()) -> Group:
    """The whole result for a text, with long quotations cut short."""
    if result.abstained:
        return Group(*_weak_guesses(result))
    blocks: list[RenderableType] = []
    for rank, suggestion in enumerate(result.shown, start=1):
        details = Group(*_details(suggestion, result, explanations))
        blocks.append(headline(rank, suggestion))
        blocks.append(Padding(details, (0, 0, 1, 3), expand=False))
    if len(result.paragraphs) > 1:
        blocks.extend(_paragraphs(result, text))
    blocks.extend(plain(note, "italic") for note in result.notes)
    return Group(*blocks)


def headline(rank: int, suggestion: Suggestion, accepted: bool = False) -> Table:
    """A suggestion's citation, confidence and labels, above its act and its heading."""
    filled = round(suggestion.confidence * _BAR_CELLS)
    bar = ("█" * filled).ljust(_BAR_CELLS, "░")
    labels = {"accepted": accepted, "already cited": suggestion.already_cited, "procedural": suggestion.procedural}
    words = Text.assemble(plain(suggestion.bluebook, "bold"), f"  {bar}\xa0{percent(suggestion.confidence)}")
    for label, applies in labels.items():
        if applies:
            words.append(plain(f"  [{label}]", "italic"))
    if suggestion.provision.description:
        words.append(plain(f"\n{suggestion.provision.description}"))
    row = Table.grid(padding=(0, 1))
    row.add_row(f"{rank}.", words)
    return row


def reasons(suggestion: Suggestion, result: Analysis, words: Sequence[Word] = ()) -> Iterator[Text]:
    """The paragraphs, the words and the parts of the score behind a suggestion. `words` replace its own."""
    if len(result.paragraphs) > 1 and suggestion.paragraphs:
        numbers = {paragraph.start: number for number, paragraph in enumerate(result.paragraphs, start=1)}
        names = [f"¶ {numbers[paragraph.start]}" for paragraph in suggestion.paragraphs]
        yield plain(f"Your paragraphs: {', '.join(names)}")
    if strongest := _strongest_words(words or suggestion.words):
        yield plain(f"Your words: {', '.join(strongest)}")
    yield plain(f"Score {suggestion.score:.1f}: {_score_parts(suggestion, result)}", "dim")


def case(precedent: Precedent, limit: int | None) -> Iterator[Text]:
    """A case's citation, then its passage up to `limit` characters or else its key terms, and then its link."""
    labels = "".join(f"  [{label}]" for label in precedent.labels)
    yield Text.assemble(plain(precedent.bluebook, "bold"), plain(labels, "italic"))
    if precedent.passage:
        yield _quotation(precedent.passage, limit)
    elif precedent.key_terms:
        yield plain(f"Key terms: {', '.join(precedent.key_terms)}")
    yield plain(spaced(f"Similarity {precedent.similarity:.2f}", precedent.url), "dim")


def source_line(provision: Provision) -> Text:
    """A provision's date, edition and link."""
    state = "Text" if provision.text is not None else "In force"
    date = f"{state} as of {provision.as_of}" if provision.as_of else "Date unknown"
    edition = f"({provision.edition})" if provision.edition else None
    return plain(spaced(date, edition, provision.url), "dim")


def _weak_guesses(result: Analysis) -> Iterator[RenderableType]:
    yield plain(abstention(result), "bold")
    if result.suggestions:
        yield plain(WEAK_GUESSES)
    for rank, suggestion in enumerate(result.shown, start=1):
        yield headline(rank, suggestion)


def _details(suggestion: Suggestion, result: Analysis, explanations: Sequence[Explanation]) -> Iterator[Text]:
    provision = suggestion.provision
    yield source_line(provision)
    for excerpt in suggestion.excerpts:
        yield _quotation(excerpt, _BRIEF_CHARACTERS)
    if provision.text and not suggestion.excerpts:
        yield _quotation(provision.text, _BRIEF_CHARACTERS)
    relevant = [explanation for explanation in explanations if explanation.provision == provision.id]
    yield from reasons(suggestion, result, relevant[0].highlights if relevant else ())
    for explanation in relevant:
        yield plain(f"{explanation.note} {how_faithful(explanation)}", "italic")
    for precedent in suggestion.precedents:
        yield Text()
        yield from case(precedent, _BRIEF_CHARACTERS)


def _paragraphs(result: Analysis, text: str) -> Iterator[RenderableType]:
    """The selected paragraphs in full and in place. The others are only counted."""
    yield plain("The paragraphs that carry this", "bold")
    numbered = enumerate(result.paragraphs, start=1)
    for is_selected, run in groupby(numbered, key=lambda item: item[1].selected):
        if not is_selected:
            first, *others = [number for number, _ in run]
            numbers = f"{first}–{others[-1]}" if others else str(first)
            yield plain(f"  ¶ {numbers} not selected", "dim")
            continue
        for number, paragraph in run:
            provisions = ", ".join(map(provision_name, paragraph.provisions))
            yield plain(f"▶ ¶ {number}  {provisions}", "bold")
            yield Padding.indent(plain(one_line(text[paragraph.start : paragraph.end])), 2)
    yield Text()


def _strongest_words(words: Sequence[Word]) -> list[str]:
    by_score = sorted(words, key=lambda word: word.score, reverse=True)
    uncommon = [word.text for word in by_score if word.text.lower() not in COMMON_WORDS]
    distinct = list(dict.fromkeys(uncommon))
    return distinct[:_WORDS_SHOWN]


def _score_parts(suggestion: Suggestion, result: Analysis) -> str:
    names = {**_PART_NAMES, **JURISDICTIONS[result.law].score_names}
    parts = sorted(asdict(suggestion.parts).items(), key=lambda part: part[1], reverse=True)
    return ", ".join(f"{names[name]} {value:+.1f}" for name, value in parts if abs(value) >= _LEAST_PART_SHOWN)


def _quotation(text: str, limit: int | None) -> Text:
    if limit is None or len(text) <= limit:
        return plain(f"“{text}”")
    whole_words = text[:limit].rsplit(maxsplit=1)[0]
    return Text.assemble(plain(f"“{whole_words}”"), plain(" [continues]", "dim"))
