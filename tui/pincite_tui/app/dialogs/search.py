"""Search the library by words or by citation."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from textual.widget import Widget
from textual.widgets import Input, OptionList

from pincite import Library, find_citations
from pincite.law.cases.bluebook import report_key
from pincite.law.cases.records import LATER_HISTORY
from pincite.library import lookup
from pincite_tui import views
from pincite_tui.app.dialogs.base import Dialog
from pincite_tui.app.dialogs.texts import Reader

if TYPE_CHECKING:
    from pincite_tui.app.jobs import Jobs


class SearchDialog(Dialog[None]):
    LARGE = True

    def __init__(self, library: Library, jobs: "Jobs") -> None:
        super().__init__("Search the library", "Search", "Close")
        self._library, self._jobs = library, jobs
        self._hits: list[lookup.Hit] = []

    def body(self) -> Iterable[Widget]:
        yield Input(placeholder='Words, a "phrase", or a citation such as 42 USC 1983', compact=True)
        yield OptionList(markup=False, compact=True)

    def on_unmount(self) -> None:
        self._jobs.cancel("search")

    def on_input_submitted(self) -> None:
        self.pressed("Search")

    def pressed(self, label: str) -> None:
        words, library = self.query_one(Input).value, self._library
        if find_citations(words) or report_key(words):
            self._jobs.start(
                "search", "Looking it up", lambda _: lookup.look_up(library, words), self._read, self.complain
            )
        else:
            self._jobs.start("search", "Searching", lambda _: lookup.search(library, words), self._show, self.complain)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        hit = self._hits[event.option_index]
        stored = self._library.opinion(hit.id) if hit.is_case else self._library.provision(hit.id)
        notes = "  ".join(filter(None, [hit.title, hit.url, LATER_HISTORY * hit.is_case]))
        self.app.push_screen(Reader(hit.citation, notes, stored.text if stored else "", hit.excerpt))

    def _show(self, hits: list[lookup.Hit]) -> None:
        self._hits = hits
        self.complain(LATER_HISTORY * any(hit.is_case for hit in hits) if hits else "Nothing holds all of those words.")
        self.query_one(OptionList).set_options(
            views.plain(hit.citation, "bold") + views.plain(f"  {hit.title}\n  “{' '.join(hit.excerpt.split())}”")
            for hit in hits
        )

    def _read(self, texts: list[lookup.StoredText]) -> None:
        whole = "\n\n".join(
            "\n".join([f"[{'  '.join(text.notes)}]", *("  " * depth + words for depth, words in text.parts)])
            for text in texts
        )
        self.app.push_screen(Reader(texts[0].title, "", whole))
