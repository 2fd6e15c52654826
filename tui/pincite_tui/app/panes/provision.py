"""The provision's text, opened at its best subsection, beside its tree."""

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Static, Tree
from textual.widgets.tree import TreeNode

from pincite.law.subdivisions import Subdivision, label_of
from pincite_tui import views
from pincite_tui.app.panes.base import NOTHING_CHOSEN, Pane

Path = tuple[str, ...]

_LONGEST_SHOWN = 30_000


class ProvisionPane(Pane):
    LABEL, JOB = "Provision", "provision"
    HELP = "The law's own text, with its date. Choose a subsection on the left."
    _text = ""
    _parts: tuple[Subdivision, ...] = ()

    def compose(self) -> ComposeResult:
        yield Static(classes="message", markup=False)
        yield Static(id="source", classes="content", markup=False)
        with Horizontal(classes="content"):
            yield Tree[Path]("Whole text", data=())
            with VerticalScroll():
                yield Static(id="provision", markup=False)

    def update(self) -> None:
        findings, suggestion = self.desk.findings, self.desk.suggestion
        self.say("" if findings and suggestion else NOTHING_CHOSEN)
        if findings is None or suggestion is None:
            return
        provision, library, tree = suggestion.provision, findings.pincite.library, self.query_one(Tree)
        title = views.plain(f"{provision.name}. {provision.heading}\n", "bold")
        self.query_one("#source", Static).update(title + views.source_line(provision))
        self._text = provision.text or "To read the text here, choose “Get the law's text” in the Research menu."
        self._parts = tuple(library.subdivisions(provision.id)) if library else ()
        tree.clear()
        nodes: dict[Path, TreeNode[Path]] = {(): tree.root}
        for part in self._parts:
            for path in (part.path[:depth] for depth in range(1, len(part.path) + 1)):
                if path not in nodes:
                    words = self._text[part.start : part.end][:60] if path == part.path else f"({path[-1]})"
                    nodes[path] = nodes[path[:-1]].add_leaf(views.plain(" ".join(words.split())), path)
                    nodes[path[:-1]].allow_expand = True
        best = next((path for path in nodes if label_of(path) == suggestion.subsection), ())
        for depth in range(len(best) + 1):
            nodes[best[:depth]].expand()
        tree.display, tree.auto_expand = len(nodes) > 1, False
        self._show(best)
        self.call_after_refresh(tree.move_cursor, nodes[best])

    def on_tree_node_highlighted(self, event: Tree.NodeHighlighted[Path]) -> None:
        if self.query_one(Tree).has_focus:
            self._show(event.node.data or ())

    def on_tree_node_selected(self, event: Tree.NodeSelected[Path]) -> None:
        event.node.expand()
        self._show(event.node.data or ())

    def _show(self, path: Path) -> None:
        """The subsection, after the words that lead into it."""
        shown = [p for p in self._parts if p.is_within(path) or p.leads_to(path)]
        text = "\n".join("  " * len(p.path) + self._text[p.start : p.end] for p in shown) or self._text
        rest = "\n[It continues. Choose a subsection on the left to read on.]" * (len(text) > _LONGEST_SHOWN)
        self.query_one("#provision", Static).update(views.plain(text[:_LONGEST_SHOWN]) + views.plain(rest, "dim"))
        self.query_one(VerticalScroll).scroll_home(animate=False)
