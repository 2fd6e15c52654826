"""The library's contents on a terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pincite import Library
from pincite.library import Changes
from pincite.library.lookup import Hit, StoredText
from pincite_tui.views import facts, plain

_OUTCOMES = {"added": "added", "replaced": "replaced", "removed": "removed", "kept": "already there"}


def status(library: Library) -> Table:
    held = library.status()
    sections = sum(title.sections for title in held.titles.values())
    by_date: dict[str, list[str]] = {}
    for number, title in held.titles.items():
        by_date.setdefault(title.newest or "an unknown date", []).append(str(number))
    return facts(
        {"Library": f"{library.path} (format {held.format})", "U.S. Code": f"{sections:,} sections"}
        | {f"  as of {date}": f"titles {', '.join(numbers)}" for date, numbers in by_date.items()}
        | {
            "Convention": f"{held.convention_articles:,} articles",
            "Cases": f"{held.decisions:,} decisions, {held.opinions:,} opinions",
            "Strasbourg cases": f"{held.strasbourg_cases:,}",
            "Your own files": f"{held.own_files:,}",
        }
    )


def changes(made: Changes) -> Text:
    lines = [
        f"{name}: " + ", ".join(f"{count:,} {_OUTCOMES[outcome]}" for outcome, count in counts.items())
        for name, counts in (("Provisions", made.provisions), ("Opinions and documents", made.opinions))
        if counts
    ]
    return plain("\n".join(lines) or "Nothing was added.")


def hits(found: list[Hit]) -> Iterator[RenderableType]:
    for hit in found:
        yield Text.assemble(
            plain(hit.citation, "bold"), plain(f"  [{hit.title}]" if hit.is_case and hit.title else f"  {hit.title}")
        )
        yield Padding(plain(f"“{hit.excerpt}”\n{hit.url or ''}"), (0, 0, 1, 2), expand=False)


def texts(found: list[StoredText]) -> Iterator[RenderableType]:
    for stored in found:
        yield plain(stored.title, "bold")
        yield plain("  ".join(stored.notes), "dim")
        for depth, words in stored.parts:
            yield Padding(plain(words), (0, 0, 0, 2 * depth), expand=False)
        yield Text()
