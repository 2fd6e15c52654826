"""The law's text on the user's machine: one SQLite file with FTS5."""

from pincite.library.importing import Changes, import_files
from pincite.library.removing import remove_files
from pincite.library.store import Library

__all__ = ["Changes", "Library", "import_files", "remove_files"]
