"""Check a brief with no pack, so that no model is loaded."""

from pincite.checking.checker import check_document
from pincite.common.progress import silent
from pincite.documents import parse_document
from pincite.law.holdings import KnownProvisions


def check_text(text, library=None):
    document = parse_document(text.encode(), "brief.txt")
    return check_document(document, library, KnownProvisions(), lambda *_: {}, {}, silent)
