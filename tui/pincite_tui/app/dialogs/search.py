"""Search the library by words or by citation."""

from collections.abc import Iterable

from rich.text import Text
from textual import on
from textual.widget import Widget
from textual.widgets import Input, OptionList

from pincite import Library, find_citations
from pincite.law.cases.bluebook import report_key
from pincite.law.cases.records import LATER_HISTORY
from pincite.library import lookup
from pincite_tui import views
from pincite_tui.app import jobs
from pincite_tui.app.dialogs.base import Dialog
from pincite_tui.app.dialogs.texts import TextViewer


class SearchDialog(Dialog[None]):
    """Lists what holds some words, or opens what a citation names. Closing it stops its search."""

    LARGE = True

    def __init__(self, library: Library) -> None:
        super().__init__("Search the library", "Search", "Close")
        self._library = library
        self._hits: list[lookup.Hit] = []

    def body(self) -> Iterable[Widget]:
        """The box to type in, above the hits."""
        yield Input(placeholder='Words, a "phrase", or a citation such as 42 USC 1983', compact=True)
        yield OptionList(markup=False, compact=True)

    def pressed(self, label: str) -> None:
        """Search for what is typed."""
        words = self.query_one(Input).value
        if find_citations(words) or report_key(words):
            self._look_up(words)
        else:
            self._search(words)

    @on(Input.Submitted)
    def _words_entered(self) -> None:
        self.pressed("Search")

    @jobs.job(jobs.SEARCH, "Searching")
    async def _search(self, words: str) -> None:
        self._hits = await jobs.in_thread(lambda _: lookup.search(self._library, words))
        if not self._hits:
            self.warn("Nothing holds all of those words.")
        elif any(hit.is_case for hit in self._hits):
            self.warn(LATER_HISTORY)
        else:
            self.warn("")
        self.query_one(OptionList).set_options(map(_list_entry, self._hits))

    @jobs.job(jobs.SEARCH, "Looking it up")
    async def _look_up(self, citation: str) -> None:
        texts = await jobs.in_thread(lambda _: lookup.look_up(self._library, citation))
        self.app.push_screen(TextViewer(texts[0].title, "", "\n\n".join(map(_indented, texts))))

    @on(jobs.JobFailed)
    def _job_failed(self, message: jobs.JobFailed) -> None:
        message.stop()
        self.warn(message.reason)

    @on(OptionList.OptionSelected)
    def _hit_chosen(self, event: OptionList.OptionSelected) -> None:
        hit = self._hits[event.option_index]
        stored = self._library.opinion(hit.id) if hit.is_case else self._library.provision(hit.id)
        notes = views.spaced(hit.title, hit.url, LATER_HISTORY if hit.is_case else None)
        self.app.push_screen(TextViewer(hit.citation, notes, stored.text if stored else "", hit.excerpt))


def _list_entry(hit: lookup.Hit) -> Text:
    excerpt = views.one_line(hit.excerpt)
    return views.plain(hit.citation, "bold") + views.plain(f"  {hit.title}\n  “{excerpt}”")


def _indented(text: lookup.StoredText) -> str:
    lines = [f"[{'  '.join(text.notes)}]"]
    for depth, words in text.parts:
        lines.append("  " * depth + words)
    return "\n".join(lines)
